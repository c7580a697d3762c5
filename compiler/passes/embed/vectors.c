#include "compiler/passes/embed/vectors.h"

#include "compiler/passes/embed/passages.h"
#include "formats/text/encoder_passages.h"

static void find_centroid(float *centroid, PassageList passages, const float *vectors,
                          size_t width) {
    for (size_t passage = 0; passage < passages.count; passage++)
        for (size_t i = 0; i < width; i++)
            centroid[i] += (float)passages.items[passage].weight * vectors[passage * width + i];
    vector_normalise(centroid, width);
}

SkillVectors encode_skill(const Encoder *encoder, Worker *worker, const Skill *skill) {
    Passages passages = choose_passages(&worker->scratch, skill);
    SkillVectors result = {.wanted_count = passages.wanted.count,
                           .excluded_count = passages.excluded.count};
    ARRAY(Slice) texts = {0};
    FOR_EACH (Passage, passage, passages.wanted)
        PUSH(&worker->scratch, texts, passage->text);
    FOR_EACH (Passage, passage, passages.excluded)
        PUSH(&worker->scratch, texts, passage->text);

    size_t width = encoder->header.width, count = 1 + texts.count;
    float *vectors = NEW_ARRAY(&worker->scratch, float, count *width);
    encoder_run(encoder, arena_allocate(&worker->scratch, 1, encoder_scratch_size(encoder)),
                ENCODE_PASSAGE, texts.items, texts.count, vectors + width);
    for (size_t i = 1; i < count; i++)
        encoder_subtract_background(encoder, ENCODE_PASSAGE, vectors + i * width);
    find_centroid(vectors, passages.wanted, vectors + width, width);

    result.steps = NEW_ARRAY(&worker->arena, float, count);
    result.components = NEW_ARRAY(&worker->arena, int8_t, count * width);
    for (size_t i = 0; i < count; i++)
        result.steps[i] =
            vector_round(vectors + i * width, width, INT8_MAX, result.components + i * width);
    return result;
}

typedef struct {
    size_t width;
    float *steps;
    uint8_t *components;
} VectorTable;

static void place_vector(VectorTable table, size_t place, const SkillVectors *skill,
                         size_t vector) {
    table.steps[place] = skill->steps[vector];
    for (size_t i = 0; i < table.width; i++)
        table.components[simd_place(place, i, table.width)] =
            (uint8_t)(skill->components[vector * table.width + i] + PASSAGE_BIAS);
}

Slice link_vectors(Arena *arena, size_t width, const SkillVectors *skills, size_t skill_count) {
    size_t next = simd_padded(skill_count), count = next;
    for (size_t i = 0; i < skill_count; i++)
        count += skills[i].wanted_count + skills[i].excluded_count;
    count = simd_padded(count);
    PassagesLayout at = passages_layout(width, skill_count, count);
    char *bytes = arena_allocate(arena, 1, at.end);
    ((PassagesHeader *)bytes)->vector_count = (uint32_t)count;
    PassageRange *ranges = (PassageRange *)(bytes + at.ranges);
    VectorTable table = {width, (float *)(bytes + at.steps), (uint8_t *)bytes + at.components};
    for (size_t i = 0; i < skill_count; i++) {
        const SkillVectors *skill = &skills[i];
        ranges[i] = (PassageRange){(uint32_t)next, (uint32_t)next + skill->wanted_count};
        place_vector(table, i, skill, 0);
        for (size_t vector = 1; vector <= skill->wanted_count + skill->excluded_count; vector++)
            place_vector(table, next++, skill, vector);
    }
    ranges[skill_count] = (PassageRange){(uint32_t)next, (uint32_t)next};
    return (Slice){bytes, at.end};
}
