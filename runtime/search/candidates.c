/*
 * A closer look at the best matches. A candidate's evidence is the sum of what speaks for it: the
 * task's words, the pairs of them that it has too, how much of its name the task holds, its
 * author's cues, and what the encoder makes of it. Evidence is not scaled to the best match, so it
 * also tells how good that is.
 */
#include "runtime/search/format1.h"

/* `skills` are the candidates in rising order, and then NONE. Each is labelled with its place in
 * `row`. */
static void read_postings(const Searcher *searcher, const IndexTerm *term, const uint32_t *skills,
                          uint8_t row[1 + CANDIDATES]) {
    const uint8_t *labels = searcher->labels;
    PostingBlock block = {0};
    while (*skills != NONE && index_next_block(&searcher->index, term, &block)) {
        size_t at = block.before, count = *skills < block.last ? block.count : 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            row[labels[(at += block.steps[i]) - 1]] = (uint8_t)block.impacts[i];
        while (*skills < block.last)
            skills++;
    }
}

/* Fills `impacts` with a second pass over the postings. */
static void find_impacts(Searcher *searcher) {
    const Query *query = searcher->query;
    uint32_t count = searcher->candidate_count, skills[CANDIDATES], rising[CANDIDATES + 1];
    for (uint32_t c = 0; c < CANDIDATES; c++)
        skills[c] = c < count ? searcher->candidates[c].skill : NONE;
    rising[count] = NONE;
    for (uint32_t c = 0; c < count; c++) {
        uint32_t place = 0;
        for (uint32_t other = 0; other < CANDIDATES; other++)
            place += skills[other] < skills[c];
        rising[place] = skills[c];
        searcher->labels[skills[c]] = (uint8_t)(c + 1);
    }
    for (uint32_t t = 0; t < query->best_count; t++) {
        const IndexTerm *term = &query->terms[query->best[t]].found;
        uint8_t row[1 + CANDIDATES] = {0}; /* the first takes all other skills' */
        for (uint32_t c = 0; term->is_dense && c < count; c++)
            row[c + 1] = term->postings[skills[c]];
        if (!term->is_dense)
            read_postings(searcher, term, rising, row);
        memcpy(searcher->impacts[t], row + 1, CANDIDATES);
    }
    for (uint32_t c = 0; c < count; c++)
        searcher->labels[skills[c]] = 0;
}

static void weigh_words(Searcher *searcher) {
    const Query *query = searcher->query;
    float sums[CANDIDATES] = {0};
    for (uint32_t t = 0; t < query->best_count; t++)
        add_evidence(sums, searcher->impacts[t], query->terms[query->best[t]].worth);
    for (uint32_t c = 0; c < searcher->candidate_count; c++)
        searcher->candidates[c].words = sums[c];
}

/* A phrase is worth less the more of the candidates have it. */
static void weigh_phrases(Searcher *searcher) {
    _Static_assert(CANDIDATES <= 64, "holders has a bit for each");
    static const uint32_t nothing = 0;
    const uint32_t *filters[CANDIDATES];
    uint32_t sizes[CANDIDATES], count = searcher->candidate_count;
    for (uint32_t c = 0; c < count; c++) {
        const ProfileRecord *profile = &searcher->index.profiles[searcher->candidates[c].skill];
        filters[c] = index_run(&searcher->index, SECTION_PHRASES, sizeof nothing,
                               profile[0].phrases, profile[1].phrases, &sizes[c]);
        filters[c] = sizes[c] ? filters[c] : &nothing;
    }
    const Query *query = searcher->query;
    for (const Phrase *p = query->phrases; p < query->phrases + query->phrase_count; p++) {
        uint64_t holders = 0;
        uint32_t held = 0;
        for (uint32_t c = 0; c < count; c++) {
            bool holds = filter_holds(filters[c], sizes[c], *p);
            holders |= (uint64_t)holds << c;
            held += holds;
        }
        float rarity = (float)(CANDIDATES - held) / (float)(CANDIDATES + 4 * held);
        for (; holders; holders &= holders - 1)
            searcher->candidates[__builtin_ctzll(holders)].phrases += rarity;
    }
}

static float name_cover(const Searcher *searcher, uint32_t skill) {
    const ProfileRecord *profile = &searcher->index.profiles[skill];
    unsigned covered = 0;
    for (size_t i = 0; i < NAME_TERMS && profile->name_shares[i]; i++)
        if (query_weight(searcher->query, profile->name_tags[i]) > 0)
            covered += profile->name_shares[i];
    return (float)MIN(covered, NAME_UNIT) / NAME_UNIT;
}

/* A prompt is like the task as far as each holds the other's words. */
static void weigh_cues(const Searcher *searcher, Candidate *candidate) {
    uint32_t size;
    const uint16_t *cues = index_cues(&searcher->index, candidate->skill, &size);
    for (uint32_t at = 0; at < size;) {
        uint32_t kind = cues[at] / CUE_LIMIT, count = cues[at] % CUE_LIMIT, held = 0;
        float weight = 0;
        for (uint32_t i = at + 1; i < MIN(at + 1 + count, size); i++) {
            float each = query_weight(searcher->query, cues[i] & TAG_MASK);
            weight += each;
            held += each > 0;
        }
        at += 1 + count;
        float likeness =
            held ? MIN(weight / searcher->query->weight, 1) * (float)held / (float)count : 0;
        if (kind == CUE_AGAINST)
            candidate->against += weight;
        else if (kind == CUE_EXAMPLE)
            candidate->example = MAX(candidate->example, likeness);
        else if (kind == CUE_COUNTEREXAMPLE)
            candidate->counterexample = MAX(candidate->counterexample, likeness);
    }
}

/* Of an example and a counterexample, only the one that is more like the task counts. */
static float total_evidence(const Query *query, const Candidate *c) {
    float evidence = c->words + PHRASE_WEIGHT * c->phrases + NAME_COVER_WEIGHT * c->name_cover -
                     AGAINST_WEIGHT * c->against + c->meaning;
    float veto = MAX(c->counterexample - VETO_FROM, 0) / (VETO_FULL - VETO_FROM);
    if (c->counterexample > c->example)
        evidence *= MAX(1 - veto * veto, 0);
    else
        evidence += EXAMPLE_WEIGHT * query->weight * c->example * c->example;
    return MAX(evidence, 0);
}

static void take_candidates(Searcher *searcher) {
    select_best(searcher, MAX(searcher->reach, CANDIDATES));
    searcher->candidate_count = MIN(searcher->picked_count, CANDIDATES);
    for (uint32_t c = 0; c < searcher->candidate_count; c++)
        searcher->candidates[c] = (Candidate){.skill = searcher->picked[c].skill};
}

static void weigh_text(Searcher *searcher) {
    find_impacts(searcher);
    weigh_words(searcher);
    weigh_phrases(searcher);
    for (uint32_t c = 0; c < searcher->candidate_count; c++) {
        Candidate *candidate = &searcher->candidates[c];
        candidate->name_cover = name_cover(searcher, candidate->skill);
        weigh_cues(searcher, candidate);
    }
}

static float weigh_meaning(const Searcher *searcher, uint32_t skill) {
    float centroid = encoder_centroid(searcher->encoder, skill);
    float passage = encoder_best_passage(searcher->encoder, skill);
    float exclusion = encoder_best_exclusion(searcher->encoder, skill);
    float closeness = centroid + PASSAGE_SHARE * (passage - centroid) -
                      EXCLUSION_WEIGHT * MAX(exclusion - passage, 0);
    return searcher->meaning_weight * MAX(closeness - MEANING_FLOOR, 0);
}

void weigh_candidates(Searcher *searcher, float per_weight) {
    take_candidates(searcher);
    if (searcher_runs(searcher, SKILLRT_STAGE_LEXICAL))
        weigh_text(searcher);
    else
        memset(searcher->impacts, 0, sizeof searcher->impacts);
    float top = (float)searcher->scores[searcher->candidates[0].skill];
    for (uint32_t c = 0; c < searcher->candidate_count; c++) {
        Candidate *candidate = &searcher->candidates[c];
        if (searcher->meaning_weight > 0)
            candidate->meaning = weigh_meaning(searcher, candidate->skill);
        candidate->evidence = total_evidence(searcher->query, candidate);
        int32_t *seed = &searcher->scores[candidate->skill];
        *seed = index_is_format1(&searcher->index)
                    ? *seed + format1_bonus(candidate, per_weight, top)
                    : (int32_t)MIN(candidate->evidence * per_weight, MAX_SEED_SCORE);
    }
}
