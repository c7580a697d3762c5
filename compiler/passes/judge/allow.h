/* The comments <!-- skillc: allow CODE --> and <!-- skillc: allow-file CODE -->. */
#ifndef COMPILER_PASSES_JUDGE_ALLOW_H
#define COMPILER_PASSES_JUDGE_ALLOW_H

#include "compiler/driver/compilation.h"

typedef struct Allowances Allowances;

/* Reads those of every file, and reports the ones that cannot be understood. */
Allowances *gather_allowances(Compilation *c);

bool is_allowed(const Allowances *allowances, const Diagnostic *diagnostic);

#endif
