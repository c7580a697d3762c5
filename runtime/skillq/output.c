#include "runtime/skillq/output.h"

#include "runtime/host/escape.h"

const Option json_option[] = {{"--json", NULL, NULL, "print JSON"}, {0}};

void output_json(Reader *reader, json_t *value) {
    if (!reader_ok(reader))
        json_decref(value);
    else if (!json_print(value))
        reader_check(reader, SKILLRT_NO_MEMORY);
}

void output_text(Reader *reader, Buffer *text) {
    if (reader_check(reader, text->failed ? SKILLRT_NO_MEMORY : SKILLRT_OK))
        print_text(buffer_slice(text));
    buffer_free(text);
}

static void discard(json_t **value) {
    json_decref(*value);
    *value = NULL;
}

void json_push(json_t **array, json_t *item) {
    if (json_array_append_new(*array, item) != 0)
        discard(array);
}

void json_put(json_t **object, const char *key, json_t *value) {
    if (json_object_set_new_nocheck(*object, key, value) != 0)
        discard(object);
}

json_t *skill_json(Reader *reader, uint32_t skill) {
    skillrt_skill record = reader_skill(reader, skill);
    json_t *json = json_object(), *id = json_from_string(record.id);
    json_put(&json, "id", json_incref(id));
    json_put(&json, "name", json_from_string(record.name));
    json_put(&json, "path", id);
    return json;
}

const char *why_chosen(Reader *reader, uint32_t skill) {
    const char *text = NULL;
    return reader_check(reader, skillrt_why(reader->context, skill, &text)) ? text : "";
}
