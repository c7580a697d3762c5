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

#define SHARPNESS 6.0F      /* of the odds between two candidates, by their evidence */
#define RUNNERS_UP 0.8F     /* the chance that a candidate is right if the first is not */
#define FAINT_IMPACT 25     /* below it, a skill barely has a word */
#define MAX_RISE 0.97F      /* of the way to the first candidate's score */

static float log_plus_1(float x) {
    return natural_log(1 + MAX(x, 0));
}

static float chance(const Searcher *searcher, Question question, const float signs[SIGN_COUNT]) {
    const float *weights = searcher->has_meaning ? BY_ENCODER[question] : BY_WORDS[question];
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
    float held = 0, claimed = 0, incidental = 0, jargon = query->jargon;
    for (uint32_t t = 0; t < query->best_count; t++) {
        const QueryTerm *term = &query->terms[query->best[t]];
        uint8_t impact = searcher->impacts[t][c];
        float rarity = term->rarity * MIN(term->count, 1);
        held += rarity * (float)impact / IMPACT_UNIT;
        jargon += term->is_jargon && impact < FAINT_IMPACT ? 1 : 0;
        if (is_claimed(&searcher->index, impact))
            claimed += rarity;
        else
            incidental += term->worth * (float)impact / IMPACT_UNIT;
    }
    Cursor *cursor = searcher->cursor;
    size_t length = string_at(cursor, skill_at(cursor, candidate->skill)->description).size;
    float cover = held / (query->rarity + 0.1F);
    float *signs = candidate->signs;
    signs[SIGN_ONE] = 1;
    signs[SIGN_EVIDENCE] = log_plus_1(candidate->evidence - candidate->meaning);
    signs[SIGN_CLAIMED] = log_plus_1(claimed);
    signs[SIGN_CLAIM_COVER] = claimed / (3 + (float)length / 10);
    signs[SIGN_INCIDENTAL] = log_plus_1(incidental);
    signs[SIGN_TASK_COVER] = cover * cover;
    signs[SIGN_NAME_COVER] = candidate->name_cover;
    signs[SIGN_JARGON] = log_plus_1(jargon);
}

/* Each other candidate's odds against the first, and their sum. */
static float find_odds(const Searcher *searcher, uint32_t first, float odds[CANDIDATES]) {
    float best = searcher->candidates[first].evidence, total = 0;
    float sharpness = SHARPNESS / sqrtf(MAX(best, 0.1F));
    for (uint32_t c = 0; c < searcher->candidate_count; c++) {
        float behind = best - searcher->candidates[c].evidence;
        total += odds[c] = c == first ? 0 : natural_exp(-sharpness * behind);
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
            fit * (c == first ? lead : MIN(RUNNERS_UP * (1 - lead) * odds[c] / rivals, lead));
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
    candidate->need = chance(searcher, QUESTION_NEED, candidate->signs);
    return served | UINT64_C(1) << best;
}

/* A skill for another need of the task goes ahead of the first one's look-alikes. */
static void lift_need(Searcher *searcher, const Candidate *first, Candidate *candidate) {
    int32_t *score = &searcher->scores[candidate->skill];
    float rise = MAX_RISE * (1 - natural_exp(-NEED_RISE * candidate->need));
    if (!index_is_format1(&searcher->index))
        *score += (int32_t)(rise * (float)(searcher->scores[first->skill] - *score));
    if (first->confidence >= SKILLRT_DEFAULT_CONFIDENCE)
        candidate->confidence = MAX(candidate->confidence, candidate->need);
    if (candidate->confidence >= NEED_CONFIDENCE && candidate->need >= NEED_CONFIDENCE)
        searcher_mark(searcher, candidate->skill)->flags |= MARK_NEEDED;
}

static uint32_t find_first(const Searcher *searcher) {
    uint32_t first = 0;
    for (uint32_t c = 1; c < searcher->candidate_count; c++)
        if (scored_before(candidate_score(searcher, searcher->scores, c),
                          candidate_score(searcher, searcher->scores, first)))
            first = c;
    return first;
}

void judge_candidates(Searcher *searcher) {
    if (searcher->candidate_count == 0)
        return;
    uint32_t first = searcher->first = find_first(searcher);
    judge_first(searcher, first);
    uint64_t served = UINT64_C(1) << first;
    for (uint32_t part = 0; searcher->query->part_count > 1 && part < searcher->query->part_count;
         part++)
        served = judge_part(searcher, part, served);
    for (uint32_t c = 0; c < searcher->candidate_count; c++) {
        Candidate *candidate = &searcher->candidates[c];
        if (candidate->need > 0)
            lift_need(searcher, &searcher->candidates[first], candidate);
        searcher_mark(searcher, candidate->skill)->confidence = candidate->confidence;
    }
}
