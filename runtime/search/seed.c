/* Seeds: BM25F over all skills, a closer look at the best, and then the host's own matches. */
#include "runtime/artifact/lookup.h"
#include "runtime/search/searcher.h"

#include <float.h>

/* All terms' weights add up to this, so a sum of impacts is within a quarter of MAX_SEED_SCORE. */
#define TOTAL_WEIGHT (MAX_SEED_SCORE / 4.0F / (IMPACT_UNIT + 1))

static void add_postings(Searcher *searcher, const IndexTerm *term, int16_t weight) {
    int32_t *scores = searcher->scores;
    for (PostingBlock block = {0}; index_next_block(&searcher->index, term, &block);) {
        int32_t gains[POSTING_BLOCK];
        for (size_t i = 0; i < POSTING_BLOCK; i++)
            gains[i] = weight * block.impacts[i];
        size_t at = block.before;
#pragma GCC unroll 8
        for (size_t i = 0; i < block.count; i++)
            scores[(at += block.steps[i]) - 1] += gains[i];
    }
}

/* Dense rows go first and together, so that the scores are written once. */
static void score_words(Searcher *searcher, uint32_t count, float total) {
    const Query *query = searcher->query;
    int16_t weights[QUERY_TERMS];
    Row rows[QUERY_TERMS];
    size_t row_count = 0;
    for (uint32_t t = 0; t < count; t++) {
        const QueryTerm *term = &query->terms[query->best[t]];
        weights[t] = (int16_t)MAX(term->weight / total * TOTAL_WEIGHT, 1);
        if (term->found.is_dense)
            rows[row_count++] = (Row){term->found.postings, weights[t]};
    }
    searcher->kernels->sum_rows(searcher->scores, searcher->index.padded_count, rows, row_count);
    for (uint32_t t = 0; t < count; t++)
        if (!query->terms[query->best[t]].found.is_dense)
            add_postings(searcher, &query->terms[query->best[t]].found, weights[t]);
}

/* The more the words have found, the less the encoder counts: it wins on plain speech, and loses
 * where the task has the library's own terms. */
static void add_meanings(Searcher *searcher, float per_weight) {
    int32_t best = select_best(searcher, 1) ? searcher->picked->score : 0;
    searcher->meaning_weight = MEANING_WEIGHT / (1 + (float)best / per_weight);
    for (uint32_t i = 0; i < searcher->index.skill_count; i++) {
        float closeness = encoder_centroid(searcher->encoder, i) - MEANING_FLOOR;
        searcher->scores[i] += (int32_t)(MAX(closeness, 0) * searcher->meaning_weight * per_weight);
    }
}

/* Returns the best score, or 0. */
static int32_t seed_from_text(Searcher *searcher) {
    const Query *query = searcher->query;
    bool has_words = searcher_runs(searcher, SKILLRT_STAGE_LEXICAL) && query->best_count;
    searcher->meaning_weight = 0;
    bool has_meaning = searcher->encoder && query->word_count &&
                       searcher_runs(searcher, SKILLRT_STAGE_ENCODER) &&
                       encoder_search_run(searcher->encoder, buffer_slice(&query->text));
    /* However slight the words, there must be room for the rest of a candidate's evidence. */
    float total = query->weight + (index_is_format1(&searcher->index) ? 0 : NAME_COVER_WEIGHT) +
                  (has_meaning ? MEANING_WEIGHT : 0);
    score_words(searcher, has_words ? query->best_count : 0, total);
    if (!has_words && !has_meaning)
        return 0;
    if (has_meaning)
        add_meanings(searcher, TOTAL_WEIGHT / total * IMPACT_UNIT);
    weigh_candidates(searcher, TOTAL_WEIGHT / total * IMPACT_UNIT);
    int32_t best = 0;
    for (uint32_t c = 0; c < searcher->candidate_count; c++)
        best = MAX(best, searcher->scores[searcher->candidates[c].skill]);
    return best;
}

/* `best` is the text's best score, which counts as a weight of 1. */
static void seed_from_host(Searcher *searcher, const skillrt_query *query, int32_t best) {
    double top = best ? 1 : DBL_MIN;
    for (size_t i = 0; i < query->seed_count; i++) {
        const skillrt_seed *seed = query->seeds ? &query->seeds[i] : NULL;
        if (!seed || !seed->skill || !(seed->weight >= 0 && seed->weight <= DBL_MAX)) {
            cursor_fail(searcher->cursor, SKILLRT_INVALID,
                        "seed %zu needs a skill, and a finite weight of 0 or more", i + 1);
            return;
        }
        top = MAX(top, seed->weight);
    }
    const double half = MAX_SEED_SCORE / 2.0;
    for (size_t i = 0; best && i < searcher->index.skill_count; i++)
        searcher->scores[i] = (int32_t)MIN(searcher->scores[i] * (half / best / top), half);
    for (size_t i = 0; i < query->seed_count; i++) {
        uint32_t skill = lookup_skill(searcher->cursor, slice_of(query->seeds[i].skill));
        if (skill == NONE)
            return;
        int32_t score = searcher->scores[skill] + (int32_t)(query->seeds[i].weight / top * half);
        searcher->scores[skill] = MIN(score, MAX_SEED_SCORE);
        searcher_mark(searcher, skill)->flags |= query->seeds[i].weight > 0 ? MARK_SEEDED : 0;
    }
}

/* A leader's share grows with the sixth power of its score, so a clear winner has nearly all. */
static void choose_leaders(Searcher *searcher, Scored *candidates, uint32_t count) {
    searcher->leader_count = MIN(count, LEADERS);
    searcher->unit = MAX_SEED_SCORE;
    float total = 0;
    for (uint32_t i = 0; i < searcher->leader_count; i++) {
        uint32_t best = i;
        for (uint32_t j = i + 1; j < count; j++)
            best = scored_before(candidates[j], candidates[best]) ? j : best;
        Scored leader = candidates[best];
        candidates[best] = candidates[i];
        if (i == 0)
            searcher->unit = leader.score;
        float ratio = (float)leader.score / (float)searcher->unit;
        float cube = ratio * ratio * ratio;
        searcher->leaders[i] = (Leader){leader.skill, cube * cube};
        total += cube * cube;
    }
    for (uint32_t i = 0; i < searcher->leader_count; i++)
        searcher->leaders[i].share /= total;
}

/* Leaves the best seeds in `picked`, as far as the searcher's reach. */
void seed_scores(Searcher *searcher, const skillrt_query *query) {
    searcher->candidate_count = searcher->picked_count = 0;
    int32_t best = seed_from_text(searcher);
    if (query->seed_count)
        seed_from_host(searcher, query, best);
    Scored leaders[CANDIDATES];
    uint32_t count = 0;
    for (uint32_t c = 0; c < searcher->candidate_count; c++) {
        Candidate *candidate = &searcher->candidates[c];
        candidate->seed = searcher->scores[candidate->skill];
        leaders[count] = (Scored){candidate->seed, candidate->skill};
        count += candidate->seed > 0;
    }
    if (query->seed_count) {
        select_best(searcher, MAX(searcher->reach, LEADERS));
        count = MIN(searcher->picked_count, LEADERS);
        memcpy(leaders, searcher->picked, count * sizeof *leaders);
    }
    choose_leaders(searcher, leaders, count);
}
