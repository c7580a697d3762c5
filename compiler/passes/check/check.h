/* The passes that judge a resolved library. */
#ifndef COMPILER_PASSES_CHECK_CHECK_H
#define COMPILER_PASSES_CHECK_CHECK_H

#include "compiler/driver/compilation.h"

/* Reports what is wrong, and sets SKILL_MEETS_SPEC. Runs after resolve_edges, and before
 * settle_diagnostics has taken what the parser reported. */
void run_checks(Compilation *c);

#endif
