/* Settles how a library is read and judged. */
#ifndef COMPILER_PASSES_CONFIG_CONFIG_H
#define COMPILER_PASSES_CONFIG_CONFIG_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

/* The defaults, then skillc.yaml, then the command line. A fault in the file stops the work. */
void read_config(Run *run, const Tree *tree, Config *config);

#endif
