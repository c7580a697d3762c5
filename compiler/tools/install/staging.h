/*
 * Changes a folder in one step, so that a kill leaves all of its old files or all of its new ones.
 *
 * The folder is copied, by hard links, into a hidden folder of the batch's target. The batch then
 * works on that copy, which spares the original since it replaces files and never writes into one.
 * At the end the two folders swap places. On a file system without hard links or swaps, the batch
 * works on the folder itself.
 */
#ifndef COMPILER_TOOLS_INSTALL_STAGING_H
#define COMPILER_TOOLS_INSTALL_STAGING_H

#include "compiler/support/arena.h"
#include "compiler/tools/import/batch.h"

typedef struct {
    Arena *arena;
    Batch *batch;
    const char *root, *stage; /* the target's own folder, and the hidden one */
    Slice folder;             /* that is being changed */
    int lock;
} Staging;

/* Waits for any other staging of the target, and removes what a killed one has left. */
Staging staging_begin(Arena *arena, Batch *batch);

/* Finishes the last folder. From now on the batch may change only this one; or anything, file by
 * file, if `folder` is empty. */
void staging_enter(Staging *staging, Slice folder);

void staging_end(Staging *staging);

#endif
