#include "compiler/syntax/yaml_quoting.h"

#include "formats/text/utf8.h"

/* The first quote inside must open a quotation or be an apostrophe, not close the outer one. */
static bool is_enclosed(Slice written) {
    if (written.size < 2 || !is_one_of(written.data[0], "\"'") ||
        written.data[written.size - 1] != written.data[0])
        return false;
    Slice inner = slice_range(written, 1, written.size - 1);
    size_t at = slice_find_byte(inner, written.data[0]);
    if (at == inner.size)
        return true;
    return (at > 0 && is_one_of(inner.data[at - 1], " \n([\\")) ||
           (at + 1 < inner.size && ascii_is_alnum(inner.data[at + 1]));
}

Slice yaml_meant_text(Arena *arena, Slice written) {
    if (!is_enclosed(written))
        return written;
    Slice inner = slice_range(written, 1, written.size - 1);
    Buffer text = arena_buffer(arena);
    for (size_t at = 0; at < inner.size; at++) {
        Slice rest = slice_from(inner, at);
        at += written.data[0] == '"'
                  ? slice_starts_with(rest, SLICE("\\\""))
                  : slice_starts_with(rest, SLICE("''")) || slice_starts_with(rest, SLICE("\\'"));
        buffer_add_byte(&text, inner.data[at]);
    }
    return slice_trim(buffer_slice(&text));
}

bool yaml_is_left_open(Slice written) {
    static const char openers[] = "\"'[{", closers[] = "\"']}";
    if (!written.size || !is_one_of(written.data[0], openers))
        return false;
    Slice rest = slice_from(written, 1);
    return slice_find_byte(rest, closers[strchr(openers, written.data[0]) - openers]) == rest.size;
}

/* YAML refuses these in any scalar, or takes them for the end of a line. */
static bool needs_escape(int32_t code) {
    return (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code <= 0x9F) ||
           code == 0x2028 || code == 0x2029 || code == 0xFFFE || code == 0xFFFF;
}

static char best_quote(Slice text) {
    size_t in_double = 0, in_single = 0;
    for (size_t at = 0; at < text.size;) {
        int32_t code = utf8_next(text, &at);
        if (needs_escape(code))
            return '"';
        in_double += code == '"' || code == '\\';
        in_single += code == '\'';
    }
    return in_double <= in_single ? '"' : '\'';
}

Slice yaml_quote(Arena *arena, Slice text) {
    char quote = best_quote(text);
    Buffer out = arena_buffer(arena);
    buffer_add_byte(&out, quote);
    for (size_t at = 0; at < text.size;) {
        int32_t code = utf8_next(text, &at);
        if (code == quote || (quote == '"' && code == '\\'))
            buffer_add_byte(&out, quote == '"' ? '\\' : '\'');
        if (needs_escape(code))
            buffer_format(&out, "\\u%04X", (unsigned)code);
        else
            utf8_add(&out, code);
    }
    buffer_add_byte(&out, quote);
    return buffer_slice(&out);
}
