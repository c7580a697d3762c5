/* A skill as a zip file whose bytes depend only on its files' names, modes and contents. */
#ifndef COMPILER_TOOLS_PACKAGE_ZIP_H
#define COMPILER_TOOLS_PACKAGE_ZIP_H

#include "compiler/support/arena.h"

/* What every host looks for, whatever the letter case in the library. */
#define ARCHIVE_ENTRY_FILE "SKILL.md"

typedef struct {
    const char *name;
    Slice bytes;
    unsigned mode;
} ZipEntry;

typedef ARRAY(ZipEntry) ZipEntries;

/* NULL, or why an entry may not have this name. */
const char *zip_name_fault(Arena *arena, const char *name);

/* Sorts the entries by name, and deflates them in memory. NULL, or why it failed. */
const char *zip_write(Arena *arena, ZipEntries *entries, Slice *zip);

#endif
