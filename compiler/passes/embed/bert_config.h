/* Reads what a sentence-transformers folder says of its model, besides the weights. */
#ifndef COMPILER_PASSES_EMBED_BERT_CONFIG_H
#define COMPILER_PASSES_EMBED_BERT_CONFIG_H

#include "compiler/passes/embed/loader.h"
#include "formats/text/encoder.h"

typedef struct {
    EncoderHeader header;                /* but for its tokens */
    bool lowers_case;                    /* whatever the tokenizer says */
    const char *prefixes[ENCODER_ROLES]; /* both NULL if the folder names none */
    const char *prefixes_path;
} BertConfig;

/* Refuses a model that the encoder would not reproduce. */
bool bert_config_read(Loader *loader, BertConfig *config);

#endif
