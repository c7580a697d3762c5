/* skillrt_bundle: the stages from a task to a brief. */
#include "formats/text/tokens.h"
#include "runtime/artifact/lookup.h"
#include "runtime/bundle/choose.h"
#include "runtime/bundle/delivered.h"
#include "runtime/bundle/markup.h"
#include "runtime/bundle/notes.h"
#include "runtime/bundle/order.h"
#include "runtime/bundle/plan.h"

#define MAX_NEAREST 3
#define MAX_ABSTENTION_TOKENS 60

/* The search must have room for every pin, and leaves the line of confidence to the bundle. */
static Ranking run_search(Bundler *b, skillrt_query query) {
    uint32_t pins = 0;
    while (query.pin && query.pin[pins])
        pins++;
    query.limit = MAX(query.limit ? query.limit : DEFAULT_HIT_LIMIT, pins);
    query.min_confidence = SKILLRT_ANY_CONFIDENCE;
    Ranking ranking = search_run(b->searcher, &query);
    for (size_t i = 0; i < ranking.count; i++) {
        Candidate *candidate = candidate_for(b, ranking.hits[i].skill);
        if (candidate)
            candidate->hit = &ranking.hits[i];
    }
    return ranking;
}

/* Pins lead the ranking, in their order. One that is not there has lost to something. */
static uint32_t count_pins(Bundler *b, const skillrt_query *query, Ranking ranking) {
    uint32_t count = 0;
    for (const char *const *pin = query->pin; pin && *pin && cursor_ok(b->cursor); pin++) {
        uint32_t skill = lookup_skill(b->cursor, slice_of(*pin));
        const Candidate *candidate = skill == NONE ? NULL : candidate_for(b, skill);
        if (count < ranking.count && skill == ranking.hits[count].skill) {
            count++;
        } else if (candidate && !candidate->hit && !state_has(b, whole(skill), STATE_OMITTED)) {
            skillrt_reason reason = search_visibility(b->searcher, skill);
            plan_omit(b, (Requirement){whole(skill), .required_by = NONE},
                      reason == SKILLRT_SHOWN ? SKILLRT_CONFLICT : reason, true);
        }
    }
    return count;
}

/* If even the frame does not fit, nothing may. */
static void place_frame(Bundler *b) {
    write_either(b, "", "<skills>\n");
    bool fits = draft_place(&b->draft, GROUP_FIRST, 0);
    write_either(b, "", "</skills>\n");
    if (!draft_place(&b->draft, GROUP_LAST, KEY_LAST) || !fits)
        b->draft.budget = b->draft.limit = (Size){0};
}

static void abstain(Bundler *b, Ranking ranking) {
    Size *limit = &b->draft.limit;
    limit->cost = MIN(limit->cost, (uint64_t)MAX_ABSTENTION_TOKENS * COST_PER_TOKEN);
    b->brief.abstained = true;
    write_either(b,
                 ranking.count ? "No skill fits this task. The nearest are:\n"
                               : "No skill fits this task.\n",
                 "<none>No skill fits this task.</none>\n");
    if (!draft_place(&b->draft, GROUP_LAST, 0))
        draft_truncate(&b->draft, 0);
    for (size_t i = 0; i < MIN(ranking.count, MAX_NEAREST) && b->draft.used.bytes; i++) {
        skillrt_ref ref = {SKILLRT_SKILL, ranking.hits[i].skill};
        write_either(b, "- ", "<nearest id=\"");
        write_id(b, ref);
        write_either(b, "\n", "\"/>\n");
        Piece *piece = draft_place(&b->draft, GROUP_LAST, 1);
        if (piece)
            piece->item = (skillrt_item){ref,
                                         SKILLRT_SUMMARY,
                                         SKILLRT_UNLIKELY,
                                         .required_by = NONE,
                                         .contradicts = NONE,
                                         .score = ranking.hits[i].score,
                                         .confidence = ranking.hits[i].confidence};
    }
}

/* A leader that is neither in the text nor with the agent. */
static void list_lost_leaders(Bundler *b, const Lineup *lineup) {
    for (uint32_t i = 0; i < lineup->leader_count; i++) {
        Thing skill = whole(lineup->skills[i]);
        skillrt_reason reason = plan_obstacle(b, skill);
        if (!state_has(b, skill,
                       STATE_PRESENT | STATE_HEADED | STATE_HAD | STATE_NAMED | STATE_OMITTED))
            plan_omit(b, (Requirement){skill, .required_by = NONE},
                      reason == SKILLRT_SHOWN ? SKILLRT_OVER_BUDGET : reason, false);
    }
}

/* Gives each skill what the search knows of it and all its tokens, and tells `why` who required it.
 */
static void describe_skills(Bundler *b) {
    Piece *pieces = ITEMS(Piece, b->draft.pieces);
    uint32_t count = ITEM_COUNT(Piece, b->draft.pieces);
    for (uint32_t i = 0; i < count; i++)
        if (pieces[i].group < GROUP_FIRST)
            candidate_for(b, pieces[i].group)->cost += pieces[i].cost;
    for (uint32_t i = 0; i < count; i++) {
        skillrt_item *item = &pieces[i].item;
        if (item->ref.index == NONE || item->ref.type != SKILLRT_SKILL ||
            item->reason != SKILLRT_SHOWN)
            continue;
        const Candidate *candidate = candidate_for(b, item->ref.index);
        if (candidate->hit) {
            item->score = candidate->hit->score;
            item->confidence = candidate->hit->confidence;
            item->copies = candidate->hit->copies;
        }
        if (pieces[i].group < GROUP_FIRST)
            item->tokens = (uint32_t)tokens_from_cost(candidate->cost);
        if (item->required_by != NONE)
            search_note_required(b->searcher, item->ref.index, item->required_by);
    }
}

static bool anything_fits(const skillrt_query *query, Ranking ranking, double line) {
    bool fits = line < 0 || (query->pin && *query->pin) || (query->seed_count && ranking.count);
    for (size_t i = 0; i < ranking.count; i++)
        fits |= ranking.hits[i].confidence >= line;
    return fits;
}

static void compose(Bundler *b, const skillrt_query *query, Ranking ranking) {
    double line = query->min_confidence != 0 ? query->min_confidence : SKILLRT_DEFAULT_CONFIDENCE;
    uint32_t pins = count_pins(b, query, ranking);
    place_frame(b);
    if (!anything_fits(query, ranking, line)) {
        abstain(b, ranking);
    } else if (ranking.count && cursor_ok(b->cursor)) {
        Lineup lineup = lineup_make(b, query, ranking, line, pins);
        if (!cursor_ok(b->cursor))
            return;
        choose_contents(b, &lineup);
        place_notes(b);
        list_lost_leaders(b, &lineup);
    }
    if (cursor_ok(b->cursor)) {
        describe_skills(b);
        order_skills(b);
    }
}

const skillrt_brief *bundle_make(Bundler *b, const skillrt_query *query,
                                 const skillrt_budget *budget) {
    bundler_begin(b, budget);
    b->skips_closure = query->skip_stages & SKILLRT_STAGE_CLOSE;
    Ranking ranking = run_search(b, *query);
    if (cursor_ok(b->cursor))
        delivered_read(b, budget);
    if (cursor_ok(b->cursor))
        compose(b, query, ranking);
    delivered_write(b);
    return bundler_finish(b);
}
