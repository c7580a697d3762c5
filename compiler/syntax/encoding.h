/* From a file as someone saved it to normalised text: UTF-8, LF, no BOM. */
#ifndef COMPILER_SYNTAX_ENCODING_H
#define COMPILER_SYNTAX_ENCODING_H

#include "compiler/support/arena.h"
#include "runtime/host/transcode.h"

typedef struct {
    Slice text;
    Encoding encoding;
    bool had_bom, had_cr;
    bool is_reversible; /* putting those two back gives the bytes again */
} Decoded;

Decoded decode(Arena *arena, Slice bytes);

static inline Slice decode_text(Arena *arena, Slice bytes) {
    return decode(arena, bytes).text;
}

/* Only the first step: line endings stay, and so does the BOM of UTF-8. */
Slice to_utf8(Arena *arena, Slice bytes, Encoding encoding);

#endif
