/* Turns one long SKILL.md into an index and references. */
#ifndef COMPILER_TOOLS_SPLIT_SPLIT_H
#define COMPILER_TOOLS_SPLIT_SPLIT_H

#include "compiler/tools/edit/snapshot.h"

#define MAX_INDEX_LINES 100

typedef struct {
    Snapshot snapshot;   /* the whole skill, as it will be */
    Slice index;         /* the text of its SKILL.md */
    uint32_t references; /* how many are new; 0 if there was nothing to move */
    ARRAY(const char *) warnings;
} SplitResult;

/* Writes nothing. `destination` is the absolute folder that it is meant for, or NULL for the
 * skill's own. False if the compilation has failed. */
bool split_skill(Compilation *c, Skill *skill, const char *destination, SplitResult *result);

#endif
