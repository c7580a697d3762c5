#include "runtime/bundle/lineup.h"

#include "runtime/artifact/lookup.h"

/* More runners-up are worth a line if the first hit is unsure, or the task too long for one skill.
 */
#define SURE_CONFIDENCE 0.6
#define LONG_TASK_SIZE 400 /* bytes */
#define FEW_RUNNERS_UP 3
#define MAX_RUNNERS_UP 9
#define MIN_RUNNER_UP_SCORE 0.2
#define MIN_RUNNER_UP_CONFIDENCE 0.002 /* beside a sure leader */
#define MIN_RIVAL_SHARE 0.5 /* of the first hit's confidence, beside a leader that is had */

/* The score with which a skill that led before keeps the lead from a sure hit, and from another. */
#define TIED_SCORE 0.9
#define CLOSE_SCORE 0.6

/* It loses the lead all the same to a hit that is this much more likely to be right. */
#define CLEAR_MARGIN 0.2

/* Format 1.0 does not record copies; one description for two is the best sign of them there. */
static bool repeats_earlier_hit(Bundler *b, Ranking ranking, size_t rank) {
    uint32_t skill = ranking.hits[rank].skill;
    for (size_t i = 0; i < rank; i++) {
        uint32_t other = ranking.hits[i].skill;
        if (skill_at(b->cursor, other)->description == skill_at(b->cursor, skill)->description ||
            skill_original(b->cursor, other) == skill_original(b->cursor, skill))
            return true;
    }
    return false;
}

/* A conversation does not pay for a look-alike of the skill that it is using. */
static uint32_t first_leader(Bundler *b, Ranking ranking) {
    bool is_sure = ranking.hits[0].confidence >= SURE_CONFIDENCE;
    double least = is_sure ? TIED_SCORE : CLOSE_SCORE;
    for (size_t i = 0; i < ranking.count && ranking.hits[i].score >= least; i++) {
        const skillrt_hit *hit = &ranking.hits[i];
        bool is_rival = hit->need == NONE && (hit->required_by == NONE || !is_sure) &&
                        hit->confidence + CLEAR_MARGIN > ranking.hits[0].confidence;
        if ((i == 0 || is_rival) && state_has(b, whole(hit->skill), STATE_LED_BEFORE))
            return hit->skill;
    }
    return ranking.hits[0].skill;
}

static void line_up(Bundler *b, uint32_t skill) {
    bundler_push(b, &b->stack, &skill, sizeof skill);
}

static void line_up_runners_up(Bundler *b, const skillrt_query *query, Ranking ranking, double line,
                               uint32_t first) {
    double best = ranking.hits[0].confidence;
    bool is_settled = best >= SURE_CONFIDENCE && slice_of(query->text).size < LONG_TASK_SIZE;
    double least = is_settled ? MIN_RUNNER_UP_CONFIDENCE : 0;
    if (state_has(b, whole(ITEMS(uint32_t, b->stack)[0]), STATE_LED_BEFORE | STATE_KNOWN))
        least = MAX(line, best * MIN_RIVAL_SHARE);
    size_t left = is_settled ? FEW_RUNNERS_UP : MAX_RUNNERS_UP;
    for (size_t i = first; i < ranking.count && left; i++) {
        const skillrt_hit *hit = &ranking.hits[i];
        if (hit->score < MIN_RUNNER_UP_SCORE || hit->required_by != NONE ||
            repeats_earlier_hit(b, ranking, i))
            continue;
        left -= i > 0;
        /* A seed that leads takes all the confidence, even from the skill that the task needs. */
        if (hit->confidence >= least || (query->seed_count && hit->score >= CLOSE_SCORE))
            line_up(b, hit->skill);
    }
}

Lineup lineup_make(Bundler *b, const skillrt_query *query, Ranking ranking, double line,
                   uint32_t pins) {
    Lineup lineup = {.insisted = MAX(pins, 1)};
    for (uint32_t i = 0; i < candidate_count(b); i++)
        lineup.is_later_turn |= state_has(b, whole(candidate_at(b, i)->skill), STATE_LED_BEFORE);
    bool text_fits = false;
    for (size_t i = 0; i < ranking.count; i++) {
        const skillrt_hit *hit = &ranking.hits[i];
        bool fits = i >= pins && hit->confidence >= line;
        if (i < lineup.insisted)
            line_up(b, pins || query->seed_count ? hit->skill : first_leader(b, ranking));
        else if (fits && hit->need != NONE && !repeats_earlier_hit(b, ranking, i))
            line_up(b, hit->skill);
        text_fits |= fits;
    }
    lineup.leader_count = ITEM_COUNT(uint32_t, b->stack);
    for (size_t i = 0; i < query->seed_count && cursor_ok(b->cursor); i++)
        if (query->seeds[i].weight > 0) /* one that does not lead is at least named */
            line_up(b, lookup_skill(b->cursor, slice_of(query->seeds[i].skill)));
    if (text_fits && cursor_ok(b->cursor))
        line_up_runners_up(b, query, ranking, line, pins);
    lineup.count = ITEM_COUNT(uint32_t, b->stack);
    lineup.skills = ITEMS(uint32_t, b->stack);
    return lineup;
}
