/* Shares a text out between the skimmer and md4c, and finishes what they find. */
#include "compiler/syntax/markdown.h"

#include "compiler/syntax/markdown_events.h"
#include "compiler/syntax/markdown_guard.h"
#include "compiler/syntax/markdown_skim.h"

/* Where md4c misreads a line, positions can go astray. Even so, marks stay in order, and no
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

static Markdown finished(Arena *arena, Slice text, Markdown markdown) {
    FOR_EACH (Block, block, markdown.blocks)
        block->end = block < &LAST(markdown.blocks) ? block[1].start : (uint32_t)text.size;
    order_marks(&markdown);
    KEEP(arena, markdown.blocks);
    KEEP(arena, markdown.headings);
    KEEP(arena, markdown.marks);
    return markdown;
}

bool markdown_parse_whole(Arena *arena, Arena *scratch, Slice text, uint32_t start,
                          Markdown *markdown, MarkdownRefusal *refusal) {
    Markdown read = {0};
    bool is_read =
        start >= text.size || read_with_md4c(arena, scratch, text, start, &read, refusal);
    *markdown = is_read ? finished(arena, text, read) : (Markdown){0};
    return is_read;
}

/* ---- In parts: what is plain is skimmed, and md4c reads from any other block to a heading ---- */

/* A definition's `[` opens its line, or stands on an earlier one. */
static bool may_define_link(Slice text) {
    for (size_t at = 0; (at += slice_find(slice_from(text, at), SLICE("]:"))) < text.size;
         at = line_end(text, at)) {
        Slice before = markdown_strip_containers(slice_range(text, line_start(text, at), at));
        size_t bracket = slice_find_byte(before, '[');
        if (!bracket || bracket == before.size || before.data[bracket - 1] == '\\')
            return true;
    }
    return false;
}

/* The next line that looks like a heading, from the one at `at`; or text.size. */
static uint32_t next_heading(Slice text, size_t at) {
    if (at < text.size && text.data[at] != '#')
        at += slice_find(slice_from(text, at), SLICE("\n\n##")) + 2;
    return (uint32_t)MIN(at, text.size);
}

/* Returns the end of a heading, which leaves no block open; or 0 if the whole text must be read at
 * once. If the line that was tried proves to be no heading, the part is doubled. */
static uint32_t read_part(Arena *arena, Arena *scratch, Slice text, Unread unread, Markdown *read) {
    for (uint32_t heading = next_heading(text, unread.line);;) {
        Slice part = slice_range(text, 0, line_end(text, heading));
        if (may_define_link(slice_from(part, unread.start)) ||
            !read_with_md4c(arena, scratch, part, unread.start, read, &(MarkdownRefusal){0}))
            return 0;
        if (part.size == text.size || (read->blocks.count && LAST(read->blocks).start == heading &&
                                       LAST(read->blocks).type == BLOCK_HEADING))
            return (uint32_t)part.size;
        markdown_cut(read, unread.start);
        heading = next_heading(text, line_end(text, MIN(2 * part.size - unread.start, text.size)));
    }
}

bool markdown_parse(Arena *arena, Arena *scratch, Slice text, uint32_t start, Markdown *markdown,
                    MarkdownRefusal *refusal) {
    Markdown read = {0};
    bool is_in_parts = is_within_limits(slice_from(text, start));
    for (uint32_t at = start; is_in_parts;) {
        Unread unread = markdown_skim(scratch, text, at, &read);
        if (unread.start == text.size) {
            *markdown = finished(arena, text, read);
            return true;
        }
        is_in_parts = (at = read_part(arena, scratch, text, unread, &read));
    }
    return markdown_parse_whole(arena, scratch, text, start, markdown, refusal);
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
