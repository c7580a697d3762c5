/* Turns a Hugging Face tokenizer.json, and a vector for each token, into a WordpieceModel. */
#ifndef COMPILER_PASSES_EMBED_TOKENIZER_H
#define COMPILER_PASSES_EMBED_TOKENIZER_H

#include "compiler/passes/embed/safetensors.h"
#include "formats/text/wordpiece.h"

typedef struct {
    Slice spelling;
    bool spells_words; /* false for an added token that the WordPiece vocabulary lacks */
} TokenEntry;

typedef struct {
    const char *path;
    WordpieceHeader header; /* the caller sets max_tokens and max_characters */
    TokenEntry *tokens;     /* by id */

    /* What tokenizer_write leaves. The caller gives each piece its row and scale. */
    Piece *pieces;
    double *peaks; /* by row: the value that INT8_MAX stands for */
} TokenTable;

/* Refuses all but BERT's tokenizer, since other tokens would give other vectors. */
bool tokenizer_read(Loader *loader, const char *name, TokenTable *table);

/* Makes the loader's result: `before` zeroed bytes, and then the model with these rows as int8. */
bool tokenizer_write(Loader *loader, TokenTable *table, const Tensor *rows, size_t before);

#endif
