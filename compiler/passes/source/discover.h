/* Finds the skills in the tree, and the files that belong to each. */
#ifndef COMPILER_PASSES_SOURCE_DISCOVER_H
#define COMPILER_PASSES_SOURCE_DISCOVER_H

#include "compiler/driver/compilation.h"

#define ENTRY_FILE_NAME "SKILL.md"

/* Under these, a SKILL.md is a sample that its skill carries, not a skill. */
#define RESOURCE_FOLDERS "assets examples templates references scripts tests fixtures evals"

void discover_skills(Compilation *c);

/* Appends a file that is not read yet. `path` is where the skill sees it, from the root. */
File *skill_add_file(Arena *arena, Skill *skill, Entry *entry, const char *path);

#endif
