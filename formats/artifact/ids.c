#include "formats/artifact/ids.h"

#include "formats/text/unicode.h"
#include "formats/text/utf8.h"

IdParts id_split(Slice id) {
    IdParts parts = {0};
    size_t hash = slice_find_byte(id, '#');
    if (hash < id.size)
        parts.fragment = slice_from(id, hash + 1);
    id.size = hash;
    size_t colon = slice_find_byte(id, ':');
    if (colon < id.size)
        parts.file = slice_from(id, colon + 1);
    parts.skill = slice_range(id, 0, colon);
    return parts;
}

static bool needs_encoding(int32_t code) {
    return code <= ' ' || (code >= 0x7F && code <= 0x9F) ||
           (code < 0x7F && !ascii_is_alnum((char)code) && is_one_of((char)code, "%#:,\"<>&`"));
}

static void add_encoded(Buffer *out, Slice text) {
    size_t copied = 0;
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        if (!needs_encoding(utf8_next(text, &at)))
            continue;
        buffer_add(out, slice_range(text, copied, start));
        for (copied = start; copied < at; copied++)
            buffer_format(out, "%%%02X", (unsigned char)text.data[copied]);
    }
    buffer_add(out, slice_from(text, copied));
}

void id_add_file(Buffer *out, Slice skill, Slice file) {
    add_encoded(out, skill);
    if (file.size) {
        buffer_add_byte(out, ':');
        add_encoded(out, file);
    }
}

void id_add_fragment(Buffer *out, Slice name, Slice heading, unsigned part) {
    if (name.size)
        add_encoded(out, name);
    else
        slug_add(out, heading);
    if (part > 1) {
        buffer_add_byte(out, '~');
        buffer_add_number(out, part);
    }
}

/* Letters, marks, numbers and connectors: utf8proc numbers them consecutively. */
static bool stays_in_slug(int32_t code) {
    utf8proc_category_t category = unicode_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_PC &&
           category != UTF8PROC_CATEGORY_NO;
}

/* Without a branch for each byte, since every heading comes here. */
static size_t add_ascii_slug(Buffer *out, Slice heading, size_t at) {
    char *slug = buffer_extend(out, heading.size - at);
    if (!slug)
        return heading.size;
    for (; at < heading.size && is_ascii(heading.data[at]); at++) {
        char c = heading.data[at];
        *slug = (char)(c + ascii_is_upper(c) * ('a' - 'A') + (c == ' ') * ('-' - ' '));
        slug += (int)ascii_is_alnum(c) | (int)is_one_of(c, " -_");
    }
    out->size = (size_t)(slug - out->data);
    return at;
}

void slug_add(Buffer *out, Slice heading) {
    for (size_t at = 0;
         at < heading.size && (at = add_ascii_slug(out, heading, at)) < heading.size;) {
        int32_t code = utf8_next(heading, &at);
        if (code >= 0 && stays_in_slug(code))
            utf8_add(out, utf8proc_tolower(code));
    }
}

static int hex_value(char c) {
    c = ascii_lower(c);
    if (ascii_is_digit(c))
        return c - '0';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

void percent_decode(Buffer *out, Slice text) {
    for (size_t at = 0; at < text.size; at++) {
        char c = text.data[at];
        if (c == '%' && at + 2 < text.size) {
            int high = hex_value(text.data[at + 1]), low = hex_value(text.data[at + 2]);
            if (high >= 0 && low >= 0 && high + low > 0) {
                c = (char)(high * 16 + low);
                at += 2;
            }
        }
        buffer_add_byte(out, c);
    }
}
