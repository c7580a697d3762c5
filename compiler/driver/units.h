/* "Compile, then link": the first half, which takes each skill alone. */
#ifndef COMPILER_DRIVER_UNITS_H
#define COMPILER_DRIVER_UNITS_H

#include "compiler/model/library.h"
#include "compiler/model/run.h"

/* Turns a skill whose files are read into a unit: parsed, lowered and checked. It sees nothing of
 * the rest of the library, and may run on any thread. */
void compile_unit(const Run *run, const Config *config, Worker *worker, Skill *skill);

/* Reads and compiles every skill, and then the files outside any skill that each links to. */
void compile_units(Run *run, Library *library);

#endif
