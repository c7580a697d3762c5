/* Settles how a library is read and judged. */
#ifndef COMPILER_PASSES_CONFIG_CONFIG_H
#define COMPILER_PASSES_CONFIG_CONFIG_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

/* The defaults, then skillc.yaml, then the command line. A fault in the file stops the work. */
void read_config(Run *run, const Tree *tree, Config *config);

/* Changes `config` and `severities` as the file says, if there is one. */
void read_config_file(Run *run, const Tree *tree, Config *config, SeverityChoices *severities);

#endif
