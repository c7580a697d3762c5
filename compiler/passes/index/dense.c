/* Everything here is a weighted sum of rows, in which no lane's result depends on another's. */
#include "compiler/passes/index/dense.h"

#include <math.h>

enum {
    JOB_ROWS = 256,
    ROWS_AHEAD = 6, /* are fetched early: a large library's lie outside the cache */
};

/* `out` must not be a row of the matrix. */
typedef void RowSum(float *restrict out, Dense matrix, const Cell *cells, size_t count);

__attribute__((always_inline)) static inline void sum_rows(float *restrict out, Dense matrix,
                                                           const Cell *cells, size_t count) {
    memset(out, 0, matrix.width * sizeof *out);
    for (size_t i = 0; i < count; i++) {
        const float *restrict row = dense_row(matrix, cells[i].index);
        const float *ahead = dense_row(matrix, cells[MIN(i + ROWS_AHEAD, count - 1)].index);
        float weight = cells[i].weight;
        for (size_t step = 0; step < matrix.width; step += DENSE_STEP) {
            __builtin_prefetch(ahead + step);
            for (size_t lane = 0; lane < DENSE_STEP; lane++)
                out[step + lane] += weight * row[step + lane];
        }
    }
}

static void sum_rows_plain(float *restrict out, Dense matrix, const Cell *cells, size_t count) {
    sum_rows(out, matrix, cells, count);
}

#if defined(__x86_64__)
__attribute__((target("avx2"))) static void sum_rows_avx2(float *restrict out, Dense matrix,
                                                          const Cell *cells, size_t count) {
    sum_rows(out, matrix, cells, count);
}

__attribute__((target("avx512f"))) static void sum_rows_avx512(float *restrict out, Dense matrix,
                                                               const Cell *cells, size_t count) {
    sum_rows(out, matrix, cells, count);
}
#endif

static RowSum *choose_row_sum(void) {
    switch (simd_level()) {
#if defined(__x86_64__)
    case SIMD_AVX512: return sum_rows_avx512;
    case SIMD_AVX2: return sum_rows_avx2;
#endif
    default: return sum_rows_plain;
    }
}

Dense dense_new(Arena *arena, uint32_t rows, uint32_t width) {
    char *bytes = arena_allocate(arena, (size_t)rows * width + DENSE_STEP, sizeof(float));
    size_t to_cache_line = -(uintptr_t)bytes % (DENSE_STEP * sizeof(float));
    return (Dense){(float *)(void *)(bytes + to_cache_line), rows, width};
}

typedef struct {
    RowSum *sum;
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

static void multiply_sparse(Worker *worker, void *context, size_t job) {
    (void)worker;
    const Product *product = context;
    const size_t *starts = product->left->starts;
    Range rows = job_rows(product->out, job);
    for (size_t row = rows.first; row < rows.first + rows.count; row++)
        product->sum(dense_row(product->out, row), product->right,
                     product->left->cells + starts[row], starts[row + 1] - starts[row]);
}

void dense_multiply(Pool *pool, Dense out, const Sparse *left, Dense right) {
    Product product = {choose_row_sum(), out, right, left};
    pool_run(pool, job_count(out), multiply_sparse, &product);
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
        product->sum(dense_row(product->out, job * matrix.width + column), matrix, cells,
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
        product->sum(row, product->right, cells, product->out.width);
    }
}

static double *gram_matrix(Pool *pool, Arena *arena, Dense matrix) {
    size_t jobs = job_count(matrix);
    size_t area = (size_t)matrix.width * matrix.width;
    Dense shares = dense_new(arena, (uint32_t)jobs * matrix.width, matrix.width);
    Product product = {choose_row_sum(), shares, matrix, NULL};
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
    Product product = {choose_row_sum(), matrix, invert(arena, gram, matrix.width), NULL};
    pool_run(pool, job_count(matrix), multiply_in_place, &product);
}
