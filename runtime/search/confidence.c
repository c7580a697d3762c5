/*
 * How likely each candidate is to be right. Three small logistic models answer three questions:
 *
 *   fit    Does the library have a skill for this task at all?
 *   lead   If so, is it the first candidate, and not a look-alike?
 *   need   Does a part of the task, which better hits leave open, need that part's best skill?
 *
 * The first candidate gets fit times lead. The others share what is left of fit, by their evidence.
 * tests/bench/fit_confidence.py fits the models to the signs that are recorded here.
 */
#include "formats/base/logarithm.h"
#include "runtime/search/confidence_weights.h"

#include <math.h>

/* With this lead, a fit of one half is the default line. No first candidate gets less, so that
 * look-alikes alone never silence a bundle; and while a fit is unlikely, none gets more. */
#define PLAIN_LEAD (2 * (float)SKILLRT_DEFAULT_CONFIDENCE)

#define SHARPNESS 6.0F     /* of the odds between two candidates, by their evidence */
#define RUNNERS_UP 0.8F    /* the chance that a candidate is right if the first is not */
#define FAINT_IMPACT 16    /* below it, a skill barely has a word */
#define LARGE_LIBRARY 5000 /* no larger one was fitted on */
#define MAX_RISE 0.97F     /* of the way to the first candidate's score */

static float log_plus_1(float x) {
    return natural_log(1 + MAX(x, 0));
}

static float chance(const Searcher *searcher, Question question, const float signs[SIGN_COUNT]) {
    const float *weights = searcher->meaning_weight > 0 ? BY_ENCODER[question] : BY_WORDS[question];
    float sum = 0;
    for (size_t i = 0; i < SIGN_COUNT; i++)
        sum += weights[i] * signs[i];
    return 1 / (1 + natural_exp(-sum));
}

/* Format 1.0 does not say, but a word of the description has about this impact there. */
static bool is_claimed(const Index *index, uint8_t impact) {
    return index_is_format1(index) ? impact > IMPACT_UNIT / 2 : impact & IMPACT_CLAIMED;
}

/* The signs that the candidate gives alone. */
static void read_signs(Searcher *searcher, uint32_t c) {
    const Query *query = searcher->query;
    Candidate *candidate = &searcher->candidates[c];
    float held = 0, claimed = 0, named = 0, jargon = query->jargon;
    for (uint32_t t = 0; t < query->best_count; t++) {
        const QueryTerm *term = &query->terms[query->best[t]];
        uint8_t impact = searcher->impacts[t][c];
        float rarity = term->rarity * MIN(term->count, 1);
        held += rarity * (float)impact / IMPACT_UNIT;
        jargon += term->is_jargon && impact < FAINT_IMPACT ? 1 : 0;
        named += term->is_jargon && impact >= FAINT_IMPACT ? rarity : 0;
        claimed += is_claimed(&searcher->index, impact) ? rarity : 0;
    }
    Cursor *cursor = searcher->cursor;
    size_t length = string_at(cursor, skill_at(cursor, candidate->skill)->description).size;
    float cover = held / (query->rarity + 0.1F);
    float *signs = candidate->signs;
    signs[SIGN_ONE] = 1;
    signs[SIGN_EVIDENCE] = log_plus_1(candidate->evidence);
    signs[SIGN_CLAIMED] = log_plus_1(claimed);
    signs[SIGN_TASK_COVER] = cover * cover;
    signs[SIGN_NAME_COVER] = candidate->name_cover;
    signs[SIGN_JARGON_COVER] = named / (query->rarity + 0.1F);
    signs[SIGN_JARGON_MISSED] = log_plus_1(jargon);
    signs[SIGN_DESCRIPTION_SIZE] = log_plus_1((float)length / 100);
    signs[SIGN_LIBRARY_SIZE] = log_plus_1((float)MIN(searcher->index.skill_count, LARGE_LIBRARY));
}

/* Each candidate's odds against the first, and their sum. Its own copies are no rivals. */
static float find_odds(const Searcher *searcher, uint32_t first, float odds[CANDIDATES]) {
    float best = searcher->candidates[first].evidence, total = 0;
    uint32_t family = skill_original(searcher->cursor, searcher->candidates[first].skill);
    float sharpness = SHARPNESS / sqrtf(MAX(best, 0.1F));
    for (uint32_t c = 0; c < searcher->candidate_count; c++) {
        float behind = best - searcher->candidates[c].evidence;
        bool is_rival = skill_original(searcher->cursor, searcher->candidates[c].skill) != family;
        total += odds[c] = !is_rival ? 0 : natural_exp(-sharpness * behind);
    }
    return total;
}

static void judge_first(Searcher *searcher, uint32_t first) {
    Candidate *candidates = searcher->candidates;
    float odds[CANDIDATES];
    float rivals = find_odds(searcher, first, odds);
    float *signs = candidates[first].signs;
    read_signs(searcher, first);
    signs[SIGN_MARGIN] = -natural_log(rivals + 0.02F);
    float fit = chance(searcher, QUESTION_FIT, signs);
    float lead = fit < 0.5F ? PLAIN_LEAD : MAX(chance(searcher, QUESTION_LEAD, signs), PLAIN_LEAD);
    for (uint32_t c = 0; c < searcher->candidate_count; c++)
        candidates[c].confidence =
            fit *
            (c == first ? lead : MIN(RUNNERS_UP * (1 - lead) * odds[c] / (rivals + 1e-9F), lead));
}

/* What each candidate has from one part of the task. Its other evidence goes with its words. */
static void weigh_part(const Searcher *searcher, uint32_t part, float evidence[CANDIDATES]) {
    const Query *query = searcher->query;
    memset(evidence, 0, CANDIDATES * sizeof *evidence);
    for (uint32_t t = 0; t < query->best_count; t++)
        if (query->terms[query->best[t]].parts >> part & 1)
            add_evidence(evidence, searcher->impacts[t], query->terms[query->best[t]].worth);
    for (uint32_t c = 0; c < searcher->candidate_count; c++)
        evidence[c] *= searcher->candidates[c].evidence / (searcher->candidates[c].words + 0.01F);
}

/* The best for a part is often not quite the right one, so those near it rise too. */
static void promise_part(Searcher *searcher, const float evidence[CANDIDATES], uint32_t best) {
    float promise = MIN(MAX(NEED_RISE * (searcher->candidates[best].need - NEED_FLOOR), 0), 1);
    for (uint32_t c = 0; c < searcher->candidate_count; c++) {
        float nearness = (evidence[c] / evidence[best] - NEED_NEAR) / (1 - NEED_NEAR);
        searcher->candidates[c].promise = MAX(searcher->candidates[c].promise, nearness * promise);
    }
}

/* `served` has a bit for each candidate that is the best of a part so far; returns it anew. */
static uint64_t judge_part(Searcher *searcher, uint32_t part, uint64_t served) {
    float evidence[CANDIDATES], covered = 0, second = 0;
    uint32_t best = 0;
    weigh_part(searcher, part, evidence);
    for (uint32_t c = 0; c < searcher->candidate_count; c++) {
        covered = served >> c & 1 ? MAX(covered, evidence[c]) : covered;
        second = c ? MAX(second, MIN(evidence[c], evidence[best])) : 0;
        best = evidence[c] > evidence[best] ? c : best;
    }
    if (!(covered < NEED_LEAD * evidence[best]))
        return served;
    Candidate *candidate = &searcher->candidates[best];
    read_signs(searcher, best);
    candidate->signs[SIGN_MARGIN] = 1 - second / evidence[best];
    candidate->signs[SIGN_PART] = log_plus_1(evidence[best]);
    candidate->signs[SIGN_OPEN] = 1 - covered / evidence[best];
    float crowding = MIN(USUAL_PARTS / (float)searcher->query->part_count, 1);
    candidate->need = crowding * crowding * chance(searcher, QUESTION_NEED, candidate->signs);
    promise_part(searcher, evidence, best);
    return served | UINT64_C(1) << best;
}

/* A skill for another need of the task goes ahead of the first one's look-alikes. */
static void lift_need(Searcher *searcher, const Candidate *first, Candidate *candidate) {
    int32_t *score = &searcher->scores[candidate->skill];
    float rise = MAX_RISE * candidate->promise;
    if (!index_is_format1(&searcher->index))
        *score += (int32_t)(rise * (float)(searcher->scores[first->skill] - *score));
    if (first->confidence >= SKILLRT_DEFAULT_CONFIDENCE)
        candidate->confidence = MAX(candidate->confidence, candidate->need);
    if (candidate->confidence >= NEED_CONFIDENCE && candidate->need >= NEED_CONFIDENCE)
        searcher_mark(searcher, candidate->skill)->flags |= MARK_NEEDED;
}

static Scored standing(const Searcher *searcher, uint32_t c, bool as_seed) {
    const Candidate *candidate = &searcher->candidates[c];
    return (Scored){as_seed ? candidate->seed : searcher->scores[candidate->skill],
                    candidate->skill};
}

static uint32_t best_by_score(const Searcher *searcher, bool as_seed) {
    uint32_t best = 0;
    for (uint32_t c = 1; c < searcher->candidate_count; c++)
        if (scored_before(standing(searcher, c, as_seed), standing(searcher, best, as_seed)))
            best = c;
    return best;
}

static uint32_t best_by_evidence(const Searcher *searcher) {
    uint32_t best = 0;
    for (uint32_t c = 1; c < searcher->candidate_count; c++)
        if (searcher->candidates[c].evidence > searcher->candidates[best].evidence)
            best = c;
    return best;
}

/* Learned vectors and edges find a hit's companions, but are poor judges of which is the best. */
static uint32_t choose_first(Searcher *searcher) {
    uint32_t top = best_by_score(searcher, false);
    uint32_t first = best_by_score(searcher, true);
    if (searcher_mark(searcher, searcher->candidates[first].skill)->flags & MARK_SEEDED)
        return best_by_evidence(searcher); /* a seed says nothing of how well the others fit */
    if (index_is_format1(&searcher->index) || searcher->index.header.model_dimensions)
        return top;
    if (first != top)
        searcher->scores[searcher->candidates[first].skill] =
            searcher->scores[searcher->candidates[top].skill] + 1;
    return first;
}

void judge_candidates(Searcher *searcher) {
    if (searcher->candidate_count == 0)
        return;
    uint32_t first = searcher->first = choose_first(searcher);
    judge_first(searcher, first);
    uint64_t served = UINT64_C(1) << first;
    for (uint32_t part = 0; searcher->query->part_count > 1 && part < searcher->query->part_count;
         part++)
        served = judge_part(searcher, part, served);
    for (uint32_t c = 0; c < searcher->candidate_count; c++) {
        Candidate *candidate = &searcher->candidates[c];
        if (candidate->need > 0 || candidate->promise > 0)
            lift_need(searcher, &searcher->candidates[first], candidate);
        Mark *mark = searcher_mark(searcher, candidate->skill);
        mark->confidence = MAX(mark->confidence, candidate->confidence);
    }
}
