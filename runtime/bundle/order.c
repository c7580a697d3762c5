#include "runtime/bundle/order.h"

#include "runtime/artifact/edges.h"
#include "runtime/bundle/plan.h"

typedef struct {
    uint32_t candidate;
    Range edges; /* not followed yet */
} Visit;

/* Emits each candidate after those that its edges lead to. Chains can be long, so there is no
 * recursion.
 */
typedef struct {
    Bundler *b;
    Verb verb;
    Direction direction;
    Visit *stack;
    uint32_t depth;
    uint32_t *order, emitted;
} Walk;

static void enter(Walk *walk, uint32_t index) {
    Bundler *b = walk->b;
    Candidate *candidate = candidate_at(b, index);
    if (candidate->position == walk->verb + 1U)
        return;
    candidate->position = walk->verb + 1U; /* a mark, until the positions are known */
    walk->stack[walk->depth++] =
        (Visit){index, edges_with_verbs(b->cursor, candidate->record, walk->direction, walk->verb,
                                        walk->verb)};
}

static void walk_from(Walk *walk, uint32_t start) {
    Bundler *b = walk->b;
    for (enter(walk, start); walk->depth;) {
        Visit *visit = &walk->stack[walk->depth - 1];
        if (!visit->edges.count) {
            walk->order[walk->emitted++] = visit->candidate;
            walk->depth--;
            continue;
        }
        visit->edges.count--;
        const EdgeRecord *edge = edge_toward(b->cursor, walk->direction, visit->edges.first++);
        uint32_t next = b->candidate_of[walk->direction == OUTGOING ? edge->to : edge->from];
        bool applies = edge->from_atom == NONE ||
                       state_has(b, (Thing){edge->from, edge->from_atom}, STATE_PRESENT);
        if (next && applies && edge->origin != ORIGIN_INFERRED)
            enter(walk, next - 1);
    }
}

void order_skills(Bundler *b) {
    uint32_t count = candidate_count(b);
    if (!count)
        return;
    Visit *stack =
        buffer_extend(buffer_clear(&b->stack), count * (sizeof(Visit) + 2 * sizeof(uint32_t)));
    if (!stack) {
        cursor_out_of_memory(b->cursor);
        return;
    }
    /* The second walk has the last word, so a `precedes` can never overrule a `requires`. */
    Walk steps = {b, VERB_PRECEDES, INCOMING, stack, .order = (uint32_t *)(stack + count)};
    Walk needs = {b, VERB_REQUIRES, OUTGOING, stack, .order = steps.order + count};
    for (uint32_t i = 0; i < count; i++)
        walk_from(&steps, i);
    for (uint32_t i = 0; i < count; i++)
        walk_from(&needs, steps.order[i]);
    Candidate *candidates = candidate_at(b, 0);
    for (uint32_t i = 0; i < count; i++)
        candidates[needs.order[i]].position = i + 1;

    for (uint32_t i = 0; i < ITEM_COUNT(Piece, b->draft.pieces); i++) {
        uint32_t *group = &ITEMS(Piece, b->draft.pieces)[i].group;
        if (*group == GROUP_FIRST)
            *group = 0;
        else if (*group < GROUP_FIRST)
            *group = candidates[b->candidate_of[*group] - 1].position;
    }
}
