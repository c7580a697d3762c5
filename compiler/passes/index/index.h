/* Builds the sections that rank skills. */
#ifndef COMPILER_PASSES_INDEX_INDEX_H
#define COMPILER_PASSES_INDEX_INDEX_H

#include "compiler/model/artifact.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

/*
 * Runs once skills are selected and numbered, and their declared and stated edges are known. Fills
 * the artifact's sections for each of INDEX_SECTIONS, and may add inferred edges to the edges, in
 * any order. `after_reading`, if not NULL, is called with each skill's index as soon as its text
 * and atoms are no longer needed.
 */
void build_index(Run *run, Library *library, Artifact *artifact, Job *after_reading, void *context);

#endif
