/*
 * Recovers the positions of blocks and links from md4c's events.
 *
 * md4c reports no positions, but most of its text points into the source. So a cursor follows the
 * first line that nothing has used yet. A block with text starts on the line of its first text;
 * one without (a fence, a break, an item) on the first line of its shape from the cursor on.
 */
#include "compiler/syntax/markdown_events.h"

#include "compiler/syntax/entities.h"
#include "compiler/syntax/markdown_guard.h"
#include "compiler/syntax/markdown_lines.h"

#include <md4c.h>

#define MAX_SHAPE_SEARCH 10000 /* lines; only link definitions and blank lines can lie between */
#define MAX_TITLE_SIZE 4096
#define MAX_MARKUP_RUN 64 /* between a link's brackets and its text */

typedef struct {
    Arena *arena, *scratch;
    Slice text;
    GuardedCopy copy; /* what md4c reads: the text from `copy_start` */
    uint32_t copy_start;
    Markdown markdown; /* in `scratch` */
    const char *refusal;

    uint32_t cursor;   /* the first line that no block has used */
    uint32_t text_end; /* just past the last text that had a position */
    unsigned depth;    /* of quotes and items */
    ARRAY(uint32_t) container_lines;
    bool list_is_ordered, list_has_item; /* of the top-level list */

    MD_BLOCKTYPE leaf;   /* the open leaf block, or MD_BLOCK_DOC */
    uint32_t leaf_start; /* NONE until its first text shows where it is */
    Slice fence;         /* of an open fenced block */
    uint32_t fenced_end; /* just past its latest text; 0 before the first */
    Slice language;
    Buffer title; /* of an open heading */

    ARRAY(uint32_t) open_marks;
    unsigned open_images;
    uint64_t link_bytes; /* of all destinations so far */
} MarkdownState;

static uint32_t source_offset(const MarkdownState *s, const char *pointer) {
    uint32_t at = copy_offset(&s->copy, pointer);
    return at == NONE ? NONE : s->copy_start + at;
}

/* Notes that bytes [start, end) belong to the open block. */
static void use_text(MarkdownState *s, uint32_t start, uint32_t end) {
    if (s->leaf_start == NONE)
        s->leaf_start = line_start(s->text, start);
    s->text_end = end;
    if (end > s->cursor)
        s->cursor = s->text.data[end - 1] == '\n' ? end : line_end(s->text, end);
}

/* ---- Links, code spans, inline HTML, and the plain text of headings ---- */

static void add_decoded(MarkdownState *s, Buffer *out, MD_TEXTTYPE type, Slice text) {
    if (type == MD_TEXT_ENTITY)
        entity_add(s->scratch, out, text);
    else
        buffer_add(out, text);
}

/* Escapes and entities decoded; in `arena`, unless it stands in the text as it is. */
static Slice attribute_text(MarkdownState *s, const MD_ATTRIBUTE *attribute) {
    if (!attribute->size)
        return SLICE("");
    uint32_t at = source_offset(s, attribute->text);
    if (at != NONE && attribute->substr_offsets[1] == attribute->size)
        return slice_range(s->text, at, at + attribute->size);
    Buffer value = arena_buffer(s->arena);
    Slice whole = {attribute->text, attribute->size};
    for (size_t i = 0; attribute->substr_offsets[i] < attribute->size; i++)
        add_decoded(
            s, &value, attribute->substr_types[i],
            slice_range(whole, attribute->substr_offsets[i], attribute->substr_offsets[i + 1]));
    return buffer_slice(&value);
}

static void open_mark(MarkdownState *s, Mark mark) {
    mark.start = NONE;
    PUSH(s->scratch, s->open_marks, s->markdown.marks.count);
    PUSH(s->scratch, s->markdown.marks, mark);
}

static int open_link(MarkdownState *s, MarkType type, const MD_ATTRIBUTE *destination,
                     const MD_ATTRIBUTE *title) {
    s->link_bytes += (uint64_t)destination->size + title->size;
    if (s->link_bytes > MAX_LINK_BYTES) {
        s->refusal = "its links' destinations and titles add up to more than 64 MiB";
        return -1;
    }
    Mark mark = {type, .value = attribute_text(s, destination)};
    uint32_t at = source_offset(s, destination->text);
    if (at != NONE) {
        mark.target_start = at;
        mark.target_end = at + destination->size;
    }
    open_mark(s, mark);
    return 0;
}

static int enter_span(MD_SPANTYPE type, void *detail, void *state) {
    MarkdownState *s = state;
    if (type == MD_SPAN_A) {
        const MD_SPAN_A_DETAIL *link = detail;
        return open_link(s, MARK_LINK, &link->href, &link->title);
    }
    if (type == MD_SPAN_IMG) {
        const MD_SPAN_IMG_DETAIL *image = detail;
        s->open_images++;
        return open_link(s, MARK_IMAGE, &image->src, &image->title);
    }
    if (type == MD_SPAN_CODE)
        open_mark(s, (Mark){.type = MARK_CODE_SPAN});
    return 0;
}

/* Places the marks that were waiting for their first text, innermost first. */
static void place_open_marks(MarkdownState *s, uint32_t at) {
    for (uint32_t i = s->open_marks.count; i-- > 0;) {
        Mark *mark = &s->markdown.marks.items[s->open_marks.items[i]];
        if (mark->start != NONE)
            break;
        uint32_t limit = MAX(s->text_end, at - MIN(at, MAX_MARKUP_RUN)), opener = at;
        while (mark->type != MARK_CODE_SPAN && opener > limit &&
               !is_one_of(s->text.data[opener - 1], "[<"))
            opener--;
        mark->start = at = mark->type != MARK_CODE_SPAN && opener > limit ? opener - 1 : at;
    }
}

static uint32_t skip_space(Slice text, size_t at) {
    return (uint32_t)(text.size - slice_trim_start(slice_from(text, at)).size);
}

/* Past the title and the closing parenthesis, which may stand on later lines; else `start`. */
static uint32_t skip_link_end(Slice text, uint32_t start) {
    size_t at = skip_space(text, start);
    if (at < text.size && is_one_of(text.data[at], "\"'(")) {
        char closer = (char)(text.data[at] == '(' ? ')' : text.data[at]);
        size_t limit = MIN(text.size, at + MAX_TITLE_SIZE);
        for (at++; at < limit && text.data[at] != closer; at++)
            at += text.data[at] == '\\';
        at = skip_space(text, at + 1);
    }
    return at < text.size && text.data[at] == ')' ? (uint32_t)at + 1 : start;
}

/* For an inline link; md4c hands over a copy, not a position, if the destination has escapes. */
static void scan_destination(MarkdownState *s, Mark *mark, uint32_t at) {
    Slice text = s->text;
    at = skip_space(text, at);
    bool in_angles = at < text.size && text.data[at] == '<';
    mark->target_start = at += in_angles;
    for (int depth = 0; at < text.size; at++) {
        char c = text.data[at];
        depth += (c == '(') - (c == ')');
        if (in_angles ? c == '>' : depth < 0 || ascii_is_space(c))
            break;
        at += c == '\\' && at + 1 < text.size;
    }
    mark->target_end = at;
    mark->end = skip_link_end(text, at + (in_angles && at < text.size));
}

static void close_link(MarkdownState *s, Mark *mark) {
    Slice text = s->text;
    if (mark->start == NONE) { /* it has no text */
        uint32_t from = s->leaf_start == NONE ? MAX(s->text_end, s->cursor) : s->text_end;
        Slice ahead = slice_range(text, from, from + MAX_TITLE_SIZE);
        uint32_t at = (uint32_t)slice_find(ahead, SLICE("[]"));
        at = at < ahead.size ? from + at : MIN(from, (uint32_t)text.size - 1);
        place_open_marks(s, at + 1);
        s->text_end = at + 1;
    }
    mark->end = s->text_end;
    if (text.data[mark->start] == '<')
        return;
    Slice tail = slice_range(text, mark->end, mark->end + MAX_MARKUP_RUN);
    size_t bracket = slice_find_byte(tail, ']');
    if (slice_starts_with(slice_from(tail, bracket), SLICE("](")))
        scan_destination(s, mark, mark->end + (uint32_t)bracket + 2);
    else if (bracket < tail.size)
        mark->end += (uint32_t)bracket + 1;
    use_text(s, mark->start, mark->end);
}

static int leave_span(MD_SPANTYPE type, void *detail, void *state) {
    (void)detail;
    MarkdownState *s = state;
    if ((type != MD_SPAN_A && type != MD_SPAN_IMG && type != MD_SPAN_CODE) || !s->open_marks.count)
        return 0;
    Mark *mark = &s->markdown.marks.items[LAST(s->open_marks)];
    if (type == MD_SPAN_CODE) {
        mark->start = MIN(mark->start, s->text_end);
        mark->end = s->text_end;
        mark->value = slice_range(s->text, mark->start, mark->end);
    } else {
        close_link(s, mark);
    }
    s->open_marks.count--;
    s->open_images -= type == MD_SPAN_IMG;
    return 0;
}

/* A tag that spans lines comes as a piece for each. */
static void add_html(MarkdownState *s, uint32_t start, uint32_t end) {
    Markdown *markdown = &s->markdown;
    if (!markdown->marks.count || LAST(markdown->marks).type != MARK_HTML ||
        LAST(markdown->marks).end != s->text_end ||
        slice_ends_with(LAST(markdown->marks).value, SLICE(">")))
        PUSH(s->scratch, markdown->marks, (Mark){MARK_HTML, .start = start});
    Mark *mark = &LAST(markdown->marks);
    mark->end = end;
    mark->value = slice_range(s->text, mark->start, end);
}

/* Takes text outside code and HTML blocks; `at` is its source_offset. */
static void take_inline_text(MarkdownState *s, MD_TEXTTYPE type, Slice text, uint32_t at) {
    if (at != NONE && s->open_marks.count)
        place_open_marks(s, at);
    if (at != NONE && type == MD_TEXT_HTML)
        add_html(s, at, at + (uint32_t)text.size);
    if (s->leaf == MD_BLOCK_H && type != MD_TEXT_HTML && !s->open_images)
        add_decoded(s, &s->title, type,
                    type == MD_TEXT_SOFTBR || type == MD_TEXT_BR ? SLICE(" ") : text);
}

/* ---- Blocks ---- */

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
    PUSH(s->scratch, markdown->blocks, (Block){start, .type = type});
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
    s->language = attribute_text(s, &code->lang);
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
    if (s->depth <= MAX_NESTING)
        return 0;
    s->refusal = NESTING_REFUSAL;
    s->text_end = s->cursor;
    return -1;
}

static void take_fenced_text(MarkdownState *s, Slice text, uint32_t at) {
    if (slice_is(text, "\n"))
        s->fenced_end = s->cursor = line_end(s->text, MAX(s->fenced_end, s->cursor));
    else if (at != NONE)
        s->fenced_end = at + (uint32_t)text.size;
}

static int take_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *state) {
    MarkdownState *s = state;
    uint32_t at = source_offset(s, text);
    if (s->copy.insertions.count)
        size = (MD_SIZE)copy_original(&s->copy, (Slice){text, size}).size;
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
        take_inline_text(s, type, (Slice){text, size}, at);
    }
    if (at != NONE && size)
        use_text(s, at, (uint32_t)MIN(at + size, s->text.size));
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
    Slice title = slice_range(s->text, s->text_end - MIN(s->text_end, s->title.size), s->text_end);
    if (!slice_equal(title, buffer_slice(&s->title)))
        title = (Slice){arena_string(s->arena, buffer_slice(&s->title)), s->title.size};
    Block *block = s->depth ? NULL : add_block(s, BLOCK_HEADING, s->leaf_start);
    if (block)
        block->heading = s->markdown.headings.count & MAX_HEADING_INDEX;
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

bool read_with_md4c(Arena *arena, Arena *scratch, Slice text, uint32_t start, Markdown *markdown,
                    MarkdownRefusal *refusal) {
    MarkdownState s = {arena,
                       scratch,
                       text,
                       guarded_copy(scratch, slice_from(text, start)),
                       .copy_start = start,
                       .markdown = *markdown,
                       .cursor = start,
                       .text_end = start,
                       .title = arena_buffer(scratch)};
    /* Other extensions change no block's extent, and have had memory faults. */
    MD_PARSER parser = {.flags = MD_FLAG_TABLES,
                        .enter_block = enter_block,
                        .leave_block = leave_block,
                        .enter_span = enter_span,
                        .leave_span = leave_span,
                        .text = take_text};
    if (md_parse(s.copy.bytes, s.copy.size, &parser, &s) != 0 && !s.refusal)
        arena_exhausted(arena);
    *markdown = s.markdown;
    if (s.refusal)
        *refusal = (MarkdownRefusal){s.refusal, s.text_end};
    return !s.refusal;
}
