/* One cause, one finding. Baselines, comments and repairs still see each finding by itself. */
#ifndef COMPILER_REPORT_CAUSES_H
#define COMPILER_REPORT_CAUSES_H

#include "compiler/model/diagnostic.h"

typedef ARRAY(const Diagnostic *) Findings;

/* The list, with one finding in place of each group that shares a cause; its notes are the group.
 */
Findings join_by_cause(Arena *arena, const Diagnostics *diagnostics);

#endif
