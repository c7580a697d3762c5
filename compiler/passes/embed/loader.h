/* What the steps that load a model share: its files, their JSON, memory, and the first failure. */
#ifndef COMPILER_PASSES_EMBED_LOADER_H
#define COMPILER_PASSES_EMBED_LOADER_H

#include "compiler/passes/embed/models.h"

#include <jansson.h>

#define MAX_MODEL_TEXT_SIZE (64U << 20)

typedef struct {
    Arena *arena;           /* for the result */
    const char *folder;     /* or NULL, and... */
    const ModelFile *files; /* ...these stand for it */
    Arena scratch;          /* for all but the result */
    json_t *documents;      /* an array that owns all parsed JSON */
    const char *path;       /* of the file that a refusal names */
    LoadedModel result;
} Loader;

/* Calls `load`, which sets result.bytes or refuses, and releases all else however that ends. */
LoadedModel loader_run(Loader *loader, bool (*load)(Loader *loader));

/* Records why the current file cannot be used, and returns false. */
bool loader_refuse(Loader *loader, const char *format, ...) PRINTF_LIKE(2, 3);

/* A string from the file as a message may show it: short, quoted, and free of control codes. */
const char *loader_quote(Loader *loader, const char *text);

bool loader_has(Loader *loader, const char *name);

/* Reads a file of the folder, and makes it the current one. */
bool loader_read(Loader *loader, const char *name, uint32_t limit, Slice *bytes);

/* The JSON object in a file or a text, which the loader owns; NULL after refusing it. */
json_t *loader_read_object(Loader *loader, const char *name);
json_t *loader_parse_object(Loader *loader, Slice text);

/* The same for a file that holds any JSON. */
json_t *loader_read_json(Loader *loader, const char *name);

/* Whether `value` is an integer from 0 to `most`. */
bool is_count(const json_t *value, uint64_t most);

#endif
