/* How a file's atoms fall into sections, and sections into sequences of steps. */
#ifndef RUNTIME_BUNDLE_OUTLINE_H
#define RUNTIME_BUNDLE_OUTLINE_H

#include "runtime/artifact/records.h"

/* Those of the skill's SKILL.md. */
Range entry_atoms(Cursor *cursor, uint32_t skill);

/* The atom that opens this one's section. */
uint32_t section_of(Cursor *cursor, uint32_t atom);

/* Just past the section that an atom opens, subsections included; past the atom if it opens none.
 */
uint32_t section_end(Cursor *cursor, uint32_t atom);

uint32_t tokens_in(Cursor *cursor, Range atoms);

/* False for a heading that only leads in to its subsections. */
bool says_something(Cursor *cursor, const SkillRecord *skill, uint32_t atom);

/* Whether the atom is, or lies in, a step to be carried out. */
bool is_in_procedure(Cursor *cursor, const SkillRecord *skill, uint32_t atom);

/* The first atom of the section around the steps, or other numbered sections, that hold this atom;
 * or NONE. */
uint32_t sequence_of(Cursor *cursor, const SkillRecord *skill, uint32_t atom);

#endif
