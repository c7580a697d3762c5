/* Everything here is a weighted sum of rows, in which no lane's result depends on another's. */
#include "compiler/passes/index/dense.h"

#include <math.h>

enum {
    JOB_ROWS = 256,
    STRIP = 2 * DENSE_STEP, /* columns that are worked on at once */
    ROWS_AHEAD = 12,        /* are fetched early: a large library's lie outside the cache */
};

#define KERNEL __attribute__((always_inline)) static inline void

KERNEL add_step(float *restrict out, const float *restrict row, float weight) {
    for (size_t lane = 0; lane < DENSE_STEP; lane++)
        out[lane] += weight * row[lane];
}

KERNEL add_strip(float *out, const float *row, float weight) {
    add_step(out, row, weight);
    add_step(out + DENSE_STEP, row + DENSE_STEP, weight);
}

KERNEL sum_rows(float *out, Dense matrix, const Cell *cells, size_t count) {
    memset(out, 0, matrix.width * sizeof *out);
    for (size_t i = 0; i < count; i++) {
        Cell cell = cells[i];
        for (size_t step = 0; step < matrix.width; step += DENSE_STEP)
            add_step(out + step, dense_row(matrix, cell.index) + step, cell.weight);
    }
}

/* Each row of sparse × in is used as soon as it is known, so that matrix is never stored. */
KERNEL there_and_back(float *out, const float *in, const Sparse *sparse) {
    const Cell *all = sparse->cells + sparse->starts[sparse->count];
    for (uint32_t row = 0; row < sparse->count; row++) {
        const Cell *first = sparse->cells + sparse->starts[row];
        const Cell *end = sparse->cells + sparse->starts[row + 1];
        float sum[STRIP] = {0};
        for (const Cell *cell = first; cell < end; cell++) {
            size_t ahead = (size_t)cell[MIN(all - cell - 1, ROWS_AHEAD)].index * STRIP;
            __builtin_prefetch(in + ahead);
            __builtin_prefetch(out + ahead);
            add_strip(sum, in + (size_t)cell->index * STRIP, cell->weight);
        }
        for (const Cell *cell = first; cell < end; cell++)
            add_strip(out + (size_t)cell->index * STRIP, sum, cell->weight);
    }
}

typedef struct {
    void (*sum)(float *out, Dense matrix, const Cell *cells, size_t count);
    void (*there_and_back)(float *out, const float *in, const Sparse *sparse);
} Loops;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_LOOPS(name, attributes)                                                             \
    attributes static void sum_##name(float *out, Dense matrix, const Cell *cells, size_t count) { \
        sum_rows(out, matrix, cells, count);                                                       \
    }                                                                                              \
    attributes static void back_##name(float *out, const float *in, const Sparse *sparse) {        \
        there_and_back(out, in, sparse);                                                           \
    }                                                                                              \
    static const Loops name = {sum_##name, back_##name}
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_LOOPS(plain, );
#if defined(__x86_64__)
DEFINE_LOOPS(avx2, __attribute__((target("avx2"))));
DEFINE_LOOPS(avx512, __attribute__((target("avx512f"))));
#endif

static Loops choose_loops(void) {
    switch (simd_level()) {
#if defined(__x86_64__)
    case SIMD_AVX512: return avx512;
    case SIMD_AVX2: return avx2;
#endif
    default: return plain;
    }
}

void dense_sum_rows(float *out, Dense matrix, const Cell *cells, size_t count) {
    choose_loops().sum(out, matrix, cells, count);
}

Dense dense_new(Arena *arena, uint32_t rows, uint32_t width) {
    char *bytes = arena_allocate(arena, (size_t)rows * width + DENSE_STEP, sizeof(float));
    size_t to_cache_line = -(uintptr_t)bytes % (DENSE_STEP * sizeof(float));
    return (Dense){(float *)(void *)(bytes + to_cache_line), rows, width};
}

typedef struct {
    Loops loops;
    Dense out, right;
    const Sparse *left;
} Product;

static size_t job_count(Dense matrix) {
    return (matrix.rows + (size_t)JOB_ROWS - 1) / JOB_ROWS;
}

static Range job_rows(Dense matrix, size_t job) {
    uint32_t first = (uint32_t)job * JOB_ROWS;
    return (Range){first, MIN(matrix.rows - first, JOB_ROWS)};
}

/* A copy of one strip of columns is small enough for the cache, where the whole matrix is not. */
static void multiply_strip(Worker *worker, void *context, size_t job) {
    const Product *product = context;
    Dense matrix = product->out;
    Dense in = dense_new(&worker->scratch, matrix.rows, STRIP);
    Dense out = dense_new(&worker->scratch, matrix.rows, STRIP);
    size_t first = job * STRIP, size = MIN(matrix.width - first, STRIP) * sizeof(float);
    for (size_t row = 0; row < matrix.rows; row++)
        memcpy(dense_row(in, row), dense_row(matrix, row) + first, size);
    product->loops.there_and_back(out.values, in.values, product->left);
    for (size_t row = 0; row < matrix.rows; row++)
        memcpy(dense_row(matrix, row) + first, dense_row(out, row), size);
}

void dense_multiply_twice(Pool *pool, const Sparse *sparse, Dense matrix) {
    Product product = {choose_loops(), matrix, .left = sparse};
    pool_run(pool, (matrix.width + STRIP - 1) / STRIP, multiply_strip, &product);
}

/* One job's share of rightᵀ × right, into its own square of `out`. */
static void multiply_transposed(Worker *worker, void *context, size_t job) {
    (void)worker;
    const Product *product = context;
    Dense matrix = product->right;
    Range rows = job_rows(matrix, job);
    Cell cells[JOB_ROWS];
    for (size_t column = 0; column < matrix.width; column++) {
        for (uint32_t i = 0; i < rows.count; i++)
            cells[i] = (Cell){rows.first + i, dense_row(matrix, rows.first + i)[column]};
        product->loops.sum(dense_row(product->out, job * matrix.width + column), matrix, cells,
                           rows.count);
    }
}

/* out = out × right */
static void multiply_in_place(Worker *worker, void *context, size_t job) {
    (void)worker;
    const Product *product = context;
    Range rows = job_rows(product->out, job);
    Cell cells[DENSE_MAX_WIDTH];
    for (size_t i = 0; i < rows.count; i++) {
        float *row = dense_row(product->out, rows.first + i);
        for (uint32_t column = 0; column < product->out.width; column++)
            cells[column] = (Cell){column, row[column]};
        product->loops.sum(row, product->right, cells, product->out.width);
    }
}

static double *gram_matrix(Pool *pool, Arena *arena, Dense matrix) {
    size_t jobs = job_count(matrix);
    size_t area = (size_t)matrix.width * matrix.width;
    Dense shares = dense_new(arena, (uint32_t)jobs * matrix.width, matrix.width);
    Product product = {choose_loops(), shares, matrix, NULL};
    pool_run(pool, jobs, multiply_transposed, &product);
    double *gram = NEW_ARRAY(arena, double, area);
    for (size_t job = 0; job < jobs; job++)
        for (size_t i = 0; i < area; i++)
            gram[i] += shares.values[job * area + i];
    return gram;
}

/* Cholesky's lower factor, in place, with the reciprocal of each diagonal entry in its stead. */
static void factorise(double *gram, size_t width) {
    for (size_t i = 0; i < width; i++) {
        double *row = gram + i * width;
        for (size_t j = 0; j <= i; j++) {
            double rest = row[j];
            for (size_t k = 0; k < j; k++)
                rest -= row[k] * gram[j * width + k];
            if (j < i)
                row[j] = rest * gram[j * width + j];
            else /* below this share, what is left of a column is rounding error */
                row[j] = rest > 1e-5 * row[j] ? 1 / sqrt(rest) : 0;
        }
    }
}

/* The transpose of the factor's inverse. */
static Dense invert(Arena *arena, const double *factor, uint32_t width) {
    Dense inverse = dense_new(arena, width, width);
    for (size_t i = 0; i < width; i++) {
        float *row = dense_row(inverse, i);
        for (size_t j = i; j < width; j++) {
            double rest = i == j;
            for (size_t k = i; k < j; k++)
                rest -= factor[j * width + k] * row[k];
            row[j] = (float)(rest * factor[j * width + j]);
        }
    }
    return inverse;
}

void dense_orthonormalise(Pool *pool, Arena *arena, Dense matrix) {
    double *gram = gram_matrix(pool, arena, matrix);
    factorise(gram, matrix.width);
    Product product = {choose_loops(), matrix, invert(arena, gram, matrix.width), NULL};
    pool_run(pool, job_count(matrix), multiply_in_place, &product);
}
