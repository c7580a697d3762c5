#include "runtime/host/json.h"

#include "formats/text/utf8.h"
#include "runtime/host/escape.h"

json_t *json_from_slice(Slice text) {
    if (utf8_valid_size(text) == text.size)
        return json_stringn_nocheck(text.size ? text.data : "", text.size);
    Buffer repaired = {0};
    utf8_add_repaired(&repaired, text);
    json_t *string = repaired.failed ? NULL : json_stringn_nocheck(repaired.data, repaired.size);
    buffer_free(&repaired);
    return string;
}

json_t *json_from_string(const char *string) {
    return json_from_slice(slice_of(string));
}

json_t *json_from_buffer(Buffer *text) {
    json_t *string = text->failed ? NULL : json_from_slice(buffer_slice(text));
    buffer_free(text);
    return string;
}

const char *json_plain_string(const json_t *value) {
    const char *string = json_string_value(value);
    return string && strlen(string) == json_string_length(value) ? string : NULL;
}

static void discard(json_t **value) {
    json_decref(*value);
    *value = NULL;
}

void json_push(json_t **array, json_t *value) {
    if (json_array_append_new(*array, value) != 0)
        discard(array);
}

void json_put(json_t **object, const char *key, json_t *value) {
    if (json_object_set_new_nocheck(*object, key, value) != 0)
        discard(object);
}

static int append(const char *bytes, size_t size, void *out) {
    buffer_append(out, bytes, size);
    return 0;
}

static void add(Buffer *out, const json_t *value, size_t flags) {
    if (!value || json_dump_callback(value, append, out, flags | JSON_COMPACT | JSON_ENCODE_ANY))
        out->failed = true;
}

void json_add(Buffer *out, const json_t *value) {
    add(out, value, JSON_REAL_PRECISION(6));
}

void json_add_new(Buffer *out, json_t *value) {
    json_add(out, value);
    json_decref(value);
}

void json_add_text(Buffer *out, Slice text) {
    static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    if (utf8_valid_size(text) != text.size) {
        json_add_new(out, json_from_slice(text));
        return;
    }
    buffer_add_byte(out, '"');
    size_t copied = 0;
    for (size_t at = 0; at < text.size; at++) {
        unsigned char c = (unsigned char)text.data[at];
        if (c >= ' ' && c != '"' && c != '\\')
            continue;
        buffer_add(out, slice_range(text, copied, at));
        const char *known = memchr(escaped, c, sizeof escaped - 1);
        if (known)
            buffer_append(out, (const char[]){'\\', letters[known - escaped]}, 2);
        else
            buffer_format(out, "\\u%04X", c);
        copied = at + 1;
    }
    buffer_add(out, slice_from(text, copied));
    buffer_add_byte(out, '"');
}

void json_add_string(Buffer *out, const char *string) {
    json_add_text(out, slice_of(string));
}

void json_add_exact(Buffer *out, const json_t *value) {
    add(out, value, 0);
}

bool json_print(json_t *value) {
    Buffer line = {0};
    json_add(&line, value);
    buffer_add_byte(&line, '\n');
    bool whole = !line.failed;
    if (whole)
        print_text(buffer_slice(&line));
    json_decref(value);
    buffer_free(&line);
    return whole;
}
