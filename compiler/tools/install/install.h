/* Lays an artifact's skills out side by side in a folder, as hosts read them. */
#ifndef COMPILER_TOOLS_INSTALL_INSTALL_H
#define COMPILER_TOOLS_INSTALL_INSTALL_H

#include "compiler/support/arena.h"
#include "runtime/host/reader.h"

typedef struct {
    const char *folder;
    const char *record;                   /* the file in it that lists what was written */
    const bool *chosen;                   /* one for each skill; NULL chooses all */
    bool force;                           /* replace and remove the user's files too */
    uint32_t written, unchanged, removed; /* files, once it has run */
} Installation;

/* Changes nothing if a file of the user's is in the way. Failures go to the reader. */
bool install_skills(Arena *arena, Reader *reader, Installation *installation);

#endif
