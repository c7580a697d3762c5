/* Turns prose into the tokens that the grammar reads. */
#ifndef COMPILER_PASSES_RESOLVE_TOKENS_H
#define COMPILER_PASSES_RESOLVE_TOKENS_H

#include "compiler/passes/resolve/grammar.h"
#include "compiler/passes/resolve/mentions.h"

/* Sets each mention's token. A list of skills becomes one token, and fillers none. */
Tokens tokenise(const Grammar *grammar, Arena *arena, Slice text, Mentions *mentions,
                const Skill *speaker);

/* What a heading or lead-in says of the skills that it introduces. */
Reading label_reading(const Grammar *grammar, Arena *arena, Slice label);

#endif
