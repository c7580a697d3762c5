/* How much each atom of a skill is worth to the task, for its size. */
#ifndef RUNTIME_BUNDLE_APPRAISE_H
#define RUNTIME_BUNDLE_APPRAISE_H

#include "runtime/bundle/bundler.h"

typedef struct {
    uint32_t atom;
    float worth;
    float match; /* with the task's words; the skill's best atom has 1 */
} Offer;

/* The skill's nth best atom, from 0. False if it has no more that are worth having. */
bool offer_at(Bundler *b, uint32_t skill, uint32_t nth, Offer *offer);

#endif
