#include "runtime/search/encoder.h"

#include "formats/text/encoder.h"
#include "formats/text/encoder_passages.h"

#include <stdlib.h>

#define MAX_EXCERPT_SIZE 1024

struct EncoderSearch {
    Encoder encoder;
    const Kernels *kernels;
    void *scratch;

    uint32_t skill_count, vector_count;
    const PassageRange *ranges;
    const float *steps;
    const uint8_t *components;

    char excerpt[MAX_EXCERPT_SIZE]; /* of the last task */
    size_t excerpt_size;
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

/* A request stands at the start of a long task, or at its end, after what was pasted. So the middle
 * is left out: ever more of it, until the rest fits. */
static Slice take_excerpt(const Encoder *encoder, Slice task, char excerpt[MAX_EXCERPT_SIZE]) {
    for (size_t size = MIN(task.size, MAX_EXCERPT_SIZE);; size -= 1 + size / 16) {
        size_t tail = size / 3, head = size - tail;
        memcpy(excerpt, task.data, head);
        memcpy(excerpt + head, task.data + task.size - tail, tail);
        Slice text = {excerpt, size};
        if (encoder_reads_all(encoder, ENCODE_QUERY, text))
            return text;
    }
}

bool encoder_search_run(EncoderSearch *search, Slice task) {
    char excerpt[MAX_EXCERPT_SIZE];
    Slice text = take_excerpt(&search->encoder, task.size ? task : SLICE(""), excerpt);
    if (!slice_equal(text, (Slice){search->excerpt, search->excerpt_size})) {
        memcpy(search->excerpt, text.data, text.size);
        search->excerpt_size = text.size;
        search->has_vector = encode_task(search, text);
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
