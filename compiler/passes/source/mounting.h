/* The steps of mounting a source. Each that returns false or NULL has failed the run. */
#ifndef COMPILER_PASSES_SOURCE_MOUNTING_H
#define COMPILER_PASSES_SOURCE_MOUNTING_H

#include "compiler/passes/source/listing.h"

/* A file, symlink or submodule of a source. */
typedef struct {
    const char *path; /* from the source's folder */
    EntryType type;
    Slice bytes; /* of a symlink, what it says; NULL data once a patch has deleted it */
    bool executable;
} MountFile;

typedef struct {
    ARRAY(MountFile) list;
    Map by_path;
} MountFiles;

/* Each pointer lasts until a file is added. */
MountFile *mount_file_at(const MountFiles *files, Slice path);
void mount_file_put(Arena *arena, MountFiles *files, MountFile file);

/* The repository in the store that holds `*commit`, fetched if need be. If that is NULL, it is set
 * to where the source's ref points now. */
const char *store_fetch(const Lister *lister, const Mount *mount, const char **commit);

/* Reads a source that is pinned already, if it is a repository. */
bool read_mount(const Lister *lister, Mount *mount, MountFiles *files);

/* `path` is the patch's, from the root. */
bool apply_patch(const Lister *lister, const Mount *mount, const char *path, MountFiles *files);

/* Sets a pin for each mount, in their order: zeroed unless the lock has one that still stands. */
bool read_lock(const Lister *lister, Pin *pins, bool *is_present);

#endif
