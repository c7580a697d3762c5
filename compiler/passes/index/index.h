/* Builds the sections that rank skills. */
#ifndef COMPILER_PASSES_INDEX_INDEX_H
#define COMPILER_PASSES_INDEX_INDEX_H

#include "compiler/driver/compilation.h"

/*
 * Runs once skills are selected and numbered, and their declared and stated edges are known. Fills
 * c->sections for each of INDEX_SECTIONS, and may add inferred edges to c->edges, in any order.
 */
void build_index(Compilation *c);

#endif
