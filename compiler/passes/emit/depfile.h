/* Tells make and ninja what an artifact was made from. */
#ifndef COMPILER_PASSES_EMIT_DEPFILE_H
#define COMPILER_PASSES_EMIT_DEPFILE_H

#include "compiler/driver/compilation.h"

/* Does nothing unless a depfile is asked for and the analysis has passed. It comes before
 * generation, so that skills which are left out count too, and so that the artifact is the last
 * thing written. */
void write_depfile(Compilation *c);

#endif
