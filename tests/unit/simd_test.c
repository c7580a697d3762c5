/* Every instruction set that this processor has gives exactly what the definitions say. */
#include "formats/base/simd.h"
#include "tests/support/testing.h"

#include <stdlib.h>

enum {
    COUNT = 5 * SIMD_LANES,
    MAX_DIMENSIONS = 132,
    MAX_ROWS = 5,
    ROUNDS = 200
};

/* Half of the values are an end of the range, where a sum would saturate. */
static int32_t random_between(Random *random, int32_t low, int32_t high) {
    if (random_below(random, 2))
        return random_below(random, 2) ? low : high;
    return low + (int32_t)random_below(random, (uint32_t)(high - low + 1));
}

static void check_sum_rows(const Kernels *kernels, Random *random) {
    int32_t scores[COUNT];
    int32_t expected[COUNT] = {0};
    uint8_t impacts[MAX_ROWS][COUNT];
    Row rows[MAX_ROWS];
    size_t row_count = (size_t)random_between(random, 0, MAX_ROWS);
    for (size_t r = 0; r < row_count; r++) {
        rows[r] = (Row){impacts[r], random_between(random, 0, INT16_MAX)};
        for (size_t i = 0; i < COUNT; i++) {
            impacts[r][i] = (uint8_t)random_between(random, 0, UINT8_MAX);
            expected[i] += rows[r].weight * impacts[r][i];
        }
    }
    memset(scores, 1, sizeof scores);
    kernels->sum_rows(scores, COUNT, rows, row_count);
    assert_memory_equal(scores, expected, sizeof scores);
}

static void check_dot(const Kernels *kernels, Random *random) {
    size_t dimensions = SIMD_GROUP * (size_t)random_between(random, 1, MAX_DIMENSIONS / SIMD_GROUP);
    uint8_t vectors[COUNT * MAX_DIMENSIONS];
    int8_t query[MAX_DIMENSIONS];
    int32_t actual[COUNT];
    int32_t expected[COUNT] = {0};
    for (size_t d = 0; d < dimensions; d++) {
        query[d] = (int8_t)random_between(random, -SIMD_QUERY_MAX, SIMD_QUERY_MAX);
        for (size_t i = 0; i < COUNT; i++) {
            int32_t component = random_between(random, 0, UINT8_MAX);
            vectors[simd_place(i, d, dimensions)] = (uint8_t)component;
            expected[i] += component * query[d];
        }
    }
    kernels->dot(actual, vectors, COUNT, query, dimensions);
    assert_memory_equal(actual, expected, sizeof actual);
}

static void check_find_above(const Kernels *kernels, Random *random) {
    int32_t scores[COUNT];
    int32_t bar = random_between(random, -1000, 1000);
    uint32_t actual[COUNT];
    uint32_t expected[COUNT];
    uint32_t one_in = 1 + random_below(random, COUNT);
    size_t count = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        bool is_above = random_below(random, one_in) == 0;
        scores[i] =
            is_above ? random_between(random, bar + 1, 2000) : random_between(random, -2000, bar);
        if (is_above)
            expected[count++] = i;
    }
    assert_int_equal(kernels->find_above(actual, scores, COUNT, bar), count);
    assert_memory_equal(actual, expected, count * sizeof *actual);
}

static void check_blend(const Kernels *kernels, Random *random) {
    Blend how = {.bias = 100, .floor = 300, .ceiling = 700, .worth = 1.37F};
    int32_t dots[COUNT];
    int32_t actual[COUNT];
    int32_t expected[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        expected[i] = actual[i] = random_between(random, 0, 5000);
        int32_t gain = random_between(random, -1000, 1000);
        dots[i] = gain + how.bias;
        if (gain > (actual[i] ? 0 : how.floor))
            expected[i] += (int32_t)((float)(gain < how.ceiling ? gain : how.ceiling) * how.worth);
    }
    kernels->blend(actual, dots, COUNT, how);
    assert_memory_equal(actual, expected, sizeof actual);
}

static void check_guess_bar(const Kernels *kernels, Random *random) {
    int32_t scores[COUNT];
    uint32_t limit = (uint32_t)random_between(random, 1, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        scores[i] = random_between(random, 2, 1000);
    int32_t bar = kernels->guess_bar(scores, COUNT, limit);
    uint32_t above = 0;
    for (size_t i = 0; i < COUNT; i++)
        above += scores[i] > bar;
    assert_true(above >= limit);
    assert_true(bar > 0);
    assert_int_equal(bar, simd_kernels(SIMD_SCALAR)->guess_bar(scores, COUNT, limit));
}

static void kernels_match_their_definitions(void **state) {
    (void)state;
    for (SimdLevel level = SIMD_SCALAR; level < SIMD_LEVELS; level++) {
        const Kernels *kernels = simd_kernels(level);
        Random random = {7};
        print_message("level %d: %s\n", level, kernels ? "checked" : "not on this processor");
        for (int round = 0; kernels && round < ROUNDS; round++) {
            check_sum_rows(kernels, &random);
            check_dot(kernels, &random);
            check_blend(kernels, &random);
            check_guess_bar(kernels, &random);
            check_find_above(kernels, &random);
        }
    }
}

static void the_environment_caps_the_level(void **state) {
    (void)state;
    assert_int_equal(setenv("SKILLRT_SIMD", "scalar", 1), 0);
    assert_int_equal(simd_level(), SIMD_SCALAR);
    assert_int_equal(setenv("SKILLRT_SIMD", "avx2", 1), 0);
    assert_true(simd_level() <= SIMD_AVX2);
    assert_non_null(simd_kernels(simd_level()));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_match_their_definitions),
        cmocka_unit_test(the_environment_caps_the_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
