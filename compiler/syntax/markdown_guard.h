/*
 * Keeps md4c from the inputs that it over-reads, misreads, or takes quadratic time on.
 *
 * The slow shapes are harmless inside code, but only the parse can tell what is code. So md4c gets
 * a copy in which the excess is blanked, and the text is refused only if a blank turns up in prose.
 */
#ifndef COMPILER_SYNTAX_MARKDOWN_GUARD_H
#define COMPILER_SYNTAX_MARKDOWN_GUARD_H

#include "compiler/support/arena.h"

#define COPY_PADDING "\n\0\0\0" /* md4c 0.4 reads a little past some unfinished links */

#define MAX_NESTING 100
#define NESTING_REFUSAL "lists and quotes nest more than 100 deep"

/* For md4c, each use of a link definition costs its length again. A parse gives up past this. */
#define MAX_LINK_BYTES (64U << 20)

/* Bytes that only the copy has; see markdown_tables.h. */
typedef struct {
    uint32_t at, in_copy;
    Slice bytes;
} Insertion;

typedef ARRAY(Insertion) Insertions;

typedef struct {
    Slice text;
    char *bytes;
    uint32_t size; /* without the padding that follows */
    Insertions insertions;
    bool is_blanked;
} GuardedCopy;

/* Whether a text is within the limits that hold for a whole one, so that it may be read in parts.
 */
bool is_within_limits(Slice text);

GuardedCopy guarded_copy(Arena *arena, Slice text);

/* Where one of md4c's pointers lies in the text, or NONE: not all of its text is from the copy. */
uint32_t copy_offset(const GuardedCopy *copy, const char *pointer);

/* A piece of md4c's text, as it stands in the text if it does. */
Slice copy_original(const GuardedCopy *copy, Slice piece);

/* Takes a run of prose from the copy, and the text from the same place. The limit that was passed
 * there, or NULL. */
const char *refusal_for(Slice copied, Slice original);

#endif
