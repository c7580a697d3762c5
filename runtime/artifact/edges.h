/* Finds a skill's edges by verb, without looking at the others: a hub may have very many. */
#ifndef RUNTIME_ARTIFACT_EDGES_H
#define RUNTIME_ARTIFACT_EDGES_H

#include "formats/artifact/vocabulary.h"
#include "runtime/artifact/records.h"

typedef enum {
    OUTGOING,
    INCOMING
} Direction;

/* Positions, for edge_toward, of the edges with a verb from `first` to `last`. */
Range edges_with_verbs(Cursor *cursor, const SkillRecord *skill, Direction direction, Verb first,
                       Verb last);

/* The edges of a verb that leave one atom, or with NONE the skill as a whole. */
Range edges_from(Cursor *cursor, const SkillRecord *skill, Verb verb, uint32_t atom);

static inline const EdgeRecord *edge_toward(Cursor *cursor, Direction direction,
                                            uint32_t position) {
    return edge_at(cursor, direction == INCOMING ? number_at(cursor, SECTION_INCOMING, position)
                                                 : position);
}

#endif
