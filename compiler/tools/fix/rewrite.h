/* Makes edits to a file's normalised text in the bytes as they were saved. */
#ifndef COMPILER_TOOLS_FIX_REWRITE_H
#define COMPILER_TOOLS_FIX_REWRITE_H

#include "compiler/model/library.h"

typedef struct {
    Buffer out;
    Slice saved;     /* UTF-8, with any BOM and its own line endings */
    size_t at;       /* how much of it is dealt with */
    uint32_t offset; /* the same point in the normalised text */
} Rewrite;

Rewrite rewrite_begin(Arena *arena, Slice saved);

/* Edits come in order. False, and no change, if this one overlaps the one before. */
bool rewrite_replace(Rewrite *rewrite, Place place, Slice text);

Slice rewrite_finish(Rewrite *rewrite);

#endif
