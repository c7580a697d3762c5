/* What a bundle knows of each skill and atom that it has looked at, and how to take that back. */
#ifndef RUNTIME_BUNDLE_PARTS_H
#define RUNTIME_BUNDLE_PARTS_H

#include "runtime/bundle/hydrator.h"

/* A skill as a whole, if `atom` is NONE; else one of its atoms. */
typedef struct {
    uint32_t skill, atom;
} Thing;

/* Made on first use, which may move the others. NULL and a fault on failure. */
Part *part_for(Hydrator *h, uint32_t skill);

/* STATE_* bits; 0 for what has not been looked at. */
unsigned state_of(Hydrator *h, Thing thing);
void state_add(Hydrator *h, Thing thing, unsigned bits);

/* The atom in the text that has the same body, or NONE. */
uint32_t body_twin(Hydrator *h, const AtomRecord *atom);
void body_remember(Hydrator *h, uint32_t atom);

typedef struct {
    uint32_t pieces;
    size_t changes, needs, bodies, omitted;
    uint32_t needs_met;
} Checkpoint;

Checkpoint checkpoint_take(const Hydrator *h);
void checkpoint_restore(Hydrator *h, Checkpoint checkpoint);

#endif
