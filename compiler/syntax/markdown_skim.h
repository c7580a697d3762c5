/*
 * Reads the plainest Markdown, which is most of it, several times as fast as md4c does.
 *
 * It decides nothing that is in doubt: at any line that is not of a few simple shapes it stops, and
 * md4c takes over. Up to there it gives what md4c gives, in a text that defines no links.
 * The exception is a fault of md4c 0.4.8, which at rare byte offsets ends a list item too early.
 */
#ifndef COMPILER_SYNTAX_MARKDOWN_SKIM_H
#define COMPILER_SYNTAX_MARKDOWN_SKIM_H

#include "compiler/syntax/markdown.h"

/* Both are the text's size if all was read. */
typedef struct {
    uint32_t start; /* of the top-level block, or list, that was left unread */
    uint32_t line;  /* the last that was looked at */
} Unread;

/* Adds to `markdown`, from a line before which every block has ended. Blocks get no `end`. */
Unread markdown_skim(Arena *arena, Slice text, uint32_t start, Markdown *markdown);

/* Forgets all that begins at or after an offset. */
void markdown_cut(Markdown *markdown, uint32_t offset);

#endif
