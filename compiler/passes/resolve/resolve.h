/* Turns what skills declare and state about each other into edges. */
#ifndef COMPILER_PASSES_RESOLVE_RESOLVE_H
#define COMPILER_PASSES_RESOLVE_RESOLVE_H

#include "compiler/driver/compilation.h"

/* Fills c->names, c->edges and each skill's successor. */
void resolve_edges(Compilation *c);

/* Sorts c->edges as the artifact has them, and makes one of any that say the same. */
void merge_edges(Compilation *c);

/* The steps of resolve_edges. */
void resolve_frontmatter(Compilation *c);
void resolve_annotations(Compilation *c);
void resolve_prose(Compilation *c);
void resolve_ports(Compilation *c);

#endif
