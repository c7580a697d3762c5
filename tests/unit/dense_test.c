/* The linear algebra behind learned vectors. */
#include "compiler/passes/index/dense.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROWS = 700, /* more than two jobs' worth */
    WIDTH = 32,
    COPIED = 5, /* this column repeats the first */
};

static Dense random_matrix(Arena *arena) {
    Dense matrix = dense_new(arena, ROWS, WIDTH);
    Random random = {3};
    for (size_t i = 0; i < (size_t)ROWS * WIDTH; i++) {
        matrix.values[i] = i % WIDTH == COPIED ? matrix.values[i - COPIED]
                                               : (float)random_below(&random, 1000) / 1000;
    }
    return matrix;
}

static Dense basis_with(Arena *arena, unsigned threads, const char *simd) {
    assert_int_equal(setenv("SKILLRT_SIMD", simd, 1), 0);
    Pool *pool = pool_new(arena, threads);
    Dense matrix = random_matrix(arena);
    dense_orthonormalise(pool, arena, matrix);
    pool_free(pool);
    return matrix;
}

static double column_dot(Dense a, size_t i, Dense b, size_t j) {
    double sum = 0;
    for (size_t row = 0; row < ROWS; row++)
        sum += (double)dense_row(a, row)[i] * dense_row(b, row)[j];
    return sum;
}

static void the_basis_is_orthonormal_and_spans_the_columns(void **state) {
    (void)state;
    Arena arena = {0};
    Dense original = random_matrix(&arena);
    Dense basis = basis_with(&arena, 2, "");
    for (size_t i = 0; i < WIDTH; i++) {
        double explained = 0;
        for (size_t j = 0; j < WIDTH; j++) {
            assert_true(fabs(column_dot(basis, i, basis, j) - (i == j && i != COPIED)) < 1e-3);
            explained += pow(column_dot(original, i, basis, j), 2);
        }
        assert_true(fabs(explained / column_dot(original, i, original, i) - 1) < 1e-3);
    }
    arena_free(&arena);
}

static void threads_and_instructions_change_no_bit(void **state) {
    (void)state;
    Arena arena = {0};
    Dense plain = basis_with(&arena, 1, "scalar");
    size_t size = sizeof(float) * ROWS * WIDTH;
    assert_memory_equal(plain.values, basis_with(&arena, 3, "avx2").values, size);
    assert_memory_equal(plain.values, basis_with(&arena, 2, "").values, size);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_basis_is_orthonormal_and_spans_the_columns),
        cmocka_unit_test(threads_and_instructions_change_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
