/* Reads skillc.yaml. */
#ifndef COMPILER_PASSES_CONFIG_CONFIG_FILE_H
#define COMPILER_PASSES_CONFIG_CONFIG_FILE_H

#include "compiler/driver/compilation.h"

/* Changes c->config and `severities` as the file says, if there is one. */
void read_config_file(Compilation *c, SeverityChoices *severities);

#endif
