#include "compiler/syntax/markdown_tables.h"

#include "compiler/syntax/markdown_lines.h"

#include <md4c.h>

#define MIN_RULE_CELL 3

typedef struct {
    uint32_t rule_start, rule_end;
    Insertions insertions;
    bool is_text;
} Candidate;

typedef struct {
    Arena *arena;
    Slice text;
    ARRAY(Candidate) tables; /* only those that need insertions */
    GuardedCopy trial;
    uint32_t passed; /* tables that the trial has left behind */
    uint32_t empty_cells;
    uint64_t link_bytes;
} Mender;

static Slice line_at(Slice text, size_t offset) {
    return slice_range(text, line_start(text, offset), line_end(text, offset));
}

static uint32_t offset_of(const Mender *m, const char *byte) {
    return (uint32_t)(byte - m->text.data);
}

/* Empty before the first line, and after the last. */
static Slice line_before(const Mender *m, Slice line) {
    uint32_t start = offset_of(m, line.data);
    return start ? line_at(m->text, start - 1) : slice_range(m->text, 0, 0);
}

static Slice line_after(const Mender *m, Slice line) {
    uint32_t end = offset_of(m, line.data + line.size);
    return slice_range(m->text, end, line_end(m->text, end));
}

/* The indentation and `>` that open a line. */
static Slice margin_of(Slice line) {
    size_t size = 0;
    while (size < line.size && is_one_of(line.data[size], "> \t"))
        size++;
    return slice_range(line, 0, size);
}

/* ---- The shapes of a table's lines ---- */

static Slice cells_of(Slice row) {
    row = slice_trim_end(markdown_strip_containers(row));
    row = slice_from(row, slice_starts_with(row, SLICE("|")));
    row.size -= slice_ends_with(row, SLICE("|"));
    return row;
}

static bool is_rule_cell(Slice cell) {
    cell = slice_from(cell, slice_starts_with(cell, SLICE(":")));
    size_t dashes = 0;
    while (dashes < cell.size && cell.data[dashes] == '-')
        dashes++;
    return dashes && dashes + slice_ends_with(cell, SLICE(":")) == cell.size;
}

static bool is_rule(Slice line) {
    Slice cells = cells_of(line);
    do
        if (!is_rule_cell(slice_trim(slice_take(&cells, '|'))))
            return false;
    while (cells.size);
    return !line_opens_item(line);
}

static size_t count_cells(Slice row) {
    Slice cells = cells_of(row);
    size_t count = 1;
    for (size_t at = 0; at < cells.size; at += 1U + (cells.data[at] == '\\'))
        count += cells.data[at] == '|';
    return count;
}

size_t table_columns(Slice header, Slice rule) {
    size_t columns = count_cells(header);
    return is_rule(rule) && count_cells(rule) == columns ? columns : 0;
}

static bool is_prose(Slice line) {
    return line_has_text(line) && !line_is_atx_heading(line) && !line_is_fence(line) &&
           !line_is_break(line);
}

static bool is_row(Slice line) {
    bool is_html = slice_starts_with(markdown_strip_containers(line), SLICE("<")) &&
                   slice_find_byte(line, '|') == line.size;
    return is_prose(line) && !is_html && !line_opens_item(line);
}

/* ---- What md4c needs ---- */

static void insert(Mender *m, Candidate *table, const char *before, Slice bytes) {
    PUSH(m->arena, table->insertions, (Insertion){offset_of(m, before), .bytes = bytes});
}

static void insert_blank_line(Mender *m, Candidate *table, Slice before) {
    const char *blank = arena_format(m->arena, "%.*s\n", SLICE_ARGS(margin_of(before)));
    insert(m, table, before.data, slice_of(blank));
}

/* It also gains the cells that it lacks, or md4c would drop whole columns. */
static void widen_rule(Mender *m, Candidate *table, Slice rule, size_t columns) {
    Slice all = cells_of(rule);
    for (Slice cells = all; cells.size;) {
        Slice cell = slice_trim(slice_take(&cells, '|'));
        if (cell.size < MIN_RULE_CELL)
            insert(m, table, cell.data + (cell.data[0] == ':'), SLICE("--"));
    }
    for (size_t count = count_cells(rule); count < columns; count++)
        insert(m, table, all.data + all.size, SLICE("|---"));
}

static void open_empty_cells(Mender *m, Candidate *table, Slice row) {
    if (!slice_contains(row, SLICE("||")))
        return;
    bool in_code = false;
    for (size_t at = 0; at + 1 < row.size; at += 1U + (row.data[at] == '\\')) {
        in_code ^= row.data[at] == '`';
        if (!in_code && row.data[at] == '|' && row.data[at + 1] == '|' &&
            m->empty_cells++ < MAX_EMPTY_CELLS)
            insert(m, table, row.data + at + 1, SLICE(" "));
    }
}

/* Returns where the table ends. */
static uint32_t add_candidate(Mender *m, Slice header, Slice rule, uint32_t earliest) {
    Candidate table = {offset_of(m, rule.data), .rule_end = offset_of(m, rule.data + rule.size)};
    if (offset_of(m, header.data) > earliest && is_prose(line_before(m, header)) &&
        !line_opens_item(header))
        insert_blank_line(m, &table, header);
    open_empty_cells(m, &table, header);
    widen_rule(m, &table, rule, count_cells(header));
    Slice line = line_after(m, rule);
    for (; is_row(line); line = line_after(m, line))
        open_empty_cells(m, &table, line);
    if (line_has_text(line) && !line_opens_item(line) && !line_is_break(line))
        insert_blank_line(m, &table, line);
    if (table.insertions.count)
        PUSH(m->arena, m->tables, table);
    return offset_of(m, line.data);
}

static void find_candidates(Mender *m) {
    uint32_t last_end = 0;
    for (size_t at = 0; (at += slice_find_byte(slice_from(m->text, at), '|')) < m->text.size;) {
        Slice line = line_at(m->text, at);
        at = offset_of(m, line.data + line.size);
        if (!is_rule(line))
            continue;
        Slice header = line_before(m, line);
        /* GitHub wants as many cells in both. md4c does not, and its tables stay tables. */
        if (offset_of(m, header.data) >= last_end && is_prose(header) &&
            (count_cells(header) == count_cells(line) ||
             (!is_row(line_before(m, header)) && slice_contains(line, SLICE("---")))))
            at = last_end = add_candidate(m, header, line, last_end);
    }
}

static GuardedCopy with_insertions(Mender *m, GuardedCopy copy) {
    Buffer bytes = arena_buffer(m->arena);
    uint32_t copied = 0;
    FOR_EACH (const Candidate, table, m->tables)
        for (uint32_t i = 0; !table->is_text && i < table->insertions.count; i++) {
            Insertion insertion = table->insertions.items[i];
            buffer_append(&bytes, copy.bytes + copied, insertion.at - copied);
            copied = insertion.at;
            insertion.in_copy = (uint32_t)bytes.size;
            buffer_add(&bytes, insertion.bytes);
            PUSH(m->arena, copy.insertions, insertion);
        }
    buffer_append(&bytes, copy.bytes + copied, copy.size - copied + sizeof COPY_PADDING);
    copy.bytes = bytes.data;
    copy.size = (uint32_t)(bytes.size - sizeof COPY_PADDING);
    return copy;
}

/* ---- The trial parse, which stops as soon as it is past the last table ---- */

static int note_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *mender) {
    (void)type, (void)size;
    Mender *m = mender;
    uint32_t at = copy_offset(&m->trial, text);
    for (; at != NONE && m->passed < m->tables.count; m->passed++) {
        Candidate *table = &m->tables.items[m->passed];
        if (at < table->rule_start)
            break;
        table->is_text = at < table->rule_end;
    }
    return m->passed == m->tables.count ? -1 : 0;
}

static int count_link(MD_SPANTYPE type, void *detail, void *mender) {
    Mender *m = mender;
    if (type == MD_SPAN_A) {
        const MD_SPAN_A_DETAIL *link = detail;
        m->link_bytes += (uint64_t)link->href.size + link->title.size;
    } else if (type == MD_SPAN_IMG) {
        const MD_SPAN_IMG_DETAIL *image = detail;
        m->link_bytes += (uint64_t)image->src.size + image->title.size;
    }
    return m->link_bytes > MAX_LINK_BYTES ? -1 : 0;
}

static int pass_block(MD_BLOCKTYPE type, void *detail, void *mender) {
    (void)type, (void)detail, (void)mender;
    return 0;
}

static int pass_span(MD_SPANTYPE type, void *detail, void *mender) {
    (void)type, (void)detail, (void)mender;
    return 0;
}

void mend_tables(Arena *arena, GuardedCopy *copy) {
    Mender m = {arena, .text = {copy->bytes, copy->size}};
    find_candidates(&m);
    if (!m.tables.count)
        return;
    m.trial = with_insertions(&m, *copy);
    MD_PARSER parser = {.flags = MD_FLAG_TABLES,
                        .enter_block = pass_block,
                        .leave_block = pass_block,
                        .enter_span = count_link,
                        .leave_span = pass_span,
                        .text = note_text};
    if (md_parse(m.trial.bytes, m.trial.size, &parser, &m) != 0 && m.passed < m.tables.count &&
        m.link_bytes <= MAX_LINK_BYTES)
        arena_exhausted(arena);
    *copy = with_insertions(&m, *copy);
}
