/*
 * A model's reply, as edits to atoms. Anything outside an edit is ignored.
 *
 *     @@ replace ID       @@ insert-after ID       @@ delete ID
 *     new text            new text
 *     @@ end              @@ end
 */
#ifndef COMPILER_TOOLS_REVISE_EDITS_H
#define COMPILER_TOOLS_REVISE_EDITS_H

#include "compiler/tools/edit/snapshot.h"

/* Its own Markdown, or a script: not a binary file, nor one that other skills share. */
bool atom_is_editable(const Atom *atom);

/* With the skill's name in place of its path. */
const char *atom_edit_id(Arena *arena, const Atom *atom);

/* Applies all of the edits to the snapshot of `skill`; or none, and returns what is wrong. */
const char *edits_apply(Snapshot *snapshot, const Skill *skill, Slice text);

#endif
