/* Gives each skill a vector from a pretrained model, and stores that model for queries. */
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/weights.h"
#include "formats/base/simd.h"
#include "formats/text/wordpiece.h"

_Static_assert(WORDPIECE_MAX_DIMENSIONS + DENSE_MAX_WIDTH <= MAX_DIMENSIONS,
               "any model fits the index");

typedef struct {
    const Indexer *indexer;
    WordpieceModel model;
} Embedding;

static void add_text(const WordpieceModel *model, float *sum, Slice text, float weight) {
    float vector[WORDPIECE_MAX_DIMENSIONS];
    if (wordpiece_embed(model, text, vector))
        for (uint32_t d = 0; d < model->header.dimensions; d++)
            sum[d] += weight * vector[d];
}

static void embed_skill(Worker *worker, void *context, size_t index) {
    (void)worker;
    const Embedding *embedding = context;
    const Indexer *indexer = embedding->indexer;
    const Skill *skill = indexer->library->skills.items[index];
    const File *file = skill_entry_file(skill);
    float *sum = dense_row(indexer->embedded, index);
    add_text(&embedding->model, sum, skill->name, EMBEDDED_NAME_WEIGHT);
    add_text(&embedding->model, sum, skill->description, 1);
    add_text(&embedding->model, sum, slice_from(file->text, file->body), EMBEDDED_BODY_WEIGHT);
}

/* What all skills have in common tells none from another. A few say little about what that is. */
static void subtract_mean(Dense vectors) {
    double sums[WORDPIECE_MAX_DIMENSIONS] = {0};
    for (uint32_t row = 0; row < vectors.rows; row++)
        for (uint32_t d = 0; d < vectors.width; d++)
            sums[d] += dense_row(vectors, row)[d];
    for (uint32_t row = 0; row < vectors.rows; row++)
        for (uint32_t d = 0; d < vectors.width; d++)
            dense_row(vectors, row)[d] -= (float)(sums[d] / (vectors.rows + CENTRING_PRIOR));
}

void embed_skills(Indexer *indexer) {
    Embedding embedding = {.indexer = indexer};
    if (!wordpiece_open(&embedding.model, indexer->artifact->sections[SECTION_MODEL]))
        return;
    indexer->embedded = dense_new(indexer->kept, indexer->skill_count,
                                  (uint32_t)simd_padded(embedding.model.header.dimensions));
    pool_run(indexer->run->pool, indexer->skill_count, embed_skill, &embedding);
    subtract_mean(indexer->embedded);
}
