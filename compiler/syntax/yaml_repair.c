#include "compiler/syntax/yaml_repair.h"

#include "compiler/syntax/markdown.h"
#include "formats/text/utf8.h"

/* Quotes */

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

/* The draft */

static Slice line_at(Slice text, size_t start) {
    return slice_trim_end(slice_range(text, start, line_end(text, start)));
}

static size_t indent_of(Slice line) {
    return line.size - slice_trim_start(line).size;
}

static uint32_t offset_in(const YamlDraft *draft, const char *pointer) {
    return (uint32_t)(pointer - draft->text.data);
}

static bool is_tab_in_indent(Slice text, uint32_t at) {
    return at < text.size && text.data[at] == '\t' &&
           !slice_trim(slice_range(text, line_start(text, at), at)).size;
}

static bool untab(Arena *arena, YamlDraft *draft) {
    uint32_t first = NONE;
    for (uint32_t at = 0; at < draft->text.size; at = line_end(draft->text, at))
        for (uint32_t i = at; is_one_of(draft->bytes[i], " \t"); i++)
            if (draft->bytes[i] == '\t') {
                draft->bytes[i] = ' ';
                first = MIN(first, draft->start + i);
            }
    if (first != NONE)
        PUSH(arena, draft->slips, (YamlSlip){YAML_TAB_INDENT, first, .end = first + 1});
    return first != NONE;
}

static bool is_followed_by_space(Slice line, size_t at) {
    return at + 1 == line.size || ascii_is_space(line.data[at + 1]);
}

static size_t key_size(Slice line) {
    if (line.size && is_one_of(line.data[0], "\"'"))
        return slice_find_byte(slice_from(line, 1), line.data[0]) + 2;
    size_t size = 0;
    while (size < line.size && (ascii_is_alnum(line.data[size]) || !is_ascii(line.data[size]) ||
                                is_one_of(line.data[size], "_-./")))
        size++;
    return size;
}

/* What introduces a value on this line: "key:", else the dash of a list item, else nothing. */
static Slice lead_of(Slice line) {
    line = slice_trim_start(line);
    Slice dash = slice_range(line, 0, slice_starts_with(line, SLICE("- ")));
    line = slice_trim_start(slice_from(line, dash.size));
    size_t size = key_size(line);
    while (size && size < line.size && line.data[size] == ' ')
        size++;
    bool is_key =
        size && size < line.size && line.data[size] == ':' && is_followed_by_space(line, size);
    return is_key ? slice_range(line, 0, size + 1) : dash;
}

/* All that follows the lead, with the lines under it that are indented further. */
static Slice value_of(const YamlDraft *draft, Slice lead) {
    Slice text = draft->text;
    uint32_t start = offset_in(draft, lead.data);
    size_t column = start - line_start(text, start), end = line_end(text, start);
    while (end < text.size && (indent_of(line_at(text, end)) > column || !line_at(text, end).size))
        end = line_end(text, end);
    return slice_trim(slice_range(text, start + lead.size, end));
}

/* A value under its key is a list or map, unless it opens with prose. */
static bool may_be_text(const YamlDraft *draft, Slice lead, Slice value) {
    if (!value.size)
        return false;
    Slice first_line = line_at(value, 0);
    if (offset_in(draft, value.data) >= line_end(draft->text, offset_in(draft, lead.data)))
        return !lead_of(first_line).size && !is_one_of(value.data[0], "-[{#");
    Slice first_word = slice_take(&(Slice){first_line.data, first_line.size}, ' ');
    Slice after = slice_trim_start(slice_from(first_line, first_word.size));
    bool stands_alone = !after.size || after.data[0] == '#';
    if (stands_alone && first_line.size < value.size && is_one_of(value.data[0], "|>&"))
        return false; /* it opens a block scalar, or anchors a collection */
    return value.data[0] != '#' &&
           !(is_one_of(value.data[0], "[{") && first_line.size < value.size);
}

/* The outermost key or list item that has text for a value, and the fault inside that. */
static bool requote(Arena *arena, YamlDraft *draft, uint32_t fault) {
    for (uint32_t at = 0; at <= fault && at < draft->text.size; at = line_end(draft->text, at)) {
        Slice lead = lead_of(line_at(draft->text, at));
        Slice value = lead.size ? value_of(draft, lead) : lead;
        uint32_t start = offset_in(draft, value.data), end = start + (uint32_t)value.size;
        if (!may_be_text(draft, lead, value) || fault < start || fault > end)
            continue;
        FOR_EACH (const YamlSlip, slip, draft->slips)
            if (slip->type == YAML_REQUOTED && slip->start == draft->start + start)
                return false;
        memset(draft->bytes + start, 'x', value.size);
        draft->repairs++;
        Slice key = {draft->original.data + draft->start + offset_in(draft, lead.data),
                     lead.size - 1};
        PUSH(arena, draft->slips,
             (YamlSlip){YAML_REQUOTED, draft->start + start, draft->start + end, .key = key});
        return true;
    }
    return false;
}

/* The size of a no-break or ideographic space at the start of the text, or 0. */
static size_t odd_space_size(Slice text) {
    if (slice_starts_with(text, SLICE("\u00A0")))
        return 2;
    return slice_starts_with(text, SLICE("\u3000")) ? 3 : 0;
}

static size_t skip_spaces(Slice line, size_t at) {
    for (size_t size = 1; size && at < line.size; at += size)
        size = line.data[at] == ' ' ? 1 : odd_space_size(slice_from(line, at));
    return at;
}

static size_t skip_key(Slice line, size_t at) {
    while (at < line.size && (ascii_is_alnum(line.data[at]) || is_one_of(line.data[at], "_-.")))
        at++;
    return at;
}

/* What stands before a line's value, as YAML wants it and no longer than it was written. */
static void respace(char *bytes, Slice line) {
    size_t at = skip_spaces(line, 0);
    memset(bytes, ' ', at);
    at = skip_key(line, at);
    Slice rest = slice_from(line, at);
    size_t colon =
        slice_starts_with(rest, SLICE("\uFF1A")) ? 3 : slice_starts_with(rest, SLICE(":"));
    memset(bytes + at, ' ', skip_spaces(line, at + colon) - at);
    if (colon)
        bytes[at] = ':';
}

/* The first character of a line's lead that only looks like a space or colon; or an empty slice. */
static Slice lookalike_in(Slice line) {
    size_t at = skip_key(line, 0);
    bool has_colon = at && at < line.size && line.data[at] == ':';
    Slice rest = slice_from(line, at + has_colon);
    if (at && !has_colon)
        return slice_range(rest, 0, slice_starts_with(rest, SLICE("\uFF1A")) ? 3 : 0);
    return slice_range(rest, 0, odd_space_size(rest));
}

/* Pasting from a web page leaves these. Only unindented lines count: no block of text has one. */
static void replace_lookalikes(Arena *arena, YamlDraft *draft) {
    for (uint32_t at = 0; at < draft->text.size; at = line_end(draft->text, at)) {
        Slice line = line_at(draft->text, at), lookalike = lookalike_in(line);
        uint32_t start = draft->start + offset_in(draft, lookalike.data);
        if (lookalike.size && !draft->slips.count)
            PUSH(arena, draft->slips,
                 (YamlSlip){YAML_LOOKALIKE, start, .end = start + (uint32_t)lookalike.size});
        if (lookalike.size)
            respace(draft->bytes + at, line);
    }
}

/* Templates leave `description: [Say what it does]`, which YAML takes for a list. */
static void requote_bracketed_description(Arena *arena, YamlDraft *draft) {
    Slice lead = SLICE("\ndescription: [");
    size_t at =
        slice_starts_with(draft->text, slice_from(lead, 1)) ? 0 : slice_find(draft->text, lead) + 1;
    if (at < draft->text.size &&
        slice_contains(line_at(draft->text, at + lead.size - 1), SLICE(" ")))
        requote(arena, draft, (uint32_t)(at + lead.size - 1));
}

/* libyaml ends a line at each of these, as YAML 1.1 did; so it is shown unassigned code points. */
static const char *const old_line_breaks[][2] = {
    {"\xC2\x85", "\u07FB"}, {"\u2028", "\uFDD0"}, {"\u2029", "\uFDD1"}};

static void swap_line_breaks(char *bytes, size_t size, size_t from) {
    for (size_t i = 0; i < COUNT_OF(old_line_breaks); i++) {
        Slice text = {bytes, size}, sought = slice_of(old_line_breaks[i][from]);
        for (size_t at = 0; (at += slice_find(slice_from(text, at), sought)) < size;)
            memcpy(bytes + at, old_line_breaks[i][1 - from], sought.size);
    }
}

void yaml_restore_line_breaks(char *value, size_t size) {
    swap_line_breaks(value, size, 1);
}

YamlDraft yaml_draft_new(Arena *arena, Slice text, uint32_t start, uint32_t end) {
    char *bytes = arena_string(arena, slice_range(text, start, end));
    YamlDraft draft = {text, {bytes, end - start}, bytes, .start = start};
    swap_line_breaks(bytes, draft.text.size, 0);
    replace_lookalikes(arena, &draft);
    requote_bracketed_description(arena, &draft);
    return draft;
}

bool yaml_draft_repair(Arena *arena, YamlDraft *draft, uint32_t cause, uint32_t error_at) {
    cause -= draft->start;
    error_at -= draft->start;
    if (is_tab_in_indent(draft->text, error_at) && untab(arena, draft))
        return true;
    return requote(arena, draft, cause) || requote(arena, draft, error_at);
}

void yaml_draft_hide(YamlDraft *draft, uint32_t at) {
    draft->bytes[at - draft->start] = 'x';
    draft->repairs++;
}

Slice yaml_requoted_value(Arena *arena, const YamlDraft *draft, const YamlSlip *slip) {
    Buffer value = arena_buffer(arena);
    for (Slice rest = yaml_meant_text(arena, slice_range(draft->original, slip->start, slip->end));
         rest.size;) {
        Slice line = slice_trim(slice_take(&rest, '\n'));
        if (!line.size)
            buffer_add_byte(&value, '\n');
        else if (value.size && value.data[value.size - 1] != '\n')
            buffer_add_byte(&value, ' ');
        buffer_add(&value, line);
    }
    return buffer_slice(&value);
}
