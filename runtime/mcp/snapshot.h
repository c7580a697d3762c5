/* One version of the served artifact, with the part of it that the filters let be seen. */
#ifndef RUNTIME_MCP_SNAPSHOT_H
#define RUNTIME_MCP_SNAPSHOT_H

#include "runtime/host/reader.h"

typedef struct {
    Slice id, name; /* NUL-terminated too */
    bool is_visible;
    bool goes_by_name; /* no other skill has that name or id */
} SnapshotSkill;

typedef struct {
    Reader reader;
    SnapshotSkill *skills;       /* all of them, by number */
    struct Resources *resources; /* made when they are first asked for */
} Snapshot;

/* Verifies a private copy of the file. Prints why if it fails, and then needs no closing. */
ExitStatus snapshot_open(Snapshot *snapshot, const Arguments *arguments, const char *path,
                         const skillrt_query *view);
void snapshot_close(Snapshot *snapshot);

static inline bool snapshot_shows(const Snapshot *snapshot, uint32_t skill) {
    return skill < snapshot->reader.info.skills && snapshot->skills[skill].is_visible;
}

/* Adds an id as an agent is shown it: by the skill's name, where that is enough. */
void snapshot_add_id(Snapshot *snapshot, Buffer *out, skillrt_ref ref);

#endif
