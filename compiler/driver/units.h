/* "Compile, then link": the first half, which takes each skill alone. */
#ifndef COMPILER_DRIVER_UNITS_H
#define COMPILER_DRIVER_UNITS_H

#include "compiler/model/library.h"
#include "compiler/model/run.h"

/* Reads and compiles every skill, and then the files outside any skill that each links to. */
void compile_units(Run *run, Library *library);

#endif
