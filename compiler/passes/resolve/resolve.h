/* Turns what skills declare and state about each other into edges. */
#ifndef COMPILER_PASSES_RESOLVE_RESOLVE_H
#define COMPILER_PASSES_RESOLVE_RESOLVE_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"
#include "compiler/passes/resolve/grammar.h"

/* Adds the edges between atoms that a file's prose gives. Needs the rest of its skill, and no more.
 */
void resolve_references(const Grammar *grammar, Worker *worker, File *file);

/* Drops the mounted skills that are overridden, excluded, or neither in `only` nor required. */
void choose_mounted_skills(Run *run, Library *library);

/* Fills the library's names, the edges and each skill's successor. */
void resolve_edges(Run *run, Library *library);

/* The steps of resolve_edges. */
void resolve_frontmatter(Run *run, Library *library);
void resolve_annotations(Run *run, Library *library);
void resolve_prose(Run *run, Library *library);
void resolve_ports(Run *run, Library *library);

#endif
