/* Reads vectors and matrices from a safetensors file. */
#ifndef COMPILER_PASSES_EMBED_SAFETENSORS_H
#define COMPILER_PASSES_EMBED_SAFETENSORS_H

#include "compiler/passes/embed/loader.h"

typedef struct {
    const char *path;
    const json_t *header;
    Slice data;
} Safetensors;

/* A vector has one column. */
typedef struct {
    const char *name;
    const struct ElementType *type;
    uint32_t rows, columns;
    const char *data;
} Tensor;

bool safetensors_open(Loader *loader, const char *name, Safetensors *file);
bool safetensors_has(const Safetensors *file, const char *name);

/* Refuses a tensor that is empty, does not have `rank` axes (1 or 2), or is not all in the file. */
bool safetensors_get(Loader *loader, const Safetensors *file, const char *name, size_t rank,
                     Tensor *tensor);

/* Fills `values` with one row. Refuses a value that is not a number or is too large for a float. */
bool tensor_read_row(Loader *loader, const Tensor *tensor, uint32_t row, double *values);

#endif
