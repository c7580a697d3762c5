/* What an author wrote to say which tasks a skill is for, and which it is not for. */
#ifndef COMPILER_MODEL_ROUTING_H
#define COMPILER_MODEL_ROUTING_H

#include "compiler/model/unit.h"

typedef ARRAY(Slice) Texts;

typedef struct {
    Texts purposes;        /* the sentences of the description, less the exclusions */
    Texts triggers;        /* those of when_to_use; and tags, keywords and triggers */
    Texts exclusions;      /* from either: the X of "Not for X" */
    Texts examples;        /* prompts that the skill should get */
    Texts counterexamples; /* prompts that it must not */
} Routing;

Routing skill_routing(Arena *arena, const Skill *skill);

/* Where the body says what the skill is for: its first `opening` bytes and its "When to use". */
Texts body_purposes(Arena *arena, const Skill *skill, size_t opening);

#endif
