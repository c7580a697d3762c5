/* Turns a Model2Vec model into the bytes that formats/text/wordpiece.h reads. */
#ifndef COMPILER_PASSES_EMBED_MODEL2VEC_H
#define COMPILER_PASSES_EMBED_MODEL2VEC_H

#include "compiler/support/arena.h"
#include "runtime/host/exit_status.h"

typedef struct {
    const char *path; /* for messages */
    Slice bytes;
} ModelFile;

typedef struct {
    ModelFile config, tokenizer, tensors;
} ModelFiles;

/* Lives in the arena, and borrows nothing from the files. */
typedef struct {
    Slice bytes;       /* for wordpiece_open; empty after a failure */
    ExitStatus status; /* EXIT_BAD_INPUT for a malformed or unsupported model */
    const char *error; /* "PATH: cause", or NULL */
} LoadedModel;

/* Takes a folder in the layout of either model2vec or sentence-transformers. */
LoadedModel model2vec_load(Arena *arena, const char *folder);
LoadedModel model2vec_parse(Arena *arena, const ModelFiles *files);

#endif
