/*
 * Adds skills and atoms to a bundle, and keeps its guarantees: nothing over the limit, nothing in
 * conflict, no skill without its binding rules, and whatever is required either present or omitted.
 */
#ifndef RUNTIME_BUNDLE_PLAN_H
#define RUNTIME_BUNDLE_PLAN_H

#include "runtime/bundle/parts.h"

/* Where pieces go. A skill's pieces are grouped by the skill until they are put in order. */
#define GROUP_FIRST (NONE - 1)
#define GROUP_LAST NONE
#define KEY_LIST ((uint64_t)1 << 40) /* after all of a skill's atoms */
#define KEY_LAST UINT64_MAX

typedef struct {
    Thing thing;
    uint32_t required_by; /* a skill, or NONE for what is only wanted */
    skillrt_level level;
} Need;

/* Each returns SKILLRT_SHOWN, or why it has added nothing. */

/* Adds one thing, and queues what that requires. */
skillrt_reason plan_add(Bundler *b, Need need);

/* Meets all that is queued since the checkpoint, or else goes back to it. What the view hides is
 * omitted, and is no failure. */
skillrt_reason plan_complete(Bundler *b, Checkpoint checkpoint);

/* Both of the above. */
skillrt_reason plan_add_whole(Bundler *b, Need need);

/* Meets what it can of the queue, and omits the rest. */
void plan_settle(Bundler *b);

/* For a skill too large to be present: its description, with its binding rules queued. */
skillrt_reason plan_add_description(Bundler *b, uint32_t skill);

void plan_omit(Bundler *b, Need need, skillrt_reason reason, bool required);

/* Lists the id of an atom, or of the file that it opens. NULL if that does not fit. */
Piece *plan_point_at(Bundler *b, Thing atom, skillrt_ref ref);

#endif
