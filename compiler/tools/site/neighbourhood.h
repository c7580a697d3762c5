/*
 * The few skills around one that a picture can show, in columns. Edges point right: what leads to
 * the skill stands on its left, what it leads to on its right. Its size does not grow with the
 * library's, since what does not fit is only counted.
 */
#ifndef COMPILER_TOOLS_SITE_NEIGHBOURHOOD_H
#define COMPILER_TOOLS_SITE_NEIGHBOURHOOD_H

#include "compiler/tools/site/plan.h"

#define MAX_COLUMNS 5 /* with the skill's own */
#define MAX_ROWS 7

typedef struct {
    uint32_t skill;
    const Relation *reached_by; /* NULL for the skill in the middle */
    uint32_t parent;            /* its row in the column before, counted from the middle */
    uint32_t further;           /* skills that its chain goes on to, and that are not shown */
} Neighbour;

typedef struct {
    Neighbour rows[MAX_ROWS];
    uint32_t count;
    uint32_t left_out; /* only beside the middle; they take the last row */
} Column;

typedef struct {
    Column middle;
    Column sides[2][MAX_COLUMNS - 1]; /* by Direction, from the middle outwards */
    uint32_t depths[2];
} Neighbourhood;

Neighbourhood *find_neighbourhood(Arena *arena, const Plan *plan, uint32_t skill);

/* How it stands to the skill that it was reached from: "prerequisite", say. */
const char *neighbour_role(const Neighbour *neighbour, Direction side);

/* Whether an edge is one that the picture follows past the first step. */
static inline bool relation_chains(const Relation *relation) {
    return relation->origin != ORIGIN_INFERRED &&
           (relation->verb == VERB_REQUIRES || relation->verb == VERB_PRECEDES ||
            relation->verb == VERB_SUPPLIES_TO || relation->verb == VERB_SPECIALIZES);
}

#endif
