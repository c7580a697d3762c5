/* The list that a site keeps of its own files, so that the next one replaces those and no others.
 */
#ifndef COMPILER_TOOLS_SITE_FILE_LIST_H
#define COMPILER_TOOLS_SITE_FILE_LIST_H

#include "compiler/tools/site/plan.h"
#include "runtime/host/target.h"

typedef struct {
    Arena *arena;
    Reader *reader; /* takes the failures */
    Target *target;
    const Plan *plan;
    ARRAY(Slice) stale; /* the earlier site's files that this one lacks */
} FileList;

/* Checks that nothing foreign is in the way, then lists the old files with the new ones: so a run
 * that is cut short leaves nothing that the next does not know. */
bool file_list_open(FileList *list, bool force);

/* Removes the stale files, and lists only the new. */
bool file_list_close(FileList *list);

/* Writes a file of the site. */
void store_file(Reader *reader, Target *target, const char *path, Slice bytes);

#endif
