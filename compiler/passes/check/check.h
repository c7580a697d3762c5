/* Finds what is wrong with one skill, and with a library of them. */
#ifndef COMPILER_PASSES_CHECK_CHECK_H
#define COMPILER_PASSES_CHECK_CHECK_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

/* `silent` is a table of skills, or NULL. `before` is the worker's latest finding from before the
 * skill was parsed, or NULL. */
void check_unit(const Config *config, CacheTable *silent, Worker *worker, Skill *skill,
                const Diagnostic *before);

/* Takes a library whose edges are resolved. */
void check_library(Run *run, const Library *library);

#endif
