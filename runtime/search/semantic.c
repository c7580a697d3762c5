/* Adds each skill's closeness in meaning to the query and to the leaders. */
#include "runtime/search/format1.h"

#include <math.h>

/* Learned vectors are trusted in full from this many dimensions on. */
#define TRUSTED_DIMENSIONS 128

static void add_scaled(float *restrict sum, const int8_t *restrict part, size_t size, float scale) {
    for (size_t i = 0, end = simd_whole(size); i < end; i++)
        sum[i] += scale * (float)part[i];
}

/* Adds `part` scaled to `length`, and returns that; or 0 if `part` has no direction. */
static float add_direction(float *restrict sum, const float *restrict part, size_t size,
                           float length) {
    float squares[SIMD_LANES] = {0};
    for (size_t run = 0; run < size; run += SIMD_LANES)
        for (size_t lane = 0; lane < SIMD_LANES; lane++)
            squares[lane] += part[run + lane] * part[run + lane];
    float total = 0;
    for (size_t lane = 0; lane < SIMD_LANES; lane++)
        total += squares[lane];
    if (!(total > 1e-20F && total < 1e20F)) /* a damaged scale may be anything */
        return 0;
    float scale = length / sqrtf(total);
    for (size_t i = 0, end = simd_whole(size); i < end; i++)
        sum[i] += scale * part[i];
    return length;
}

static float aim_at_terms(const Searcher *searcher, float *target, float length) {
    const Query *query = searcher->query;
    size_t size = searcher->index.header.learned_dimensions;
    float sum[MAX_DIMENSIONS];
    memset(sum, 0, size * sizeof *sum);
    for (uint32_t i = 0; i < query->best_count; i++) {
        const QueryTerm *term = &query->terms[query->best[i]];
        float scale;
        if (!term->found.vector)
            continue;
        memcpy(&scale, term->found.vector, sizeof scale);
        add_scaled(sum, (const int8_t *)term->found.vector + sizeof scale, size,
                   scale * term->weight);
    }
    return add_direction(target, sum, size, length);
}

static float aim_at_leaders(const Searcher *searcher, float *target, float length) {
    const Index *index = &searcher->index;
    size_t size = index->header.learned_dimensions;
    float sum[MAX_DIMENSIONS];
    memset(sum, 0, size * sizeof *sum);
    for (uint32_t i = 0; i < searcher->leader_count; i++) {
        Leader leader = searcher->leaders[i];
        const uint8_t *first = index->vectors + simd_place(leader.skill, 0, index->dimensions);
        uint32_t groups[MAX_DIMENSIONS / SIMD_GROUP];
        for (size_t j = 0; j < size / SIMD_GROUP; j++) {
            memcpy(&groups[j], first + j * SIMD_GROUP * SIMD_LANES, SIMD_GROUP);
            groups[j] ^= VECTOR_BIAS * 0x01010101U;
        }
        add_scaled(sum, (const int8_t *)groups, size, leader.share);
    }
    return add_direction(target, sum, size, length);
}

static void count_piece(void *cursor, uint32_t piece) {
    (void)piece;
    ++*(uint64_t *)cursor;
}

/* A model has a vector for any gibberish, but must spell that from many small pieces. */
static bool means_something(const Searcher *searcher) {
    const Query *query = searcher->query;
    uint64_t pieces = 0;
    if (query->best_count == 0)
        wordpiece_tokenize(&searcher->index.model, buffer_slice(&query->text), count_piece,
                           &pieces);
    return pieces < 2 * (uint64_t)query->word_count;
}

static float aim_by_model(const Searcher *searcher, float *target) {
    const Index *index = &searcher->index;
    size_t size = index->header.model_dimensions;
    float vector[MAX_DIMENSIONS];
    memset(vector, 0, size * sizeof *vector);
    if (size == 0 || !means_something(searcher) ||
        !wordpiece_embed(&index->model, buffer_slice(&searcher->query->text), vector))
        return 0;
    return add_direction(target + index->header.learned_dimensions, vector, size, MODEL_WEIGHT);
}

/* The model may find a skill that has none of the task's words, and so no other confidence. */
static void vouch_by_model(Searcher *searcher, const float *target) {
    const Index *index = &searcher->index;
    if (!select_best(searcher, 1))
        return;
    Scored best = *searcher->picked;
    float dot = 0;
    for (size_t d = index->header.learned_dimensions; d < index->dimensions; d++)
        dot += target[d] *
               (float)(index->vectors[simd_place(best.skill, d, index->dimensions)] - VECTOR_BIAS);
    float cosine = dot / (MODEL_WEIGHT * VECTOR_UNIT);
    searcher_mark(searcher, best.skill)->confidence = MAX(MIN(cosine, 1) - MODEL_FLOOR, 0);
}

/* What is searched for, in the kernels' terms. */
typedef struct {
    int8_t components[MAX_DIMENSIONS];
    Blend how;
} Aim;

/* Sets the components and the bias. Returns what one unit of a dot product is worth. */
static float round_target(Aim *aim, const float *target, size_t dimensions) {
    float top = 1e-6F;
    for (size_t d = 0; d < dimensions; d++)
        top = MAX(top, fabsf(target[d]));
    float scale = SIMD_QUERY_MAX / top;
    int32_t sum = 0;
    for (size_t i = 0, size = simd_whole(dimensions); i < size; i++) {
        int32_t rounded = (int32_t)(target[i] * scale + 64.5F) - 64;
        aim->components[i] = (int8_t)rounded;
        sum += rounded;
    }
    aim->how.bias = VECTOR_BIAS * sum;
    return 1 / (scale * VECTOR_UNIT);
}

static void score_skills(Searcher *searcher, const Aim *aim, size_t first, size_t count) {
    const Index *index = &searcher->index;
    searcher->kernels->dot(searcher->scratch, index->vectors + first * index->dimensions, count,
                           aim->components, index->dimensions);
    searcher->kernels->blend(searcher->scores + first, searcher->scratch, count, aim->how);
}

/* A model finds skills that the words miss, and format 1.0 keeps its hits, so both read all. */
uint32_t semantic_reach(const Index *index, uint32_t limit) {
    uint64_t reach = (uint64_t)MAX(limit, SHORTLIST) * REACH_PER_HIT;
    bool is_bounded = index->header.model_dimensions == 0 && !index_is_format1(index);
    return is_bounded && reach * SKILLS_PER_REACH < index->skill_count ? (uint32_t)reach : 0;
}

/* Scores the best seeds, what the leaders spread to, and whatever shares a block with those. */
static void score_reached_skills(Searcher *searcher, const Aim *aim) {
    const Index *index = &searcher->index;
    uint8_t *is_wanted = searcher->labels;
    for (uint32_t i = 0; i < searcher->picked_count; i++)
        is_wanted[searcher->picked[i].skill / SIMD_LANES] = 1;
    for (uint32_t i = 0, count; i < searcher->leader_count; i++) {
        const SpreadRecord *row = index_spread(index, searcher->leaders[i].skill, &count);
        for (uint32_t j = 0; j < count; j++)
            if (row[j].skill < index->skill_count &&
                view_reason(searcher, row[j].skill) == SKILLRT_SHOWN)
                is_wanted[row[j].skill / SIMD_LANES] = 1;
    }
    uint8_t *end = is_wanted + index->padded_count / SIMD_LANES;
    for (uint8_t *at = is_wanted; (at = memchr(at, 1, (size_t)(end - at))); *at++ = 0)
        score_skills(searcher, aim, (size_t)(at - is_wanted) * SIMD_LANES, SIMD_LANES);
}

void add_semantic_scores(Searcher *searcher) {
    if (!searcher_runs(searcher, SKILLRT_STAGE_SEMANTIC))
        return;
    const Index *index = &searcher->index;
    float target[MAX_DIMENSIONS];
    memset(target, 0, index->dimensions * sizeof *target);
    float trust = MIN((float)index->header.learned_dimensions / TRUSTED_DIMENSIONS, 1);
    float feedback = index_is_format1(index) ? FORMAT1_FEEDBACK_WEIGHT : FEEDBACK_WEIGHT;
    float by_model = aim_by_model(searcher, target);
    float learned = aim_at_terms(searcher, target, trust * TERM_VECTOR_WEIGHT) +
                    aim_at_leaders(searcher, target, trust * feedback);
    if (by_model + learned == 0)
        return;
    Aim aim;
    float worth = round_target(&aim, target, index->dimensions);
    float floor = by_model > 0 ? MODEL_FLOOR * by_model : LEARNED_FLOOR / sqrtf(trust) * learned;
    aim.how.floor = (int32_t)MIN(floor / worth, 1e9F);
    aim.how.ceiling =
        (int32_t)MIN(2 * (by_model + learned) / worth, 1e9F); /* only damage reaches it */
    aim.how.worth = worth * (float)searcher->unit;
    if (searcher->reach && searcher->picked_count == searcher->reach)
        score_reached_skills(searcher, &aim);
    else /* where the words match few skills, only vectors can find more */
        score_skills(searcher, &aim, 0, index->padded_count);
    if (by_model > 0)
        vouch_by_model(searcher, target);
}
