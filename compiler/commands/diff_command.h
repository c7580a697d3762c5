/* What skillc diff shares with skillc update. */
#ifndef COMPILER_COMMANDS_DIFF_COMMAND_H
#define COMPILER_COMMANDS_DIFF_COMMAND_H

#include "runtime/host/arguments.h"

extern const Option diff_options[];

/* Prints the changes as those options say, and applies their gates. A failure has been printed. */
ExitStatus show_diff(const Arguments *arguments, const char *old_path, const char *new_path);

#endif
