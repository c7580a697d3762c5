#include "runtime/artifact/edges.h"

/* Outgoing edges of one verb are sorted by atom, with NONE first. */
static uint64_t key_of(unsigned verb, uint32_t from_atom) {
    return (uint64_t)verb << 32 | (uint32_t)(from_atom + 1);
}

static uint32_t first_from(Cursor *cursor, Range edges, Direction direction, uint64_t key) {
    uint32_t low = edges.first;
    for (uint32_t high = range_end(edges); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const EdgeRecord *edge = edge_toward(cursor, direction, middle);
        if (key_of(edge->verb, edge->from_atom) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Range between(Cursor *cursor, Range edges, Direction direction, uint64_t low,
                     uint64_t high) {
    uint32_t end = first_from(cursor, edges, direction, high);
    uint32_t first = first_from(cursor, (Range){edges.first, end - edges.first}, direction, low);
    return (Range){first, end - first};
}

Range edges_with_verbs(Cursor *cursor, const SkillRecord *skill, Direction direction, Verb first,
                       Verb last) {
    return between(cursor, direction == INCOMING ? skill->incoming : skill->edges, direction,
                   key_of(first, NONE), key_of(last + 1, NONE));
}

Range edges_from(Cursor *cursor, const SkillRecord *skill, Verb verb, uint32_t atom) {
    uint64_t key = key_of(verb, atom);
    return between(cursor, skill->edges, OUTGOING, key, key + 1);
}
