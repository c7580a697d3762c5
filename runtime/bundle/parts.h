/* What a bundle knows of each skill and atom that it has looked at, and how to take that back. */
#ifndef RUNTIME_BUNDLE_PARTS_H
#define RUNTIME_BUNDLE_PARTS_H

#include "runtime/bundle/bundler.h"

/* A skill as a whole, if `atom` is NONE; else one of its atoms. */
typedef struct {
    uint32_t skill, atom;
} Thing;

/* Made on first use, which may move the others. NULL and a fault on failure. */
Part *part_for(Bundler *b, uint32_t skill);

/* STATE_* bits; 0 for what has not been looked at. */
unsigned state_of(Bundler *b, Thing thing);
void state_add(Bundler *b, Thing thing, unsigned bits);

/* The atom in the text that has the same body, or NONE. */
uint32_t body_twin(Bundler *b, const AtomRecord *atom);
void body_remember(Bundler *b, uint32_t atom);

typedef struct {
    uint32_t pieces;
    size_t changes, needs, bodies, omitted;
    uint32_t needs_met;
} Checkpoint;

Checkpoint checkpoint_take(const Bundler *b);
void checkpoint_restore(Bundler *b, Checkpoint checkpoint);

#endif
