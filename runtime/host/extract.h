/* Writes skills from an artifact back to a folder, each file at its path from the root. */
#ifndef RUNTIME_HOST_EXTRACT_H
#define RUNTIME_HOST_EXTRACT_H

#include "runtime/host/reader.h"

typedef struct {
    const char *folder;
    const bool *chosen;          /* one for each skill; NULL chooses all */
    bool force;                  /* replace files that differ */
    uint32_t written, unchanged; /* files, once it has run */
} Extraction;

/* Looks for conflicts first, and writes nothing if there is one. Failures go to the reader. */
bool extract_skills(Reader *reader, Extraction *extraction);

/* Marks a skill, and all that it requires by declared and stated edges. */
bool choose_with_requirements(Reader *reader, uint32_t skill, bool *chosen);

/* Adds a file's path from the library's root. False if it does not lie safely inside. */
bool file_add_root_path(Buffer *out, const char *skill_id, const char *file_path);

#endif
