/* Quotes around a YAML value: the ones that someone meant, and the ones that would be right. */
#ifndef COMPILER_SYNTAX_YAML_QUOTING_H
#define COMPILER_SYNTAX_YAML_QUOTING_H

#include "compiler/support/arena.h"

/* A value that YAML rejects, less any quotes that were meant to enclose it: `'It's late'` loses
 * them, and `"This" or "that"` does not. Its lines are not folded. */
Slice yaml_meant_text(Arena *arena, Slice written);

/* Whether it opens a quote or bracket that it never closes. */
bool yaml_is_left_open(Slice written);

/* The text in quotes of the kind that needs the fewest escapes. Its lines stay as they are. */
Slice yaml_quote(Arena *arena, Slice text);

#endif
