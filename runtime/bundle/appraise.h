/* How much each atom of a skill is worth to the task, for its size. */
#ifndef RUNTIME_BUNDLE_APPRAISE_H
#define RUNTIME_BUNDLE_APPRAISE_H

#include "runtime/bundle/bundler.h"

typedef struct {
    float worth;
    uint32_t atom;
} Offer;

/* The skill's best atom that has not been taken yet, or NULL. Appraises it on first use. */
const Offer *offers_peek(Bundler *b, Part *part);
void offers_pop(Bundler *b, Part *part);

#endif
