/* Finds what is wrong with one skill, and with a library of them. */
#ifndef COMPILER_PASSES_CHECK_CHECK_H
#define COMPILER_PASSES_CHECK_CHECK_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

/* `before` is the worker's latest finding from before the skill was parsed, or NULL. */
void check_unit(const Config *config, Worker *worker, Skill *skill, const Diagnostic *before);

/* Takes a library whose edges are resolved. */
void check_library(Run *run, const Library *library);

#endif
