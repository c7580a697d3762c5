/* Talks to the user on standard error. */
#ifndef COMPILER_SUPPORT_SAY_H
#define COMPILER_SUPPORT_SAY_H

#include "compiler/support/arena.h"

/* Prints one line, in which other people's text cannot act on a terminal. */
void say(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
