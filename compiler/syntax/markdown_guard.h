/*
 * Keeps md4c from the inputs that it over-reads, misreads, or takes quadratic time on.
 *
 * The slow shapes are harmless inside code, but only the parse can tell what is code. So md4c gets
 * a copy in which the excess is blanked, and the text is refused only if a blank turns up in prose.
 */
#ifndef COMPILER_SYNTAX_MARKDOWN_GUARD_H
#define COMPILER_SYNTAX_MARKDOWN_GUARD_H

#include "compiler/support/arena.h"

typedef struct {
    char *bytes; /* with the same offsets as the text, and padded */
    bool is_blanked;
} GuardedCopy;

GuardedCopy guarded_copy(Arena *arena, Slice text);

/* Takes a run of prose from the copy, and the text from the same place. The limit that was passed
 * there, or NULL. */
const char *refusal_for(Slice copied, Slice original);

#endif
