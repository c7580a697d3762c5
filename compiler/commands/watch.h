/* --watch: runs a command again whenever something that it read has changed. */
#ifndef COMPILER_COMMANDS_WATCH_H
#define COMPILER_COMMANDS_WATCH_H

#include "compiler/driver/driver.h"
#include "runtime/host/arguments.h"

extern const Option watch_options[];

typedef struct Watch Watch;

/* `watch` is NULL without the option. */
typedef ExitStatus WatchedCommand(const Arguments *arguments, Watch *watch);

/* With the option, returns only after wrong usage, or if there is nothing to watch. */
ExitStatus run_watched(const Arguments *arguments, WatchedCommand *command);

/* Notes what a compilation has read. */
void watch_inputs(Watch *watch, const Compilation *c);

#endif
