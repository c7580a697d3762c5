/* Finds the repair principles that suit a trace, in the user's artifact or the built-in one. */
#ifndef COMPILER_TOOLS_REVISE_PRINCIPLES_H
#define COMPILER_TOOLS_REVISE_PRINCIPLES_H

#include "compiler/tools/revise/scratch.h"
#include "runtime/skillrt.h"

typedef struct {
    skillrt_library *library;
    skillrt_context *context;
} Principles;

typedef struct {
    Slice text;
    ARRAY(const char *) names;
} Advice;

/* A NULL path compiles the built-in set. Close it whether or not this succeeds. */
bool principles_open(Principles *principles, const Scratch *scratch, const char *path);
void principles_close(Principles *principles);

/* Empty if nothing matches, or if that fails the compilation. */
Advice principles_advise(const Principles *principles, Compilation *c, Slice evidence);

#endif
