/* The list that a site keeps of its own files, so that the next one replaces those and no others.
 */
#ifndef COMPILER_TOOLS_SITE_LEDGER_H
#define COMPILER_TOOLS_SITE_LEDGER_H

#include "compiler/tools/site/plan.h"
#include "runtime/host/target.h"

typedef struct {
    Arena *arena;
    Reader *reader; /* takes the failures */
    Target *target;
    const Plan *plan;
    ARRAY(Slice) stale; /* the earlier site's files that this one lacks */
} Ledger;

/* Checks that nothing foreign is in the way, then lists the old files with the new ones: so a run
 * that is cut short leaves nothing that the next does not know. */
bool ledger_open(Ledger *ledger, bool force);

/* Removes the stale files, and lists only the new. */
bool ledger_close(Ledger *ledger);

/* Writes a file of the site. */
void store_file(Reader *reader, Target *target, const char *path, Slice bytes);

#endif
