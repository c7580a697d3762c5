/* zstd, with one dictionary that is trained on the library's own text. */
#ifndef COMPILER_PASSES_EMIT_COMPRESSOR_H
#define COMPILER_PASSES_EMIT_COMPRESSOR_H

#include "compiler/model/run.h"
#include "compiler/support/cache.h"

#include <zstd.h>

typedef struct Compressor {
    Run *run;
    ARRAY(Slice) prose; /* the frames that it may learn from */
    Slice dictionary;   /* empty if they are too few */
    CacheKey key;       /* of the dictionary */
    ZSTD_CDict *loaded;
    ZSTD_CCtx **contexts; /* one for each worker */
} Compressor;

/* Between these two, another thread trains the dictionary. */
void compressor_start(Compressor *compressor);
void compressor_wait(Compressor *compressor);

/* Adds one frame to `out`, and returns its size. For any thread. */
uint32_t compress_frame(const Compressor *compressor, Worker *worker, Buffer *out, Slice text);

void compressor_free(Compressor *compressor);

#endif
