/* The safe repairs that diagnostics carry, gathered file by file. */
#ifndef COMPILER_TOOLS_FIX_REPAIR_H
#define COMPILER_TOOLS_FIX_REPAIR_H

#include "compiler/driver/driver.h"
#include "compiler/support/unified_diff.h"

typedef struct {
    DiffSide before, after; /* their paths are from the root, and lead through no symlink */
    ARRAY(const Diagnostic *) findings; /* those that it mends */
} Repair;

typedef ARRAY(Repair) Repairs;

bool encoding_is_known(const char *name);

/* Gives each finding of a legacy encoding its repair. Fails the run if a file is not in this one.
 */
void offer_conversions(Compilation *c, const char *encoding);

/* From the settled diagnostics. Of two edits that overlap, the later is left for another round. */
Repairs plan_repairs(Compilation *c);

/* Changes the file on disk, each step atomically. Returns why it could not, or NULL. */
const char *apply_repair(Compilation *c, const Repair *repair);

#endif
