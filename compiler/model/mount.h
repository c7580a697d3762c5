/*
 * Other people's skills. Each entry of `sources` in skillc.yaml is a mount: its files are read into
 * memory, patched, and placed in the tree under the folder @NAME. From there on they are compiled
 * like the library's own.
 */
#ifndef COMPILER_MODEL_MOUNT_H
#define COMPILER_MODEL_MOUNT_H

#include "compiler/support/arena.h"
#include "compiler/support/ignore.h"

#define LOCK_NAME "skillc.lock"

typedef enum {
    MOUNT_GIT,
    MOUNT_PATH,
    MOUNT_ARTIFACT,
    MOUNT_KIND_COUNT
} MountKind;

/* What a source was when it was locked, or is now. */
typedef struct {
    const char *commit; /* NULL unless it is a repository */
    const char *digest; /* of its files, before any patch */
} Pin;

typedef ARRAY(const char *) Strings;

typedef struct Mount {
    const char *name, *folder; /* acme and @acme */
    MountKind kind;
    const char *location;       /* as written */
    const char *shown_location; /* the same without credentials */
    const char *ref, *subdir;   /* "" if not given */
    Strings only, excluded_names, patches;
    const IgnoreRule *exclude; /* for paths from its folder, with a slash before them */
    const char
        *folder_in_root; /* of a path that lies inside the library, and is read only as a source */
    Pin pin;             /* set by mount_sources */
} Mount;

/* The key that skillc.yaml and the lock have for it. */
static inline const char *mount_kind_name(MountKind kind) {
    return kind == MOUNT_GIT ? "git" : kind == MOUNT_PATH ? "path" : "artifact";
}

#endif
