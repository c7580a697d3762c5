/*
 * Adds skills and atoms to a bundle, and keeps its guarantees: nothing over the limit, nothing in
 * conflict, no skill without its binding rules, and whatever is required either present or omitted.
 */
#ifndef RUNTIME_BUNDLE_PLAN_H
#define RUNTIME_BUNDLE_PLAN_H

#include "runtime/bundle/bundler.h"

/* Where pieces go. A skill's pieces are grouped by the skill until they are put in order. */
#define GROUP_FIRST (NONE - 2)
#define GROUP_RUNNERS_UP (NONE - 1)
#define GROUP_LAST NONE
#define KEY_LIST ((uint64_t)1 << 40) /* after all of a skill's atoms */
#define KEY_LAST UINT64_MAX

enum {
    ROW_FILE,
    ROW_HEADING,
    ROW_BODY,
    ROWS
};

static inline uint64_t key_of(uint32_t atom, unsigned row) {
    return ((uint64_t)atom + 1) * ROWS + row;
}

/* Adds one thing, and queues what that requires. Returns SKILLRT_SHOWN, or why it added nothing. */
skillrt_reason plan_add(Bundler *b, Thing thing);

/* Adds it with all that it requires, or adds nothing. What the view hides is no obstacle. */
bool plan_add_closed(Bundler *b, Thing thing);

/* Adds a skill that must come. If its binding rules do not fit, they are queued one by one. */
void plan_insist(Bundler *b, uint32_t skill);

/* Adds what it can of all that is required. */
void plan_settle(Bundler *b);

/* Lists in b->omitted all that is required and absent. */
void plan_list_omitted(Bundler *b);
void plan_omit(Bundler *b, Requirement what, skillrt_reason reason, bool is_required);

/* Why the thing cannot come whatever the budget, or SKILLRT_SHOWN. */
skillrt_reason plan_obstacle(Bundler *b, Thing thing);

/* Whether the agent will have all of the skill's SKILL.md. */
bool has_whole_entry(Bundler *b, uint32_t skill);

/* Makes a piece an item of the brief's `next`, for those atoms. False if it is NULL. */
bool plan_offer_next(Bundler *b, Piece *piece, skillrt_ref ref, Range atoms);

/* Lists the id of an atom, or of the file that it opens. NULL if that does not fit. */
Piece *plan_point_at(Bundler *b, Thing atom, skillrt_ref ref);

#endif
