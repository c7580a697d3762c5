/* Encodes each skill alone, and then links the vectors into the section "passages". */
#ifndef COMPILER_PASSES_EMBED_VECTORS_H
#define COMPILER_PASSES_EMBED_VECTORS_H

#include "compiler/model/library.h"
#include "compiler/support/pool.h"
#include "formats/text/encoder.h"

/* The centroid, then what the skill is for, then what it is not for. */
typedef struct {
    uint32_t wanted_count, excluded_count;
    float *steps;       /* by vector */
    int8_t *components; /* one vector after another */
} SkillVectors;

/* Depends on nothing but the encoder and the skill. The result lives in the worker's arena. */
SkillVectors encode_skill(const Encoder *encoder, Worker *worker, const Skill *skill);

Slice link_vectors(Arena *arena, size_t width, const SkillVectors *skills, size_t skill_count);

#endif
