/* Finds the atoms of a skill that a trace bears on. */
#ifndef COMPILER_TOOLS_REVISE_SUSPECTS_H
#define COMPILER_TOOLS_REVISE_SUSPECTS_H

#include "compiler/model/library.h"

typedef struct {
    const Atom *atom;
    double score; /* 0 if it shares no word with the trace */
} Suspect;

typedef ARRAY(Suspect) Suspects;

/* Every atom that can be edited, the likeliest first, and then in the order of the skill. */
Suspects rank_suspects(Arena *arena, const Skill *skill, Slice evidence);

#endif
