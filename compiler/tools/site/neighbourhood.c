#include "compiler/tools/site/neighbourhood.h"

#define MAX_FOLLOWED_ROWS 5
#define MAX_LOOSE_ROWS 4 /* associations fill a column only this far */

typedef struct {
    Arena *arena;
    const Plan *plan;
    Neighbourhood *found;
    Map seen; /* skills' ids, to whether they are shown */
} Search;

static uint32_t *sighting(Search *s, uint32_t skill) {
    return map_at(s->arena, &s->seen, slice_of(s->plan->skills[skill].record.id));
}

static void add_beside(Search *s, const Relation *relation, Column *column) {
    uint32_t *is_shown = sighting(s, relation->skill);
    if (*is_shown != NONE)
        return;
    bool is_loose = relation->verb >= VERB_ALTERNATIVE_TO && relation->verb <= VERB_SIMILAR_TO;
    *is_shown = column->count < (is_loose ? MAX_LOOSE_ROWS : MAX_ROWS - 1);
    if (*is_shown)
        column->rows[column->count++] = (Neighbour){relation->skill, .reached_by = relation};
    else
        column->left_out++;
}

/* A skill with edges both ways stands on the side of the stronger. */
static void fill_first_columns(Search *s, const Relations *both) {
    const Relations *out = &both[OUTGOING], *in = &both[INCOMING];
    for (uint32_t o = 0, i = 0; o < out->count || i < in->count;) {
        if (i == in->count || (o < out->count && out->items[o].verb <= in->items[i].verb))
            add_beside(s, &out->items[o++], s->found->sides[OUTGOING]);
        else
            add_beside(s, &in->items[i++], s->found->sides[INCOMING]);
    }
}

static bool goes_on(Search *s, const Neighbour *from, const Relation *relation) {
    return relation_chains(from->reached_by) && relation_chains(relation) &&
           relation->verb == from->reached_by->verb && *sighting(s, relation->skill) != true;
}

static bool extend(Search *s, Direction side) {
    Neighbourhood *found = s->found;
    if (!found->depths[side] ||
        1 + found->depths[OUTGOING] + found->depths[INCOMING] == MAX_COLUMNS)
        return false;
    Column *last = &found->sides[side][found->depths[side] - 1], *next = last + 1;
    /* Behind a crowd, the next column would show only what its first few members lead to. */
    uint32_t followed = 0;
    for (uint32_t row = 0; row < last->count; row++)
        followed += relation_chains(last->rows[row].reached_by);
    if (followed > MAX_FOLLOWED_ROWS)
        return false;
    for (uint32_t row = 0; row < last->count; row++)
        FOR_EACH (const Relation, relation, s->plan->skills[last->rows[row].skill].relations[side])
            if (next->count < MAX_ROWS && goes_on(s, &last->rows[row], relation)) {
                *sighting(s, relation->skill) = true;
                next->rows[next->count++] = (Neighbour){relation->skill, relation, .parent = row};
            }
    found->depths[side] += next->count > 0;
    return next->count > 0;
}

static void count_further(Search *s, Direction side) {
    for (uint32_t depth = 0; depth < s->found->depths[side]; depth++) {
        Column *column = &s->found->sides[side][depth];
        for (Neighbour *row = column->rows; row < column->rows + column->count; row++)
            FOR_EACH (const Relation, relation, s->plan->skills[row->skill].relations[side])
                row->further += goes_on(s, row, relation);
    }
}

Neighbourhood *find_neighbourhood(Arena *arena, const Plan *plan, uint32_t skill) {
    Neighbourhood *found = NEW(arena, Neighbourhood);
    Search s = {arena, plan, .found = found};
    found->middle = (Column){{{.skill = skill}}, .count = 1};
    *sighting(&s, skill) = true;
    fill_first_columns(&s, plan->skills[skill].relations);
    found->depths[OUTGOING] = found->sides[OUTGOING]->count > 0;
    found->depths[INCOMING] = found->sides[INCOMING]->count > 0;
    for (bool grew = true; grew;) {
        grew = extend(&s, OUTGOING);
        grew |= extend(&s, INCOMING);
    }
    count_further(&s, OUTGOING);
    count_further(&s, INCOMING);
    return found;
}

const char *neighbour_role(const Neighbour *neighbour, Direction side) {
    static const char *const roles[VERB_COUNT + 1][2] = {
        [VERB_REQUIRES] = {"prerequisite", "dependent"},
        [VERB_CONFLICTS] = {"conflict", "conflict"},
        [VERB_CONTRADICTS] = {"contradiction", "contradiction"},
        [VERB_PRECEDES] = {"later step", "earlier step"},
        [VERB_SUPPLIES_TO] = {"consumer", "supplier"},
        [VERB_ENHANCES] = {"enhancement", "enhanced"},
        [VERB_VALIDATES_WITH] = {"validator", "validated"},
        [VERB_SPECIALIZES] = {"broader", "narrower"},
        [VERB_ALTERNATIVE_TO] = {"alternative", "alternative"},
        [VERB_SEE_ALSO] = {"see also", "mentions it"},
        [VERB_SIMILAR_TO] = {"similar", "similar"},
        [VERB_INCLUDES] = {"part", "container"},
        [VERB_COUNT] = {"related", "related"},
    };
    return neighbour->reached_by ? roles[neighbour->reached_by->verb][side] : "this skill";
}
