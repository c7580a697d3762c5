/* What the commands that read a skill tree share. */
#ifndef COMPILER_COMMANDS_COMMON_H
#define COMPILER_COMMANDS_COMMON_H

#include "compiler/driver/driver.h"
#include "runtime/host/arguments.h"

/* Lives until the command returns. */
static inline Arena *command_arena(const Arguments *arguments) {
    return arguments->host;
}

extern const Option source_options[];    /* where the tree comes from */
extern const Option diagnosis_options[]; /* how strictly it is judged */

/* Takes both groups, and the first operand as the folder. False after a usage error. */
bool take_options(const Arguments *arguments, Options *options);

/* Prints the failure, if there was one, frees the compilation, and returns the exit status. */
ExitStatus conclude(const Arguments *arguments, Compilation *c);

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
