/*
 * Recovers the position of each block from md4c's events.
 *
 * md4c reports no positions, but most of its text points into the source. So a cursor follows the
 * first line that nothing has used yet. A block with text starts on the line of its first text;
 * one without (a fence, a break, an item) on the first line of its shape from the cursor on.
 */
#include "compiler/syntax/markdown.h"

#include "compiler/syntax/markdown_lines.h"
#include "compiler/syntax/markdown_state.h"

#define MAX_SHAPE_SEARCH 10000 /* lines; only link definitions and blank lines can lie between */

static Slice line_at(const MarkdownState *s, uint32_t start) {
    return slice_range(s->text, start, line_end(s->text, start));
}

static uint32_t find_line(MarkdownState *s, LineShape *has_shape) {
    uint32_t at = s->cursor;
    for (unsigned lines = 0; at < s->text.size && lines < MAX_SHAPE_SEARCH; lines++) {
        if (has_shape(line_at(s, at)))
            return s->cursor = at;
        at = line_end(s->text, at);
    }
    return s->cursor;
}

static void use_line(MarkdownState *s) {
    s->cursor = line_end(s->text, s->cursor);
}

/* A block that would not move forward stays part of the one before, so ranges always tile. */
static Block *add_block(MarkdownState *s, BlockType type, uint32_t start) {
    Markdown *markdown = &s->markdown;
    if (start >= s->text.size || (markdown->blocks.count && start <= LAST(markdown->blocks).start))
        return NULL;
    if (markdown->blocks.count)
        LAST(markdown->blocks).end = start;
    PUSH(s->scratch, markdown->blocks, (Block){start, (uint32_t)s->text.size, .type = type});
    return &LAST(markdown->blocks);
}

static void enter_container(MarkdownState *s, bool is_item) {
    uint32_t start = is_item || s->depth == 0
                         ? find_line(s, is_item ? line_opens_item : line_opens_quote)
                         : s->cursor;
    PUSH(s->scratch, s->container_lines, start);
    if (s->depth++ > 0)
        return;
    BlockType item = s->list_is_ordered ? BLOCK_STEP : BLOCK_BULLET;
    Block *block = add_block(s, is_item ? item : BLOCK_QUOTE, start);
    if (block)
        block->continues_list = is_item && s->list_has_item;
    s->list_has_item = true;
}

static void leave_container(MarkdownState *s) {
    s->depth--;
    if (s->cursor <= s->container_lines.items[--s->container_lines.count])
        use_line(s);
    /* Lines that are only a `>` belong to the quote that ends here. */
    while (s->depth == 0 && line_opens_quote(line_at(s, s->cursor)) &&
           !line_has_text(line_at(s, s->cursor)) && s->markdown.blocks.count &&
           LAST(s->markdown.blocks).type == BLOCK_QUOTE)
        use_line(s);
}

static void enter_leaf(MarkdownState *s, MD_BLOCKTYPE type) {
    s->leaf = type;
    s->leaf_start = NONE;
    s->fence = (Slice){0};
}

static void enter_code(MarkdownState *s, const MD_BLOCK_CODE_DETAIL *code) {
    enter_leaf(s, MD_BLOCK_CODE);
    s->language = markdown_attribute(s, &code->lang);
    if (!code->fence_char)
        return;
    s->fenced_end = 0;
    s->leaf_start = find_line(s, line_is_fence);
    Slice opening = markdown_strip_containers(line_at(s, s->leaf_start));
    s->fence = slice_range(opening, 0, fence_length(opening));
    use_line(s);
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *state) {
    MarkdownState *s = state;
    switch (type) {
    case MD_BLOCK_UL:
    case MD_BLOCK_OL:
        if (s->depth == 0) {
            s->list_is_ordered = type == MD_BLOCK_OL;
            s->list_has_item = false;
        }
        break;
    case MD_BLOCK_LI:
    case MD_BLOCK_QUOTE: enter_container(s, type == MD_BLOCK_LI); break;
    case MD_BLOCK_CODE: enter_code(s, detail); break;
    case MD_BLOCK_H:
        s->title.size = 0;
        enter_leaf(s, type);
        break;
    case MD_BLOCK_P:
    case MD_BLOCK_HR:
    case MD_BLOCK_HTML:
    case MD_BLOCK_TABLE: enter_leaf(s, type); break;
    default: break;
    }
    return 0;
}

static void take_fenced_text(MarkdownState *s, Slice text, uint32_t at) {
    if (!s->fenced_end && s->proven_folds < s->folds.count &&
        at == s->copy_start + s->folds.items[s->proven_folds])
        s->proven_folds++;
    if (slice_is(text, "\n"))
        s->fenced_end = s->cursor = line_end(s->text, MAX(s->fenced_end, s->cursor));
    else if (at != NONE)
        s->fenced_end = at + (uint32_t)text.size;
}

static int take_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *state) {
    MarkdownState *s = state;
    uint32_t at = source_offset(s, text);
    if (s->fence.size) {
        take_fenced_text(s, (Slice){text, size}, at);
        return 0;
    }
    if (s->leaf != MD_BLOCK_CODE && s->leaf != MD_BLOCK_HTML) {
        if (s->copy.is_blanked && at != NONE &&
            (s->refusal = refusal_for((Slice){text, size}, slice_from(s->text, at)))) {
            s->text_end = at;
            return -1;
        }
        markdown_inline_text(s, type, (Slice){text, size}, at);
    }
    if (at != NONE && size)
        markdown_use_text(s, at, (uint32_t)MIN(at + size, s->text.size));
    return 0;
}

/* For a leaf that had no text at all. */
static void place_by_shape(MarkdownState *s, LineShape *has_shape) {
    if (s->leaf_start == NONE) {
        s->leaf_start = find_line(s, has_shape);
        use_line(s);
    }
}

static void leave_heading(MarkdownState *s, const MD_BLOCK_H_DETAIL *heading) {
    place_by_shape(s, line_is_atx_heading);
    if (!line_is_atx_heading(line_at(s, s->leaf_start)))
        use_line(s); /* the underline */
    Slice title = {arena_string(s->arena, buffer_slice(&s->title)), s->title.size};
    Block *block = s->depth ? NULL : add_block(s, BLOCK_HEADING, s->leaf_start);
    if (block)
        block->heading = s->markdown.headings.count;
    PUSH(s->scratch, s->markdown.headings,
         (Heading){s->leaf_start, s->cursor, heading->level, title});
}

static size_t quote_depth(Slice line) {
    size_t depth = 0;
    for (const char *at = line.data, *end = markdown_strip_containers(line).data; at < end; at++)
        depth += *at == '>';
    return depth;
}

/* For md4c it does so even without the indentation or `>` of the line that opened it. */
static bool closes_fence(const MarkdownState *s, Slice line) {
    Slice rest = markdown_strip_containers(line);
    return s->fence.size && slice_starts_with(rest, s->fence) &&
           slice_trim_end(rest).size == fence_length(rest) && !line_opens_item(line) &&
           (!line_opens_quote(line) || quote_depth(line) <= quote_depth(line_at(s, s->leaf_start)));
}

static void leave_code(MarkdownState *s) {
    place_by_shape(s, line_has_content);
    if (closes_fence(s, line_at(s, s->cursor)))
        use_line(s);
    s->text_end = s->cursor;
    PUSH(s->scratch, s->markdown.marks,
         (Mark){MARK_CODE_BLOCK, s->leaf_start, s->cursor, .value = s->language});
    if (s->depth == 0)
        add_block(s, BLOCK_CODE, s->leaf_start);
    if (s->markdown.blocks.count)
        LAST(s->markdown.blocks).has_code = true;
}

static void leave_plain(MarkdownState *s, BlockType type) {
    place_by_shape(s, type == BLOCK_BREAK ? line_is_break : line_has_content);
    if (type == BLOCK_HTML)
        PUSH(s->scratch, s->markdown.marks,
             (Mark){MARK_HTML, s->leaf_start, s->cursor,
                    .value = slice_range(s->text, s->leaf_start, s->cursor)});
    if (s->depth == 0)
        add_block(s, type, s->leaf_start);
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *state) {
    MarkdownState *s = state;
    switch (type) {
    case MD_BLOCK_LI:
    case MD_BLOCK_QUOTE: leave_container(s); return 0;
    case MD_BLOCK_THEAD:
        place_by_shape(s, line_has_content);
        use_line(s); /* the rule under the header */
        return 0;
    case MD_BLOCK_H: leave_heading(s, detail); break;
    case MD_BLOCK_CODE: leave_code(s); break;
    case MD_BLOCK_P: leave_plain(s, BLOCK_PARAGRAPH); break;
    case MD_BLOCK_HR: leave_plain(s, BLOCK_BREAK); break;
    case MD_BLOCK_HTML: leave_plain(s, BLOCK_HTML); break;
    case MD_BLOCK_TABLE: leave_plain(s, BLOCK_TABLE); break;
    default: return 0;
    }
    s->leaf = MD_BLOCK_DOC;
    s->fence = (Slice){0};
    return 0;
}

/* Where md4c misreads a line, the cursor can lose its way. Even so, marks stay in order, and no
 * code block reaches past its top-level block. */
static void order_marks(Markdown *markdown) {
    uint32_t floor = 0, block = 0;
    FOR_EACH (Mark, mark, markdown->marks) {
        floor = mark->start = mark->start == NONE ? floor : MAX(mark->start, floor);
        while (block < markdown->blocks.count && markdown->blocks.items[block].end <= floor)
            block++;
        if (mark->type == MARK_CODE_BLOCK && block < markdown->blocks.count) {
            const Block *holder = &markdown->blocks.items[block];
            mark->end = MIN(mark->end, floor < holder->start ? holder->start : holder->end);
        }
        mark->end = MAX(mark->end, mark->start);
    }
}

static MarkdownState run_md4c(Arena *arena, Arena *scratch, Slice text, uint32_t start,
                              bool folds) {
    MarkdownState s = {arena,
                       scratch,
                       text,
                       tame_copy(scratch, slice_from(text, start)),
                       .copy_start = start,
                       .cursor = start,
                       .text_end = start,
                       .title = arena_buffer(scratch)};
    if (folds)
        s.folds = fold_fenced_code(scratch, slice_from(text, start), s.copy.bytes);
    /* Other extensions change no block's extent, and have had memory faults. */
    MD_PARSER parser = {.flags = MD_FLAG_TABLES,
                        .enter_block = enter_block,
                        .leave_block = leave_block,
                        .enter_span = markdown_enter_span,
                        .leave_span = markdown_leave_span,
                        .text = take_text};
    if (md_parse(s.copy.bytes, (MD_SIZE)(text.size - start), &parser, &s) != 0 && !s.refusal)
        arena_exhausted(arena);
    return s;
}

static bool conclude(MarkdownState s, Markdown *markdown, MarkdownRefusal *refusal) {
    *markdown = (Markdown){0};
    if (s.refusal) {
        *refusal = (MarkdownRefusal){s.refusal, s.text_end};
        return false;
    }
    order_marks(&s.markdown);
    *markdown = s.markdown;
    KEEP(s.arena, markdown->blocks);
    KEEP(s.arena, markdown->headings);
    KEEP(s.arena, markdown->marks);
    return true;
}

bool markdown_parse_unfolded(Arena *arena, Arena *scratch, Slice text, uint32_t start,
                             Markdown *markdown, MarkdownRefusal *refusal) {
    return conclude(run_md4c(arena, scratch, text, start, false), markdown, refusal);
}

bool markdown_parse(Arena *arena, Arena *scratch, Slice text, uint32_t start, Markdown *markdown,
                    MarkdownRefusal *refusal) {
    if (start >= text.size) {
        *markdown = (Markdown){0};
        return true;
    }
    MarkdownState s = run_md4c(arena, scratch, text, start, true);
    return s.proven_folds == s.folds.count
               ? conclude(s, markdown, refusal)
               : markdown_parse_unfolded(arena, scratch, text, start, markdown, refusal);
}

uint32_t markdown_first_mark(const Markdown *markdown, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = markdown->marks.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (markdown->marks.items[middle].start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
