/* Lets one compilation report on several parts of its library. */
#ifndef COMPILER_PASSES_SOURCE_SCOPE_H
#define COMPILER_PASSES_SOURCE_SCOPE_H

#include "compiler/driver/compilation.h"

/* The pass that takes in each of c->diagnostics.requests that has this library for its root. */
void widen_scope(Compilation *c);

/* For a path from the root that belongs to no skill. */
bool path_is_in_scope(const Compilation *c, const char *path);

#endif
