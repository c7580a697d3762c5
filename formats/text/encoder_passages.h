/*
 * The section "passages": what the sentence encoder made of each skill. docs/format-model.md is the
 * specification. It is not guarded by hashes; damage can change a ranking and nothing more.
 */
#ifndef FORMATS_TEXT_ENCODER_PASSAGES_H
#define FORMATS_TEXT_ENCODER_PASSAGES_H

#include "formats/base/simd.h"
#include "formats/base/slice.h"

#include <math.h>

/* Followed by a PassageRange for each skill and one more, a float for each vector, which is its
 * step, and the vectors' bytes at simd_place. */
typedef struct {
    uint32_t vector_count; /* each skill's centroid, padding, the passages, and padding */
} PassagesHeader;

/* The vectors from `first` on say what a skill is for; those from `excluded` to the next skill's
 * `first`, what it is not for. */
typedef struct {
    uint32_t first, excluded;
} PassageRange;

/* A component is its byte, less this, times the step. Each vector has length 1 or 0. */
#define PASSAGE_BIAS 128

/* Where each part of the section begins. */
typedef struct {
    uint64_t ranges, steps, components, end;
} PassagesLayout;

static inline PassagesLayout passages_layout(uint64_t width, uint64_t skills, uint64_t vectors) {
    PassagesLayout at = {.ranges = sizeof(PassagesHeader)};
    at.steps = at.ranges + (skills + 1) * sizeof(PassageRange);
    at.components = at.steps + vectors * sizeof(float);
    at.end = at.components + vectors * width;
    return at;
}

/* Rounds a finite vector to integers within ±`most`, and returns the step between them. */
static inline float vector_round(const float *vector, size_t width, int most, int8_t *components) {
    float peak = 1e-12F;
    for (size_t i = 0; i < width; i++)
        peak = MAX(peak, fabsf(vector[i]));
    float step = peak / (float)most;
    for (size_t i = 0; i < width; i++)
        components[i] = (int8_t)(vector[i] / step + copysignf(0.5F, vector[i]));
    return step;
}

#endif
