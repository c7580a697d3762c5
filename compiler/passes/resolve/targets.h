/* Finds the atom that a link, a path, a step's number or a title means, within one skill. */
#ifndef COMPILER_PASSES_RESOLVE_TARGETS_H
#define COMPILER_PASSES_RESOLVE_TARGETS_H

#include "compiler/model/steps.h"
#include "compiler/model/unit.h"

/* For one file's text. The maps are made when they are first asked. */
typedef struct {
    Arena *arena;
    const File *file;
    Map titles, steps; /* to atoms of the file */
    Map anchors;       /* by a file's path, a `#` and the anchor: to offsets */
} Targets;

/* Each gives NULL if there is no such atom, or if several are as likely. */
Atom *atom_at_path(Targets *targets, Slice written);
Atom *atom_of_step(Targets *targets, const Atom *from, Numbering step);
Atom *atom_titled(Targets *targets, Slice title);

/* The step that holds the atom, or NULL. */
Atom *enclosing_step(Atom *atom);

/* Whether the atom lies in the section that `section` opens, subsections included. */
bool atom_is_under(const Atom *atom, const Atom *section);

#endif
