#include "compiler/tools/import/quote.h"

#include "formats/text/utf8.h"

#include <utf8proc.h>

#define MARKUP "\\`<[*&~#"
#define ELLIPSIS "..."

/* The two joiners are part of how Persian, Indic scripts and emoji are spelled. */
static bool is_hidden(int32_t code) {
    utf8proc_category_t category = utf8proc_category(code);
    return code < 0 || (code & 0xFFFE) == 0xFFFE || category == UTF8PROC_CATEGORY_CC ||
           (category == UTF8PROC_CATEGORY_CF && code != 0x200C && code != 0x200D);
}

/* The size of the terminal's colour code that `text` begins with, or 0. */
static size_t colour_code_size(Slice text) {
    if (!slice_starts_with(text, SLICE("\033[")))
        return 0;
    size_t size = 2;
    while (size < text.size && is_one_of(text.data[size], "0123456789;"))
        size++;
    return size < text.size && text.data[size] == 'm' ? size + 1 : 0;
}

Slice printable(Arena *arena, Slice text) {
    Buffer out = arena_buffer(arena);
    for (size_t at = 0; at < text.size;) {
        size_t colour = colour_code_size(slice_from(text, at));
        at += colour;
        int32_t code = colour ? 0 : utf8_next(text, &at);
        if (code == '\r' && slice_starts_with(slice_from(text, at), SLICE("\n")))
            continue;
        if ((code >= '\n' && code <= '\r') || code == 0x85 || code == 0x2028 || code == 0x2029)
            buffer_add_byte(&out, '\n');
        else if (utf8proc_category(code) == UTF8PROC_CATEGORY_ZS)
            buffer_add_byte(&out, ' ');
        else if (code == '\t' || !is_hidden(code))
            utf8_add(&out, code);
    }
    return slice_trim(buffer_slice(&out));
}

static void cut(Buffer *line, size_t limit) {
    size_t end = 0;
    for (size_t count = 0; count < limit - strlen(ELLIPSIS); count++)
        utf8_next(buffer_slice(line), &end);
    size_t space = end;
    while (space > end * 3 / 4 && line->data[space] != ' ')
        space--;
    line->size = line->data[space] == ' ' ? space : end;
    buffer_add_string(line, ELLIPSIS);
}

Slice one_line(Arena *arena, Slice text, size_t limit) {
    text = printable(arena, text);
    Buffer line = arena_buffer(arena);
    for (size_t i = 0; i < text.size; i++)
        if (!ascii_is_space(text.data[i]))
            buffer_add_byte(&line, text.data[i]);
        else if (!ascii_is_space(text.data[i - 1]))
            buffer_add_byte(&line, ' ');
    if (utf8_length(buffer_slice(&line)) > limit)
        cut(&line, limit);
    return buffer_slice(&line);
}

/* Some hosts end the frontmatter at the first "---", wherever that stands. */
void quote_yaml(Buffer *out, Slice line) {
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < line.size; i++) {
        buffer_add_repeated(out, '\\', is_one_of(line.data[i], "\"\\"));
        if (slice_starts_with(slice_from(line, i), SLICE("---")))
            buffer_add_string(out, "\\x2D");
        else
            buffer_add_byte(out, line.data[i]);
    }
    buffer_add_byte(out, '"');
}

void quote_prose(Buffer *out, Slice line) {
    for (size_t i = 0; i < line.size; i++) {
        bool opens_comment = i && line.data[i - 1] == '<' && line.data[i] == '!';
        buffer_add_repeated(out, '\\', opens_comment || is_one_of(line.data[i], MARKUP));
        buffer_add_byte(out, line.data[i]);
    }
}

static size_t longest_backticks(Slice text) {
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.size; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

void quote_code(Buffer *out, Slice line) {
    size_t inner = longest_backticks(line);
    buffer_add_repeated(out, '`', inner + 1);
    buffer_add_repeated(out, ' ', inner || !line.size);
    buffer_add(out, line);
    buffer_add_repeated(out, ' ', inner > 0);
    buffer_add_repeated(out, '`', inner + 1);
}

static bool is_plain(Slice text) {
    for (size_t i = 0; i < text.size; i++)
        if (is_one_of(text.data[i], MARKUP))
            return false;
    while (text.size) {
        Slice line = slice_trim(slice_take(&text, '\n'));
        if (line.size && (is_one_of(line.data[0], "=>_|") || slice_is(line, "-") ||
                          slice_starts_with(line, SLICE("--"))))
            return false;
    }
    return true;
}

void quote_fenced(Buffer *out, const char *language, Slice text) {
    size_t fence = MAX(longest_backticks(text), 2) + 1;
    buffer_add_repeated(out, '`', fence);
    buffer_format(out, "%s\n%.*s\n", language, SLICE_ARGS(text));
    buffer_add_repeated(out, '`', fence);
    buffer_add_byte(out, '\n');
}

void quote_block(Buffer *out, Slice text) {
    if (is_plain(text))
        buffer_format(out, "%.*s\n", SLICE_ARGS(text));
    else
        quote_fenced(out, "text", text);
}

static int append(const char *bytes, size_t size, void *out) {
    buffer_append(out, bytes, size);
    return 0;
}

/* With all 17 digits, 0.1 would be written 0.10000000000000001. */
void quote_json(Buffer *out, const json_t *value, size_t flags) {
    size_t start = out->size;
    json_dump_callback(value, append, out, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_t *reread =
        json_loadb(out->data + start, out->size - start, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (!json_equal(value, reread)) {
        out->size = start;
        json_dump_callback(value, append, out, flags | JSON_ENCODE_ANY);
    }
    json_decref(reread);
}
