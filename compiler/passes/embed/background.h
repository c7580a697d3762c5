/* Finds what an encoder gives to any text at all. */
#ifndef COMPILER_PASSES_EMBED_BACKGROUND_H
#define COMPILER_PASSES_EMBED_BACKGROUND_H

#include "compiler/support/arena.h"
#include "formats/text/encoder.h"

/* Fills the encoder's backgrounds, which are zero so far. False if the model overflows. */
bool write_backgrounds(Arena *scratch, const Encoder *encoder);

#endif
