/* Reads a Hugging Face tokenizer.json, if it describes BERT's tokenizer. */
#ifndef COMPILER_PASSES_EMBED_TOKENIZER_H
#define COMPILER_PASSES_EMBED_TOKENIZER_H

#include "compiler/passes/embed/loader.h"
#include "formats/text/wordpiece.h"

typedef struct {
    Slice spelling;
    bool spells_words; /* false for an added token that the WordPiece vocabulary lacks */
} TokenEntry;

/* Sets the header's flags, piece_count, unknown, max_word, prefix and literals; `tokens` are by id.
 */
bool tokenizer_read(Loader *loader, Slice text, WordpieceHeader *header, TokenEntry **tokens);

#endif
