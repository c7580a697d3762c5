/* What must hold for any input. The property tests and the fuzzers both check it. */
#ifndef TESTS_SUPPORT_INVARIANTS_H
#define TESTS_SUPPORT_INVARIANTS_H

#include "compiler/model/library.h"
#include "compiler/support/pool.h"

/* Parses and lowers bytes as the SKILL.md of a skill that lives in the worker's arena. */
File *lower_text(Worker *worker, Slice bytes);

/* The first invariant of blocks, marks and atoms that the file breaks, or NULL. */
const char *find_lowering_fault(Worker *worker, const File *file);

void worker_free(Worker *worker);

#endif
