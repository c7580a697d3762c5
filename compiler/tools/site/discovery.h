/* /.well-known/agent-skills/index.json, draft 0.2.0, and the archives that it lists. */
#ifndef COMPILER_TOOLS_SITE_DISCOVERY_H
#define COMPILER_TOOLS_SITE_DISCOVERY_H

#include "compiler/tools/site/plan.h"
#include "runtime/host/sha256.h"

/* Sets `listed_as`: the index takes only names of the specification's form, and each once. */
void choose_listed_skills(Arena *arena, Plan *plan);

/* Reports every file whose name no archive may hold. */
bool check_archive_names(Arena *arena, Reader *reader, const Plan *plan);

/* A skill's folder as a zip, with SKILL.md and its licence at the root. Failures go to the reader.
 */
Slice skill_archive(Arena *arena, Reader *reader, const Plan *plan, uint32_t index);

/* `digests` has one for each skill's archive. */
Slice discovery_index(Arena *arena, const Plan *plan, const HexDigest *digests);

#endif
