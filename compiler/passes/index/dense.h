/* Products with tall, dense matrices of floats. Every instruction set gives the same bits. */
#ifndef COMPILER_PASSES_INDEX_DENSE_H
#define COMPILER_PASSES_INDEX_DENSE_H

#include "compiler/support/pool.h"
#include "formats/artifact/layout.h"
#include "formats/base/simd.h"

typedef struct {
    uint32_t index;
    float weight;
} Cell;

/* A sparse matrix, by rows. */
typedef struct {
    uint32_t count;
    size_t *starts; /* count + 1 */
    Cell *cells;
} Sparse;

enum {
    DENSE_STEP = SIMD_LANES,
    DENSE_MAX_WIDTH = 256,
};

typedef struct {
    float *values; /* by rows */
    uint32_t rows;
    uint32_t width; /* a multiple of DENSE_STEP */
} Dense;

Dense dense_new(Arena *arena, uint32_t rows, uint32_t width);

static inline float *dense_row(Dense matrix, size_t row) {
    return matrix.values + row * matrix.width;
}

/* `out` becomes the weighted sum of some rows, and must not be one of the matrix. */
void dense_sum_rows(float *out, Dense matrix, const Cell *cells, size_t count);

/* matrix = sparseᵀ × sparse × matrix */
void dense_multiply_twice(Pool *pool, const Sparse *sparse, Dense matrix);

/* Makes the columns orthonormal. One that depends on those before it becomes zero. */
void dense_orthonormalise(Pool *pool, Arena *arena, Dense matrix);

#endif
