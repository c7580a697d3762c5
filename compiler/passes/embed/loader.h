/* What the steps that load a model share: their memory, their JSON, and the first failure. */
#ifndef COMPILER_PASSES_EMBED_LOADER_H
#define COMPILER_PASSES_EMBED_LOADER_H

#include "compiler/passes/embed/model2vec.h"

#include <jansson.h>

#define MAX_MODEL_JSON_SIZE (64U << 20)

typedef struct {
    Arena *arena;      /* for the result */
    Arena scratch;     /* for all else */
    json_t *documents; /* an array that owns all parsed JSON */
    const char *path;  /* of the file being read */
    LoadedModel result;
} Loader;

/* Records why the current file cannot be used, and returns false. */
bool loader_refuse(Loader *loader, const char *format, ...) PRINTF_LIKE(2, 3);

/* A string from the file as a message may show it: short, quoted, and free of control codes. */
const char *loader_quote(Loader *loader, const char *text);

/* The object that `text` holds, which the loader owns; NULL after refusing it. */
json_t *loader_parse_object(Loader *loader, Slice text);

/* Whether `value` is an integer from 0 to `most`. */
bool is_count(const json_t *value, uint64_t most);

#endif
