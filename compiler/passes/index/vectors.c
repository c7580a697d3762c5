/*
 * Learns a vector for each skill and common term by randomised SVD, and stores skills' vectors.
 *
 * Power iteration from a random start finds a basis for the leading left singular vectors. A
 * skill's vector is its row of that basis, and a term's is the sum of its skills'. The last step of
 * an SVD would only rotate the basis, which changes no cosine, so it is left out.
 */
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/weights.h"
#include "formats/base/hash.h"
#include "formats/base/simd.h"

#include <math.h>

static void fill_with_random_signs(Dense matrix) {
    uint64_t bits = 0;
    for (uint64_t i = 0; i < (uint64_t)matrix.rows * matrix.width; i++, bits >>= 1) {
        if (i % 64 == 0)
            bits = hash_bytes(&i, sizeof i);
        matrix.values[i] = (float)(bits & 1) * 2 - 1;
    }
}

/* To the nearest, for a value within ±127. */
static uint8_t round_biased(float value) {
    return (uint8_t)(value + (VECTOR_BIAS + 0.5F));
}

/* Fills the term's vector if it has room for one, or takes that away if it would be zero. */
static void find_term_vector(Worker *worker, void *context, size_t column) {
    (void)worker;
    const Indexer *indexer = context;
    uint8_t *packed = indexer->term_vectors[column];
    if (!packed)
        return;
    const size_t *starts = indexer->by_term.starts + column;
    float vector[MAX_RANK], top = 0;
    dense_sum_rows(vector, indexer->learned, indexer->by_term.cells + starts[0],
                   starts[1] - starts[0]);
    for (size_t d = 0; d < indexer->learned.width; d++)
        top = MAX(top, fabsf(vector[d]));
    if (top < 1e-6F) {
        indexer->term_vectors[column] = NULL;
        return;
    }
    float scale = top / INT8_MAX;
    memcpy(packed, &scale, sizeof scale);
    for (size_t d = 0; d < indexer->learned.width; d++)
        packed[sizeof scale + d] = round_biased(vector[d] / scale) ^ VECTOR_BIAS;
}

static void find_term_vectors(Indexer *indexer) {
    const Sparse *terms = &indexer->by_term;
    size_t floor =
        MIN(MAX(indexer->skill_count / VECTOR_SHARE, LEAST_VECTOR_FLOOR), MOST_VECTOR_FLOOR);
    indexer->term_vectors = NEW_ARRAY(indexer->kept, uint8_t *, terms->count);
    for (uint32_t i = 0; i < terms->count; i++)
        if (terms->starts[i + 1] - terms->starts[i] >= floor)
            indexer->term_vectors[i] =
                arena_allocate_raw(indexer->kept, sizeof(float) + indexer->learned.width);
    pool_run(indexer->run->pool, terms->count, find_term_vector, indexer);
}

void learn_vectors(Indexer *indexer) {
    uint32_t rank = MIN(indexer->skill_count / SKILLS_PER_DIMENSION, MAX_RANK);
    rank -= rank % DENSE_STEP;
    if (rank == 0) /* so few skills show no pattern that their own words do not */
        return;
    Pool *pool = indexer->run->pool;
    Dense skills = dense_new(indexer->passing, indexer->skill_count, rank);
    fill_with_random_signs(skills);
    for (int round = 0; round < POWER_ITERATIONS; round++) {
        dense_multiply_twice(pool, &indexer->by_term, skills);
        dense_orthonormalise(pool, indexer->passing, skills);
    }
    indexer->learned = skills;
    if (indexer->embedded.width == 0) /* else the model speaks for a query */
        find_term_vectors(indexer);
}

static void write_half(uint8_t *out, size_t dimensions, size_t first, Dense vectors) {
    for (size_t skill = 0; skill < vectors.rows; skill++) {
        const float *vector = dense_row(vectors, skill);
        float squares = 0;
        for (size_t d = 0; d < vectors.width; d++)
            squares += vector[d] * vector[d];
        float scale = squares > 1e-12F ? VECTOR_UNIT / sqrtf(squares) : 0;
        for (size_t d = 0; d < vectors.width; d++)
            out[simd_place(skill, first + d, dimensions)] = round_biased(vector[d] * scale);
    }
}

void write_vectors(Indexer *indexer) {
    size_t dimensions = indexer->learned.width + indexer->embedded.width;
    size_t size = simd_padded(indexer->skill_count) * dimensions;
    uint8_t *out = memset(indexer_section(indexer, SECTION_VECTORS, size, 1), VECTOR_BIAS, size);
    write_half(out, dimensions, 0, indexer->learned);
    write_half(out, dimensions, indexer->learned.width, indexer->embedded);
}
