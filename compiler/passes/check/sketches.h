/* Finds skills whose sets of features nearly agree, without comparing all pairs. */
#ifndef COMPILER_PASSES_CHECK_SKETCHES_H
#define COMPILER_PASSES_CHECK_SKETCHES_H

#include "compiler/passes/check/checks.h"

/* Hashes, in any order and with repeats. */
typedef ARRAY(uint32_t) Features;

typedef struct {
    const char *name; /* for the cache */
    /* What is sketched: all of a skill's features, or a sample. None keeps the skill out. */
    Features (*sample)(Arena *arena, const Skill *skill);
    /* The exact judgement, for the few pairs whose sketches agree. */
    bool (*confirm)(Arena *arena, const Skill *a, const Skill *b);
} Likeness;

/* For each skill, an earlier one that it is like, or NULL; skills out of scope count as earlier.
 * A skill that has an `original` already gets none. */
const Skill **find_alike(const Checker *checker, const Likeness *likeness);

/* The share of their distinct features that both have, in percent. */
unsigned percent_shared(Arena *arena, Features a, Features b);

#endif
