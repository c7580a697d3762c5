/* Runs the passes. Each function stops at the first pass that fails the run. */
#ifndef COMPILER_DRIVER_DRIVER_H
#define COMPILER_DRIVER_DRIVER_H

#include "compiler/model/artifact.h"
#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

/* All that one command has. Tools get the whole; a pass gets only the parts that it names. */
typedef struct {
    Run *run;
    Arena *arena; /* the run's */
    Library *library;
    Diagnostics *diagnostics;
    Artifact *artifact;
} Compilation;

/* Lives in `arena`, and shares its escape. */
Compilation *compilation_new(Arena *arena, const Options *options);
void compilation_free(Compilation *c);

/* From the source to a checked library and settled diagnostics. Errors in skills do not fail it. */
void analyse(Compilation *c);

/* Keeps the skills that go into the artifact, and gives the last findings. It fails if there are
 * errors that --skip-invalid does not cover. */
void select_contents(Compilation *c);

/* From there to the artifact. This frees the files' text, so print the findings first. */
void assemble(Compilation *c);

static inline void generate(Compilation *c) {
    select_contents(c);
    assemble(c);
}

/* What to exit with, given the failure and the diagnostics so far. */
ExitStatus compilation_outcome(const Compilation *c);

#endif
