/* Runs the passes. Each function stops at the first pass that fails the compilation. */
#ifndef COMPILER_DRIVER_DRIVER_H
#define COMPILER_DRIVER_DRIVER_H

#include "compiler/driver/compilation.h"

/* From the source to a checked model and settled diagnostics. Errors in skills do not fail it. */
void analyse(Compilation *c);

/* From there to the artifact. It fails if there are errors that --skip-invalid does not cover. */
void generate(Compilation *c);

/* What to exit with, given the failure and the diagnostics so far. */
ExitStatus compilation_outcome(const Compilation *c);

#endif
