/* The comments <!-- skillc: allow CODE --> and <!-- skillc: allow-file CODE -->. */
#ifndef COMPILER_PASSES_JUDGE_ALLOW_H
#define COMPILER_PASSES_JUDGE_ALLOW_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

typedef struct Allowances Allowances;

/* Reads those of every file, and reports the ones that cannot be understood. */
Allowances *gather_allowances(Run *run, const Library *library);

bool is_allowed(const Allowances *allowances, const Diagnostic *diagnostic);

#endif
