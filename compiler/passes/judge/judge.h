/* Decides which of the reported findings count, and how much. */
#ifndef COMPILER_PASSES_JUDGE_JUDGE_H
#define COMPILER_PASSES_JUDGE_JUDGE_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

/* Gathers what the workers have reported, gives each its severity, and marks the faulty skills. */
void settle_diagnostics(Run *run, const Library *library, Diagnostics *diagnostics);

#endif
