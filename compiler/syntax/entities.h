/* HTML's character references, which Markdown has too. */
#ifndef COMPILER_SYNTAX_ENTITIES_H
#define COMPILER_SYNTAX_ENTITIES_H

#include "compiler/support/arena.h"

/* Adds what `&eacute;` or `&#233;` stands for; for an unknown name, the entity as it is written. */
void entity_add(Arena *scratch, Buffer *out, Slice entity);

#endif
