/* The files of a new skill. */
#ifndef COMPILER_TOOLS_EDIT_SCAFFOLD_H
#define COMPILER_TOOLS_EDIT_SCAFFOLD_H

#include "compiler/tools/edit/snapshot.h"

/* Why the graph profile would reject it, or NULL. */
const char *scaffold_name_fault(Slice name);
const char *scaffold_description_fault(Slice description);

/* An empty description is left for the author, and is an error until then. */
Snapshot scaffold_skill(Arena *arena, Slice name, Slice description);

#endif
