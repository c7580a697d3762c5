/* The one guard on options that name an output, so that a slip cannot cost anyone their work. */
#ifndef COMPILER_COMMANDS_OUTPUTS_H
#define COMPILER_COMMANDS_OUTPUTS_H

#include "runtime/host/arguments.h"

typedef enum {
    OUTPUT_ARTIFACT,
    OUTPUT_DEPFILE,
    OUTPUT_BASELINE,
    OUTPUT_RECORD, /* of a revision */
    OUTPUT_FOLDER, /* the tool itself decides on each file in it */
} OutputKind;

/* False, after a usage error, if the option names a file of a library that is not already of this
 * kind. That is any file in a skill's folder, or under the root of the command's first operand. */
bool may_write(const Arguments *arguments, const char *option, OutputKind kind);

/* The same for an output that is an operand; `label` is what the message calls it. */
bool may_write_path(const Arguments *arguments, const char *label, const char *path,
                    OutputKind kind);

#endif
