/*
 * Spares md4c the lines of fenced code, which are often half of a text and tell nothing.
 *
 * In md4c's copy, what seems to be the inside of a fence is overwritten with one long line. That is
 * only a guess, since a fence may itself stand inside HTML or another fence. It is proven where the
 * parse gives that line as the first of a fenced block; otherwise the text is parsed as it is.
 */
#ifndef COMPILER_SYNTAX_MARKDOWN_FOLDS_H
#define COMPILER_SYNTAX_MARKDOWN_FOLDS_H

#include "compiler/support/arena.h"

typedef ARRAY(uint32_t) Folds; /* where each begins, in order */

/* `copy` has the size of `text`. */
Folds fold_fenced_code(Arena *arena, Slice text, char *copy);

#endif
