/* Writes skills from an artifact back to a folder, each file at its path from the root. */
#ifndef COMPILER_TOOLS_INSTALL_EXTRACT_H
#define COMPILER_TOOLS_INSTALL_EXTRACT_H

#include "compiler/support/arena.h"
#include "runtime/host/reader.h"

typedef struct {
    const char *folder;
    const bool *chosen;          /* one for each skill; NULL chooses all */
    bool force;                  /* replace files that differ */
    uint32_t written, unchanged; /* files, once it has run */
} Extraction;

/* Looks for conflicts first, and writes nothing if there is one. Failures go to the reader. */
bool extract_skills(Arena *arena, Reader *reader, Extraction *extraction);

#endif
