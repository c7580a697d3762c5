/* Gives the hits their roles in a bundle. */
#ifndef RUNTIME_BUNDLE_LINEUP_H
#define RUNTIME_BUNDLE_LINEUP_H

#include "runtime/bundle/bundler.h"

typedef struct {
    const uint32_t *skills; /* the leaders, then the runners-up; the best first */
    uint32_t count, leader_count;
    uint32_t insisted;  /* so many of the first must come: the pins, or else the best hit */
    bool is_later_turn; /* some skill has led before */
} Lineup;

/* The ranking is not empty, and begins with `pins` pins. `line` is the least confidence that leads.
 * The list lies in b->stack. */
Lineup lineup_make(Bundler *b, const skillrt_query *query, Ranking ranking, double line,
                   uint32_t pins);

#endif
