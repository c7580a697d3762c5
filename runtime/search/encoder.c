#include "runtime/search/encoder.h"

#include "formats/text/encoder.h"
#include "formats/text/encoder_passages.h"

#include <stdlib.h>

struct EncoderSearch {
    Encoder encoder;
    const Kernels *kernels;
    void *scratch;

    uint32_t skill_count, vector_count;
    const PassageRange *ranges;
    const float *steps;
    const uint8_t *components;

    Buffer text; /* of the last task, as far as it is read */
    bool has_vector;
    float task_step;
    int8_t task_components[ENCODER_MAX_WIDTH];
    int32_t task_bias; /* what PASSAGE_BIAS adds to each dot product */
    int32_t dots[];    /* with each centroid */
};

static Slice section_bytes(const Cursor *cursor, Section section) {
    const SectionView *view = &cursor->library->sections[section];
    return (Slice){view->data, view->size};
}

static bool open_passages(EncoderSearch *search, Slice bytes) {
    if (bytes.size < sizeof(PassagesHeader))
        return false;
    size_t width = search->encoder.header.width;
    uint32_t count = search->vector_count = ((const PassagesHeader *)bytes.data)->vector_count;
    PassagesLayout at = passages_layout(width, search->skill_count, count);
    if (at.end > bytes.size || count % SIMD_LANES || count < search->skill_count)
        return false;
    search->ranges = (const PassageRange *)(bytes.data + at.ranges);
    search->steps = (const float *)(bytes.data + at.steps);
    search->components = (const uint8_t *)bytes.data + at.components;
    return true;
}

static bool open_search(Cursor *cursor, EncoderSearch *search) {
    search->kernels = simd_kernels(simd_level());
    search->skill_count = cursor->library->skill_count;
    if (!encoder_open(&search->encoder, section_bytes(cursor, SECTION_ENCODER)))
        return cursor_damaged(cursor, SECTION_ENCODER);
    if (!open_passages(search, section_bytes(cursor, SECTION_PASSAGES)))
        return cursor_damaged(cursor, SECTION_PASSAGES);
    search->scratch = cursor_allocate(cursor, 1, encoder_scratch_size(&search->encoder));
    return search->scratch != NULL;
}

EncoderSearch *encoder_search_new(Cursor *cursor) {
    if (!section_bytes(cursor, SECTION_ENCODER).data)
        return NULL;
    size_t dots_size = simd_padded(cursor->library->skill_count) * sizeof(int32_t);
    EncoderSearch *search = cursor_allocate(cursor, 1, sizeof *search + dots_size);
    if (!search || open_search(cursor, search))
        return search;
    encoder_search_free(search);
    return NULL;
}

void encoder_search_free(EncoderSearch *search) {
    if (!search)
        return;
    buffer_free(&search->text);
    free(search->scratch);
    free(search);
}

static bool encode_task(EncoderSearch *search, Slice text) {
    size_t width = search->encoder.header.width;
    float vector[ENCODER_MAX_WIDTH];
    encoder_run(&search->encoder, search->scratch, ENCODE_QUERY, &text, 1, vector);
    if (!encoder_subtract_background(&search->encoder, ENCODE_QUERY, vector))
        return false;
    search->task_step = vector_round(vector, width, SIMD_QUERY_MAX, search->task_components);
    search->task_bias = 0;
    for (size_t i = 0; i < width; i++)
        search->task_bias += PASSAGE_BIAS * search->task_components[i];
    search->kernels->dot(search->dots, search->components, simd_padded(search->skill_count),
                         search->task_components, width);
    return true;
}

bool encoder_search_run(EncoderSearch *search, Slice task) {
    task = slice_range(task, 0, 4 * (size_t)search->encoder.words.header.max_characters);
    if (search->text.failed || !slice_equal(task, buffer_slice(&search->text))) {
        buffer_add(buffer_clear(&search->text), task);
        search->has_vector = encode_task(search, task);
    }
    return search->has_vector;
}

static float cosine_of(const EncoderSearch *search, size_t vector, int32_t dot) {
    float cosine = (float)(dot - search->task_bias) * search->task_step * search->steps[vector];
    /* Rounding can take it just past 1, and a damaged step anywhere. */
    return fabsf(cosine) < 1.1F ? MAX(-1, MIN(cosine, 1)) : 0;
}

float encoder_centroid(const EncoderSearch *search, uint32_t skill) {
    return search->has_vector ? cosine_of(search, skill, search->dots[skill]) : 0;
}

static float closest_among(const EncoderSearch *search, size_t first, size_t end) {
    if (!search->has_vector || first >= end || end > search->vector_count)
        return 0;
    size_t width = search->encoder.header.width;
    float best = -1;
    int32_t dots[SIMD_LANES];
    for (size_t block = simd_whole(first); block < end; block += SIMD_LANES) {
        search->kernels->dot(dots, search->components + block * width, SIMD_LANES,
                             search->task_components, width);
        for (size_t i = MAX(block, first); i < MIN(block + SIMD_LANES, end); i++)
            best = fmaxf(best, cosine_of(search, i, dots[i - block]));
    }
    return best;
}

float encoder_best_passage(const EncoderSearch *search, uint32_t skill) {
    return closest_among(search, search->ranges[skill].first, search->ranges[skill].excluded);
}

float encoder_best_exclusion(const EncoderSearch *search, uint32_t skill) {
    return closest_among(search, search->ranges[skill].excluded, search->ranges[skill + 1].first);
}
