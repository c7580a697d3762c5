/* Chooses the short texts that stand for a skill before the sentence encoder. */
#ifndef COMPILER_PASSES_EMBED_PASSAGES_H
#define COMPILER_PASSES_EMBED_PASSAGES_H

#include "compiler/model/library.h"

typedef struct {
    Slice text;
    unsigned weight; /* in the skill's centroid */
} Passage;

typedef ARRAY(Passage) PassageList;

typedef struct {
    PassageList wanted;   /* what it is for; the first is its name and description */
    PassageList excluded; /* what it says it is not for */
} Passages;

Passages choose_passages(Arena *arena, const Skill *skill);

#endif
