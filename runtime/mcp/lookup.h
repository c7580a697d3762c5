/*
 * Finds what an agent means by an id, among the visible skills only. skillrt_find would not do
 * alone: what it says of a bad id tells which skills exist.
 */
#ifndef RUNTIME_MCP_LOOKUP_H
#define RUNTIME_MCP_LOOKUP_H

#include "runtime/mcp/snapshot.h"

/* Takes what skillrt_find takes. If it fails and `why` is not NULL, adds the nearest ids there. */
bool lookup_visible(Snapshot *snapshot, const skillrt_query *view, Slice id, skillrt_ref *ref,
                    Buffer *why);

#endif
