#include "compiler/syntax/markdown_guard.h"

#include "compiler/syntax/markdown.h"
#include "compiler/syntax/markdown_lines.h"
#include "compiler/syntax/markdown_tables.h"

#define BLANK 'x'
#define MAX_MARKER_COLUMN (8 * MAX_NESTING)

/* md4c's time grows with the square of the brackets in a paragraph. One that closes on its own line
 * costs far less than one that stays open. The limit is about a quarter of a second. */
#define CLOSED_WEIGHT 1U
#define OPEN_WEIGHT 4U
#define MAX_BRACKET_WORK (UINT64_C(20000) * 20000 - FREE_WEIGHT * FREE_WEIGHT)
#define FREE_WEIGHT UINT64_C(256) /* that any paragraph may have */
#define HARMLESS_BRACKETS 4096    /* in a whole text: too few to add up to that work */

/* At each `]` it also walks the lines of the paragraph so far, several times if the `[` is on
 * another. This limit too is about a quarter of a second. */
#define MAX_LINE_WORK 200000000U
#define FREE_LINES 256

typedef struct {
    Slice text;
    char *copy; /* NULL if it is only asked whether anything would be blanked */
    bool is_blanked;
    uint64_t brackets, lines; /* since the last line that surely began a new block */
    uint64_t bracket_work, line_work;
} Guard;

static void blank(Guard *guard, const char *byte) {
    if (guard->copy)
        guard->copy[byte - guard->text.data] = BLANK;
    guard->is_blanked = true;
}

static void limit_nesting(Guard *guard, Slice line) {
    Slice rest = line;
    for (size_t depth = 1, size; (size = container_size(rest = slice_trim_start(rest))); depth++) {
        if (depth > MAX_NESTING || rest.data - line.data > (ptrdiff_t)MAX_MARKER_COLUMN) {
            if (!line_is_break(line))
                blank(guard, rest.data + size - 1);
            return;
        }
        rest = slice_from(rest, size);
    }
}

static bool surely_begins_block(Slice line) {
    if (line.size > 2 && line.data[1] == ' ' && is_one_of(line.data[0], "-*+#"))
        return slice_trim_start(slice_from(line, 2)).size > 0;
    while (line.size && (line.data[0] == ' ' || line.data[0] == '\t'))
        line = slice_from(line, 1);
    return line.size == 0;
}

static void limit_openers(Guard *guard, Slice line) {
    for (Slice rest = slice_from(line, slice_find_byte(line, '[')); rest.size;) {
        Slice inside = slice_range(rest, 0, 1 + slice_find_byte(slice_from(rest, 1), '['));
        uint64_t weight = slice_find_byte(inside, ']') < inside.size ? CLOSED_WEIGHT : OPEN_WEIGHT;
        uint64_t before = MAX(guard->brackets, FREE_WEIGHT), after = guard->brackets += weight;
        if (after > FREE_WEIGHT &&
            (guard->bracket_work += after * after - before * before) > MAX_BRACKET_WORK)
            blank(guard, rest.data);
        rest = slice_from(rest, inside.size);
    }
}

static void limit_closers(Guard *guard, Slice line) {
    for (size_t at; (at = slice_find_byte(line, ']')) < line.size;
         line = slice_from(line, at + 1)) {
        bool opens_here = slice_find_byte(slice_range(line, 0, at), '[') < at;
        guard->line_work += (opens_here ? CLOSED_WEIGHT : OPEN_WEIGHT) * guard->lines;
        if (guard->line_work > MAX_LINE_WORK)
            blank(guard, line.data + at);
    }
}

static void limit_brackets(Guard *guard, Slice line) {
    if (surely_begins_block(line))
        guard->brackets = guard->lines = 0;
    limit_openers(guard, line);
    if (guard->lines > FREE_LINES)
        limit_closers(guard, line);
    guard->lines++;
}

static bool has_many_brackets(Slice text) {
    size_t most_lines = text.size / 2 + 1;
    size_t harmless = MIN(HARMLESS_BRACKETS, MAX_LINE_WORK / OPEN_WEIGHT / most_lines);
    for (size_t count = 0; text.size && count <= harmless; count++)
        slice_take(&text, '[');
    return text.size > 0;
}

static void limit_all_brackets(Guard *guard) {
    if (has_many_brackets(guard->text))
        for (Slice rest = guard->text; rest.size;)
            limit_brackets(guard, slice_take(&rest, '\n'));
}

bool is_within_limits(Slice text) {
    Guard guard = {.text = text};
    limit_all_brackets(&guard);
    size_t cells = 0;
    for (; text.size > MAX_EMPTY_CELLS - cells && cells < MAX_EMPTY_CELLS; cells++)
        text = slice_from(text, slice_find(text, SLICE("||")) + 1);
    return !guard.is_blanked && cells < MAX_EMPTY_CELLS;
}

static bool is_in_marker(char c) {
    return c <= '9' ? ascii_is_digit(c) || is_one_of(c, " \t\v\f\r-*+.)") : c == '>';
}

/* Deep nesting takes a long run of markers, which cannot fall between two of the places tried. */
static void limit_all_nesting(Guard *guard) {
    enum {
        STRIDE = MAX_NESTING / 2
    };
    Slice text = guard->text;
    for (size_t at = 0; at + STRIDE <= text.size; at += STRIDE) {
        size_t run = 0;
        while (run < STRIDE && is_in_marker(text.data[at + run]))
            run++;
        if (run < STRIDE)
            continue;
        Slice line = slice_from(text, line_start(text, at));
        limit_nesting(guard, slice_take(&line, '\n'));
        at = line_end(text, at) - STRIDE;
    }
}

/* md4c 0.4 does not let a fence close if a tab follows it. */
static void untab_line_ends(Guard *guard) {
    Slice text = guard->text;
    for (size_t at = 0; (at += slice_find_byte(slice_from(text, at), '\t')) < text.size;) {
        size_t tab = at;
        while (at < text.size && is_one_of(text.data[at], " \t"))
            at++;
        if (at == text.size || text.data[at] == '\n')
            memset(guard->copy + tab, ' ', at - tab);
    }
}

GuardedCopy guarded_copy(Arena *arena, Slice text) {
    Guard guard = {text, .copy = arena_allocate_raw(arena, text.size + sizeof COPY_PADDING)};
    memcpy(guard.copy, text.data, text.size);
    memcpy(guard.copy + text.size, COPY_PADDING, sizeof COPY_PADDING);
    limit_all_nesting(&guard);
    limit_all_brackets(&guard);
    untab_line_ends(&guard);
    GuardedCopy copy = {text, guard.copy, (uint32_t)text.size, .is_blanked = guard.is_blanked};
    mend_tables(arena, &copy);
    return copy;
}

uint32_t copy_offset(const GuardedCopy *copy, const char *pointer) {
    uintptr_t distance = (uintptr_t)pointer - (uintptr_t)copy->bytes;
    if (distance >= copy->size)
        return NONE;
    uint32_t low = 0;
    for (uint32_t high = copy->insertions.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (copy->insertions.items[middle].in_copy <= distance)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return (uint32_t)distance;
    const Insertion *last = &copy->insertions.items[low - 1];
    size_t end = last->in_copy + last->bytes.size;
    return last->at + (uint32_t)(MAX(distance, end) - end);
}

Slice copy_original(const GuardedCopy *copy, Slice piece) {
    uint32_t start = copy_offset(copy, piece.data);
    if (start == NONE)
        return piece;
    return slice_range(copy->text, start, copy_offset(copy, piece.data + piece.size));
}

static const char *limit_that_blanks(char byte) {
    if (byte == '[')
        return "too many '[' without a blank line (the limit is 20,000, or 5,000 unclosed)";
    if (byte == ']')
        return "too many ']' this far from a blank line (their distances in lines may add up to "
               "200 million)";
    return NESTING_REFUSAL;
}

const char *refusal_for(Slice copied, Slice original) {
    for (size_t at = 0; at < MIN(copied.size, original.size); at++)
        if (copied.data[at] == BLANK && original.data[at] != BLANK)
            return limit_that_blanks(original.data[at]);
    return NULL;
}
