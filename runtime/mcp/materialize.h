/*
 * Puts skills' files on disk, where an agent can run them. Each version of the library has a folder
 * of its own, so that a new artifact never changes a script that is running.
 */
#ifndef RUNTIME_MCP_MATERIALIZE_H
#define RUNTIME_MCP_MATERIALIZE_H

#include "runtime/mcp/snapshot.h"

/* Writes what is missing of a skill and its visible prerequisites, and overwrites nothing. The
 * note gets the skill's folder, or why there is none. */
bool materialize(Snapshot *snapshot, const char *folder, uint32_t skill, Buffer *note);

void add_materialized_path(Snapshot *snapshot, const char *folder, uint32_t file, Buffer *out);

#endif
