/* Turns a model's folder, as the Hugging Face hub gives it, into the bytes of a section. */
#ifndef COMPILER_PASSES_EMBED_MODELS_H
#define COMPILER_PASSES_EMBED_MODELS_H

#include "compiler/support/arena.h"
#include "runtime/host/exit_status.h"

/* Stands for a file of the folder. A list of them ends with a NULL name. */
typedef struct {
    const char *name;
    Slice bytes;
} ModelFile;

/* Lives in the arena, and borrows nothing from the files. */
typedef struct {
    Slice bytes;       /* empty after a failure */
    ExitStatus status; /* EXIT_BAD_INPUT for a malformed or unsupported model */
    const char *error; /* "PATH: cause", or NULL */
} LoadedModel;

/* A static model in the layout of model2vec or of sentence-transformers, for wordpiece_open. */
LoadedModel model2vec_load(Arena *arena, const char *folder);
LoadedModel model2vec_parse(Arena *arena, const ModelFile *files);

/* A BERT in the layout of sentence-transformers, for encoder_open. */
LoadedModel bert_load(Arena *arena, const char *folder);
LoadedModel bert_parse(Arena *arena, const ModelFile *files);

#endif
