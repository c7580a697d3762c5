/* Decides how a bundle's budget is spent. */
#ifndef RUNTIME_BUNDLE_CHOOSE_H
#define RUNTIME_BUNDLE_CHOOSE_H

#include "runtime/bundle/bundler.h"

typedef struct {
    const uint32_t *skills; /* the leaders, then the runners-up; the best first */
    uint32_t count, leader_count;
    uint32_t insisted; /* so many of the first must come: the pins, or else the best hit */
} Lineup;

void choose_contents(Bundler *b, const Lineup *lineup);

#endif
