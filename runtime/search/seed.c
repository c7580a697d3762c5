/* Seeds: BM25F over all skills, a closer look at the best, then the host's own matches. */
#include "runtime/artifact/lookup.h"
#include "runtime/search/searcher.h"

#include <float.h>

/* All terms' weights add up to this, so a sum of impacts is within a quarter of MAX_SEED_SCORE. */
#define TOTAL_WEIGHT (MAX_SEED_SCORE / 4.0F / (IMPACT_UNIT + 1))

static void add_postings(Searcher *searcher, const IndexTerm *term, int32_t weight) {
    int32_t *seeds = searcher->seeds;
    if (term->is_dense) {
        searcher->kernels->add_row(seeds, term->postings, searcher->index.padded_count, weight);
        return;
    }
    const Posting *postings = (const Posting *)term->postings;
    size_t skill_count = searcher->index.skill_count;
    size_t at = 0; /* counted from 1 */
    for (size_t i = 0, count = term->size / sizeof *postings; i < count; i++) {
        Posting posting = postings[i];
        at = posting_skill(at, posting);
        if (at - 1 >= skill_count)
            break;
        seeds[at - 1] += weight * posting.impact;
    }
}

/* Returns the score that a term of weight 1 adds at full impact. */
static float score_terms(Searcher *searcher) {
    const Query *query = searcher->query;
    float total = 0;
    for (uint32_t i = 0; i < query->best_count; i++)
        total += query->terms[query->best[i]].weight;
    for (uint32_t i = 0; i < query->best_count; i++) {
        const QueryTerm *term = &query->terms[query->best[i]];
        int32_t weight = (int32_t)(term->weight / total * TOTAL_WEIGHT);
        add_postings(searcher, &term->found, MAX(weight, 1));
    }
    return TOTAL_WEIGHT / total * IMPACT_UNIT;
}

typedef struct {
    const uint32_t *words;
    uint32_t count;
} Filter;

static Filter filter_of(const Index *index, uint32_t skill) {
    static const uint32_t nothing = 0;
    const ProfileRecord *profile = &index->profiles[skill];
    Filter filter;
    filter.words = index_run(index, SECTION_PHRASES, sizeof nothing, profile[0].phrases,
                             profile[1].phrases, &filter.count);
    return filter.count ? filter : (Filter){&nothing, 1};
}

/* A phrase is worth less the more of the candidates have it. */
static void score_phrases(const Searcher *searcher, const Scored *candidates, uint32_t count,
                          float *sums) {
    _Static_assert(CANDIDATES <= 64, "holders has a bit for each");
    Filter filters[CANDIDATES];
    for (uint32_t i = 0; i < count; i++)
        filters[i] = filter_of(&searcher->index, candidates[i].skill);
    const Query *query = searcher->query;
    for (const Phrase *p = query->phrases; p < query->phrases + query->phrase_count; p++) {
        uint64_t holders = 0;
        uint32_t held = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t word = filters[i].words[hash_reduce(p->hash, filters[i].count)];
            bool holds = (word & p->bits) == p->bits;
            holders |= (uint64_t)holds << i;
            held += holds;
        }
        float rarity = (float)(CANDIDATES - held) / (float)(CANDIDATES + 4 * held);
        for (; holders; holders &= holders - 1)
            sums[__builtin_ctzll(holders)] += rarity;
    }
}

/* How much of the skill's name the query holds, from 0 to 1. */
static float name_cover(const Searcher *searcher, uint32_t skill) {
    const ProfileRecord *profile = &searcher->index.profiles[skill];
    unsigned covered = 0;
    for (size_t i = 0; i < NAME_TERMS && profile->name_shares[i]; i++)
        if (query_weight(searcher->query, profile->name_tags[i]) > 0)
            covered += profile->name_shares[i];
    return (float)MIN(covered, NAME_UNIT) / NAME_UNIT;
}

/* Returns the best score, or 0. */
static int32_t seed_from_text(Searcher *searcher, Scored *candidates, uint32_t *count) {
    float per_weight = score_terms(searcher);
    *count = select_best(searcher, searcher->seeds, candidates, CANDIDATES);
    float phrases[CANDIDATES] = {0};
    score_phrases(searcher, candidates, *count, phrases);
    float top = *count ? (float)candidates[0].score : 0;
    int32_t best = 0;
    for (uint32_t i = 0; i < *count; i++) {
        float cover = name_cover(searcher, candidates[i].skill);
        float bonus = MIN(PHRASE_WEIGHT * phrases[i] * per_weight, 2 * top) +
                      NAME_COVER_WEIGHT * cover * cover * top;
        candidates[i].score = searcher->seeds[candidates[i].skill] += (int32_t)bonus;
        best = MAX(best, candidates[i].score);
    }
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
        searcher->seeds[i] = (int32_t)MIN(searcher->seeds[i] * (half / best / top), half);
    for (size_t i = 0; i < query->seed_count; i++) {
        uint32_t skill = lookup_skill(searcher->cursor, slice_of(query->seeds[i].skill));
        if (skill == NONE)
            return;
        int32_t score = searcher->seeds[skill] + (int32_t)(query->seeds[i].weight / top * half);
        searcher->seeds[skill] = MIN(score, MAX_SEED_SCORE);
        searcher_mark(searcher, skill)->flags |= query->seeds[i].weight > 0 ? MARK_SEEDED : 0;
    }
}

/* A leader's say falls off with the sixth power of its score, so a clear winner speaks alone. */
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

void seed_scores(Searcher *searcher, const skillrt_query *query) {
    memset(searcher->seeds, 0, searcher->index.padded_count * sizeof *searcher->seeds);
    Scored candidates[CANDIDATES];
    uint32_t count = 0;
    int32_t best = 0;
    if (searcher_runs(searcher, SKILLRT_STAGE_LEXICAL) && searcher->query->best_count)
        best = seed_from_text(searcher, candidates, &count);
    if (query->seed_count) {
        seed_from_host(searcher, query, best);
        count = select_best(searcher, searcher->seeds, candidates, LEADERS);
    }
    choose_leaders(searcher, candidates, count);
}
