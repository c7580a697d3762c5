/* One version of the served artifact, with the part of it that the filters let be seen. */
#ifndef RUNTIME_MCP_EDITION_H
#define RUNTIME_MCP_EDITION_H

#include "runtime/host/reader.h"

typedef struct {
    Slice id, name; /* NUL-terminated too */
    bool is_visible;
    bool goes_by_name; /* no other skill has that name or id */
} Listed;

typedef struct {
    Reader reader;
    Listed *skills;              /* all of them, by number */
    struct Resources *resources; /* made when they are first asked for */
} Edition;

/* Verifies a private copy of the file. Prints why if it fails, and then needs no closing. */
ExitStatus edition_open(Edition *edition, const Arguments *arguments, const char *path,
                        const skillrt_query *view);
void edition_close(Edition *edition);

static inline bool edition_shows(const Edition *edition, uint32_t skill) {
    return skill < edition->reader.info.skills && edition->skills[skill].is_visible;
}

/* The skill that something is, or lies in. */
uint32_t edition_owner(Edition *edition, skillrt_ref ref);

/* Adds an id as an agent is shown it: by the skill's name, where that is enough. */
void edition_add_id(Edition *edition, Buffer *out, skillrt_ref ref);

#endif
