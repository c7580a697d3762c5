/* Each `take_` moves past what it reads, or returns false to leave the block to md4c. */
#include "compiler/syntax/markdown_skim.h"

#include "compiler/syntax/markdown_lines.h"
#include "compiler/syntax/markdown_tables.h"
#include "formats/base/sieve.h"

#define MAX_DEPTH 8
#define CODE_INDENT 4
#define MAX_BACKTICKS 8

typedef enum {
    AFTER_NOTHING, /* that the next line could go on with */
    AFTER_TEXT,
    AFTER_QUOTE
} Previous;

typedef struct {
    Arena *arena;
    Slice text;
    Markdown *markdown;
    uint32_t at, line;
    Previous previous;

    unsigned depth, inside;          /* the items that are open, and those that hold this line */
    uint32_t margins[MAX_DEPTH + 1]; /* the column of the text at each depth */
    char list_marker;                /* of the top-level list */
    size_t pipes;                    /* in the last line of text, outside code */
} Skimmer;

/* The text ends as if with a newline. */
static char byte_at(const Skimmer *s, size_t at) {
    return (char)(at < s->text.size ? s->text.data[at] : '\n');
}

static uint32_t run_at(const Skimmer *s, size_t at, char byte) {
    uint32_t size = 0;
    while (byte_at(s, at + size) == byte)
        size++;
    return size;
}

static Slice rest_of_line(const Skimmer *s, size_t at) {
    return slice_range(s->text, at, line_end(s->text, at));
}

static void add_mark(Skimmer *s, MarkType type, uint32_t start, uint32_t end, Slice value) {
    PUSH(s->arena, s->markdown->marks, (Mark){type, start, end, .value = value});
}

/* ---- Within a line ---- */

static inline Matches markup_at(const char *text) {
    Bytes bytes = bytes_at(text);
    return (bytes < ' ') | (bytes - '[' < 3) | (bytes == '`') | (bytes == '<') | (bytes == '|');
}

/* A link's definition is found before any code span. */
static inline Matches code_ends_at(const char *text) {
    Bytes bytes = bytes_at(text);
    return (bytes < ' ') | (bytes == '`') | ((bytes == ']') & (bytes_at(text + 1) == ':'));
}

static bool take_code_span(Skimmer *s) {
    uint32_t ticks = run_at(s, s->at, '`'), start = s->at + ticks;
    uint32_t end = (uint32_t)sift(s->text, start, code_ends_at);
    if (ticks > MAX_BACKTICKS || byte_at(s, start) == ' ' || run_at(s, end, '`') != ticks)
        return false;
    add_mark(s, MARK_CODE_SPAN, start, end, slice_range(s->text, start, end));
    s->at = end + ticks;
    return true;
}

/* From the `](` of a link whose `[` is at `start`. It goes before the code spans in its text. */
static bool take_destination(Skimmer *s, uint32_t start) {
    uint32_t target = s->at + 2, end = target;
    while ((uint8_t)byte_at(s, end) > ' ' && !is_one_of(byte_at(s, end), "()<>[]\\&`|\x7F"))
        end++;
    if (start == NONE || start + 1 == s->at || end == target || byte_at(s, end) != ')')
        return false;
    Mark link = {MARK_LINK, start, end + 1, slice_range(s->text, target, end), target, end};
    PUSH(s->arena, s->markdown->marks, link);
    Mark *mark = &LAST(s->markdown->marks);
    for (; mark > s->markdown->marks.items && mark[-1].start > start; mark--)
        mark[0] = mark[-1];
    *mark = link;
    s->at = end + 1;
    return true;
}

/* As in "a < b" or "<5%", where no tag or address can begin. */
static bool is_less_than(const Skimmer *s) {
    size_t end = s->at + 1;
    while ((uint8_t)byte_at(s, end) > ' ' && !is_one_of(byte_at(s, end), "<@"))
        end++;
    char next = byte_at(s, s->at + 1);
    return !ascii_is_letter(next) && !is_one_of(next, "/!?") && byte_at(s, end) != '@';
}

/* The rest of a line, in which every code span and link that begins also ends. */
static bool take_text(Skimmer *s) {
    s->pipes = 0;
    for (uint32_t bracket = NONE;;) {
        s->at = (uint32_t)sift(s->text, s->at, markup_at);
        char c = byte_at(s, s->at), next = byte_at(s, s->at + 1);
        if (c == '\n') {
            s->at += s->at < s->text.size;
            return true;
        }
        if (c == '`') {
            if (!take_code_span(s))
                return false;
            continue;
        }
        if (c == ']' && next == '(') {
            if (!take_destination(s, bracket))
                return false;
            bracket = NONE;
            continue;
        }
        if ((uint8_t)c < ' ' || (c == ']' && next == ':') || (c == '|' && next == '|') ||
            (c == '<' && !is_less_than(s)))
            return false;
        bracket = c == '[' && (!s->at || s->text.data[s->at - 1] != '!') ? s->at : NONE;
        s->pipes += c == '|';
        s->at += 1U + (c == '\\' && next != '\n');
    }
}

/* Whether the line could, from here, be nothing but a paragraph's text. */
static bool opens_text(const Skimmer *s) {
    char c = byte_at(s, s->at);
    if (ascii_is_letter(c))
        return true;
    Slice rest = slice_from(s->text, s->at);
    if (c == '*' || c == '_')
        return !is_one_of(byte_at(s, s->at + run_at(s, s->at, c)), " \t\n");
    return (uint8_t)c > ' ' && !is_one_of(c, "#-=:|<>") && !fence_length(rest) &&
           !container_size(rest);
}

/* ---- Blocks ---- */

/* Ends the items that do not hold the line. */
static void begin_block(Skimmer *s, BlockType type) {
    if (!s->inside)
        PUSH(s->arena, s->markdown->blocks, (Block){s->line, .type = type});
    s->depth = s->inside;
    s->previous = AFTER_NOTHING;
}

static bool take_paragraph_line(Skimmer *s) {
    if (s->previous == AFTER_QUOTE || !opens_text(s))
        return false;
    if (s->previous == AFTER_NOTHING)
        begin_block(s, BLOCK_PARAGRAPH);
    s->previous = AFTER_TEXT;
    return take_text(s);
}

static inline Matches title_markup_at(const char *text) {
    Bytes bytes = bytes_at(text), next = bytes_at(text + 1);
    return (markup_at(text) & (bytes != '|')) | (bytes == '*') | ((bytes == '&') & (next != ' ')) |
           (~alnums_at(text) & (next == '_')); /* only there could it open emphasis */
}

static bool take_heading(Skimmer *s) {
    uint32_t level = run_at(s, s->at, '#'), start = s->at + level;
    uint32_t end = (uint32_t)sift(s->text, start, title_markup_at);
    Slice title = slice_trim(slice_range(s->text, start, end));
    if (s->inside || level > 6 || byte_at(s, start) != ' ' || byte_at(s, end) != '\n' ||
        !title.size || title.data[title.size - 1] == '#')
        return false;
    begin_block(s, BLOCK_HEADING);
    LAST(s->markdown->blocks).heading = s->markdown->headings.count & MAX_HEADING_INDEX;
    s->at = line_end(s->text, end);
    PUSH(s->arena, s->markdown->headings, (Heading){s->line, s->at, level, title});
    return true;
}

/* Moves past the fence that closes a block. Even if it fails, it has moved as far as it looked. */
static bool take_closing_fence(Skimmer *s, Slice fence) {
    for (;;) {
        size_t at = s->at + slice_find(slice_from(s->text, s->at), fence);
        uint32_t line = line_start(s->text, at), indent = run_at(s, line, ' ');
        size_t after = at + run_at(s, at, fence.data[0]);
        char next = byte_at(s, after + run_at(s, after, ' '));
        s->at = line_end(s->text, after);
        if (at == s->text.size || byte_at(s, line + indent) == '\t' || is_one_of(next, "\t\v\f"))
            return false;
        if (line + indent == at && indent < s->margins[s->inside] + CODE_INDENT && next == '\n')
            return true;
    }
}

static bool take_fenced_code(Skimmer *s, Slice fence) {
    Slice info = rest_of_line(s, s->at + fence.size);
    for (size_t i = 0; i < info.size; i++)
        if (is_one_of(info.data[i], "`\\&\t\v\f"))
            return false;
    s->at += (uint32_t)(fence.size + info.size);
    if (!take_closing_fence(s, fence))
        return false;
    for (uint32_t line = s->line; s->inside && line < s->at; line = line_end(s->text, line)) {
        uint32_t indent = run_at(s, line, ' ');
        if (indent < s->margins[s->inside] && byte_at(s, line + indent) != '\n')
            return false;
    }
    begin_block(s, BLOCK_CODE);
    LAST(s->markdown->blocks).has_code = true;
    info = slice_trim(info);
    add_mark(s, MARK_CODE_BLOCK, s->line, s->at, slice_take(&info, ' '));
    return true;
}

/* md4c drops the cells that a row has too many. */
static bool take_row(Skimmer *s, size_t columns) {
    return take_text(s) &&
           (s->pipes <= columns || (s->pipes == columns + 1 && s->text.data[s->at - 2] == '|'));
}

static bool take_table(Skimmer *s) {
    Slice header = rest_of_line(s, s->at), rule = rest_of_line(s, s->at + header.size);
    size_t columns = slice_starts_with(rule, SLICE("|")) ? table_columns(header, rule) : 0;
    if (!columns || s->at > s->line || s->previous == AFTER_QUOTE || (s->previous && s->depth))
        return false;
    begin_block(s, BLOCK_TABLE);
    if (!take_row(s, columns))
        return false;
    for (s->at += (uint32_t)rule.size; byte_at(s, s->at) == '|';)
        if (!take_row(s, columns))
            return false;
    return byte_at(s, s->at) == '\n';
}

/* A marker and the spaces after it, before text. */
static bool take_marker(Skimmer *s, size_t size) {
    uint32_t spaces = run_at(s, s->at + size, ' ');
    s->at += (uint32_t)size + spaces;
    return spaces <= CODE_INDENT && opens_text(s);
}

static bool take_item(Skimmer *s, Slice marker) {
    char sign = marker.data[marker.size - 1];
    bool is_step = marker.size > 1, continues_list = s->depth && sign == s->list_marker;
    /* Only a list that starts at 1 may interrupt a paragraph. */
    bool is_text = is_step && s->previous == AFTER_TEXT && s->inside == s->depth &&
                   (marker.size > 2 || marker.data[0] != '1');
    if (is_text || s->inside == MAX_DEPTH || !take_marker(s, marker.size))
        return false;
    begin_block(s, is_step ? BLOCK_STEP : BLOCK_BULLET);
    if (!s->inside) {
        LAST(s->markdown->blocks).continues_list = continues_list;
        s->list_marker = sign;
    }
    s->margins[++s->depth] = s->at - s->line;
    s->previous = AFTER_TEXT;
    return take_text(s);
}

static bool take_quote_line(Skimmer *s) {
    if (s->previous != AFTER_QUOTE || s->depth != s->inside)
        begin_block(s, BLOCK_QUOTE);
    s->previous = AFTER_QUOTE;
    uint32_t spaces = run_at(s, s->at + 1, ' ');
    s->at += 1 + spaces;
    size_t marker = byte_at(s, s->at) == '>' ? 0 : container_size(slice_from(s->text, s->at));
    return spaces <= CODE_INDENT && (byte_at(s, s->at) == '\n' || take_marker(s, marker)) &&
           take_text(s);
}

static bool take_break(Skimmer *s) {
    bool is_underline = s->previous != AFTER_NOTHING;
    begin_block(s, BLOCK_BREAK);
    s->at = line_end(s->text, s->at);
    return !is_underline;
}

static bool take_line(Skimmer *s) {
    uint32_t indent = run_at(s, s->line, ' ');
    s->at = s->line + indent;
    Slice rest = slice_from(s->text, s->at);
    char c = byte_at(s, s->at);
    if (c == '\n') {
        s->previous = AFTER_NOTHING;
        s->at += s->at < s->text.size;
        return true;
    }
    for (s->inside = 0; s->inside < s->depth && indent >= s->margins[s->inside + 1];)
        s->inside++;
    if (indent >= s->margins[s->inside] + CODE_INDENT)
        return s->previous == AFTER_TEXT && take_paragraph_line(s);
    if (is_one_of(c, "#>|"))
        return c == '#' ? take_heading(s) : c == '>' ? take_quote_line(s) : take_table(s);
    if (slice_starts_with(rest, SLICE("---\n")))
        return take_break(s);
    size_t size = fence_length(rest);
    if (size)
        return take_fenced_code(s, slice_range(rest, 0, size));
    size = container_size(rest);
    return size ? take_item(s, slice_range(rest, 0, size)) : take_paragraph_line(s);
}

void markdown_cut(Markdown *markdown, uint32_t offset) {
    while (markdown->blocks.count && LAST(markdown->blocks).start >= offset)
        markdown->blocks.count--;
    while (markdown->headings.count && LAST(markdown->headings).start >= offset)
        markdown->headings.count--;
    while (markdown->marks.count && LAST(markdown->marks).start >= offset)
        markdown->marks.count--;
}

Unread markdown_skim(Arena *arena, Slice text, uint32_t start, Markdown *markdown) {
    for (Skimmer s = {arena, text, markdown, .line = start}; s.line < text.size; s.line = s.at) {
        if (s.previous == AFTER_NOTHING && (!s.depth || text.data[s.line] == '#'))
            start = s.line;
        if (!take_line(&s)) {
            markdown_cut(markdown, start);
            return (Unread){start, line_start(text, MIN(s.at, text.size))};
        }
    }
    return (Unread){(uint32_t)text.size, (uint32_t)text.size};
}
