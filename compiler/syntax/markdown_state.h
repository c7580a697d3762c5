/* What the block and inline halves of the Markdown parser share. */
#ifndef COMPILER_SYNTAX_MARKDOWN_STATE_H
#define COMPILER_SYNTAX_MARKDOWN_STATE_H

#include "compiler/syntax/markdown.h"
#include "compiler/syntax/markdown_folds.h"
#include "compiler/syntax/markdown_guard.h"

#include <md4c.h>

typedef struct {
    Arena *arena, *scratch;
    Slice text;
    TameCopy copy; /* what md4c reads: the text from `copy_start` */
    uint32_t copy_start;
    Folds folds; /* in the copy */
    uint32_t proven_folds;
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

/* Where md4c's pointer lies in the text, or NONE: some of its text is not from the source. */
static inline uint32_t source_offset(const MarkdownState *s, const char *pointer) {
    uintptr_t distance = (uintptr_t)pointer - (uintptr_t)s->copy.bytes;
    return distance < s->text.size - s->copy_start ? s->copy_start + (uint32_t)distance : NONE;
}

/* Notes that bytes [start, end) belong to the open block. */
static inline void markdown_use_text(MarkdownState *s, uint32_t start, uint32_t end) {
    if (s->leaf_start == NONE)
        s->leaf_start = line_start(s->text, start);
    s->text_end = end;
    if (end > s->cursor)
        s->cursor = s->text.data[end - 1] == '\n' ? end : line_end(s->text, end);
}

int markdown_enter_span(MD_SPANTYPE type, void *detail, void *state);
int markdown_leave_span(MD_SPANTYPE type, void *detail, void *state);

/* Takes text outside code and HTML blocks; `at` is its source_offset. */
void markdown_inline_text(MarkdownState *s, MD_TEXTTYPE type, Slice text, uint32_t at);

/* Escapes and entities decoded; in `arena`, unless it stands in the text as it is. */
Slice markdown_attribute(MarkdownState *s, const MD_ATTRIBUTE *attribute);

#endif
