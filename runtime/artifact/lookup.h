/* From ids to records, and back. */
#ifndef RUNTIME_ARTIFACT_LOOKUP_H
#define RUNTIME_ARTIFACT_LOOKUP_H

#include "runtime/artifact/records.h"

/* By id, else by name. NONE and a fault if there is no such skill, or more than one. */
uint32_t lookup_skill(Cursor *cursor, Slice id);

/* Any id. False and a fault if it names nothing. */
bool lookup_ref(Cursor *cursor, Slice id, skillrt_ref *ref);

typedef enum {
    ID_CANONICAL, /* by the skill's path */
    ID_FOR_AGENT, /* by its name, where that finds it */
    ID_LOCAL,     /* with the skill left out */
} IdStyle;

void ref_add_id(Cursor *cursor, Buffer *out, skillrt_ref ref, IdStyle style);

/* For a ref that a caller gave: false and a fault if it is out of range. */
bool ref_exists(Cursor *cursor, skillrt_ref ref);

#endif
