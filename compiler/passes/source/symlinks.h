/* Follows symlinks through the listed tree, so that every source gives the same answer. */
#ifndef COMPILER_PASSES_SOURCE_SYMLINKS_H
#define COMPILER_PASSES_SOURCE_SYMLINKS_H

#include "compiler/driver/compilation.h"

/* Sets the target of each symlink that stays inside the root, and reports the others. */
void follow_symlinks(Compilation *c);

#endif
