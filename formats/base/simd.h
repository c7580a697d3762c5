/* The inner loops of a search, once for each instruction set. All give the same integers. */
#ifndef FORMATS_BASE_SIMD_H
#define FORMATS_BASE_SIMD_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
    SIMD_SCALAR,
    SIMD_NEON,
    SIMD_AVX2,
    SIMD_AVX512,
    SIMD_LEVELS,
} SimdLevel;

enum {
    SIMD_LANES = 16, /* arrays indexed by skill are padded to a multiple of this */
    CACHE_LINE = 64,
    SIMD_GROUP = 4,      /* vectors have a multiple of this many dimensions */
    SIMD_QUERY_MAX = 63, /* a query's components lie within ± this, so no 16-bit sum saturates */
};

typedef struct {
    const uint8_t *impacts;
    int32_t weight; /* below 2^15 */
} Row;

/* How dot products become score. All but `worth` is in their units. */
typedef struct {
    int32_t bias;    /* is taken off each */
    int32_t floor;   /* at or below this, a skill with no seed gains nothing; one with, at 0 */
    int32_t ceiling; /* none gains more */
    float worth;
} Blend;

/* Each `count` is a multiple of SIMD_LANES. No pointer needs more than its type's alignment. */
typedef struct {
    /* scores[i] = the sum of each row's weight * impacts[i]. */
    void (*sum_rows)(int32_t *scores, size_t count, const Row *rows, size_t row_count);
    /* The dot product of `query` with each of `count` vectors, laid out as simd_place says. */
    void (*dot)(int32_t *out, const uint8_t *vectors, size_t count, const int8_t *query,
                size_t dimensions);
    /* scores[i] += what dots[i] is worth. The arrays do not overlap. */
    void (*blend)(int32_t *scores, const int32_t *dots, size_t count, Blend how);
    /* 0, or a bar that at least `limit` scores are above, and seldom many more. */
    int32_t (*guess_bar)(const int32_t *scores, size_t count, uint32_t limit);
    /* Lists the places of the scores above `bar`, in order, and returns how many. The list needs
     * room for `count`. */
    size_t (*find_above)(uint32_t *places, const int32_t *scores, size_t count, int32_t bar);
} Kernels;

/* The best level of this processor, but no higher than the environment variable SKILLRT_SIMD
 * ("scalar" or "avx2") allows. */
SimdLevel simd_level(void);

/* NULL if this processor lacks the level. */
const Kernels *simd_kernels(SimdLevel level);

static inline size_t simd_padded(size_t count) {
    return (count + SIMD_LANES - 1) / SIMD_LANES * SIMD_LANES;
}

/* Tells the compiler that a count is padded, so that it vectorises a loop with no remainder. */
static inline size_t simd_whole(size_t count) {
    return count & -(size_t)SIMD_LANES;
}

/* Vectors are interleaved in blocks of SIMD_LANES, so that a dot product needs no sum across lanes.
 */
static inline size_t simd_place(size_t vector, size_t dimension, size_t dimensions) {
    size_t lane = vector % SIMD_LANES;
    size_t within = dimension % SIMD_GROUP;
    return (vector - lane) * dimensions + (dimension - within) * SIMD_LANES + lane * SIMD_GROUP +
           within;
}

#endif
