/* A folder's files in memory, where they can be changed before anything is written. */
#ifndef COMPILER_TOOLS_EDIT_SNAPSHOT_H
#define COMPILER_TOOLS_EDIT_SNAPSHOT_H

#include "compiler/driver/driver.h"

typedef struct {
    const char *path; /* from the snapshot's folder */
    Slice bytes;
    Slice original;   /* as it was read; NULL data for a new file */
    const char *link; /* of a symlink that could not be followed, which is copied as it is */
    unsigned mode;    /* as it is on disk, if snapshot_complete has looked; else 0 */
    bool is_executable;
    bool is_shared; /* a symlink leads to it, outside the folder */
} SnapshotFile;

/* Set `arena` and zero the rest for an empty snapshot. */
typedef struct {
    Arena *arena;
    ARRAY(SnapshotFile) files;
    Map by_path;
} Snapshot;

/* What could not be written, and the errno value; 0 on success. */
typedef struct {
    int error;
    const char *path;
} SnapshotFault;

/* Each pointer lasts until a file is added. */
SnapshotFile *snapshot_find(const Snapshot *snapshot, const char *path);
SnapshotFile *snapshot_put(Snapshot *snapshot, const char *path, Slice bytes);

Snapshot snapshot_copy(const Snapshot *snapshot);

/* Reads a file, or all under a folder, through symlinks. False if that fails the compilation. */
bool snapshot_take(Snapshot *snapshot, Compilation *c, Entry *entry, const char *path);

/* For a copy of a folder that was taken: adds its files' exact modes, and the files that the
 * library ignores or excludes. What tools have left behind stays behind. */
bool snapshot_complete(Snapshot *snapshot, Compilation *c, const char *folder);

static inline bool snapshot_file_is_changed(const SnapshotFile *file) {
    return !file->original.data || !slice_equal(file->bytes, file->original);
}

/* Writes every file, making folders as needed. It overwrites none, and undoes a failure. A folder
 * that is absent or empty appears whole or not at all. */
SnapshotFault snapshot_create(const Snapshot *snapshot, const char *folder);

/* Writes the changes into the folder that the snapshot was read from. Nothing is written if one of
 * those files has changed there since, which gives ESTALE, or lies outside it by way of a symlink,
 * which gives EXDEV. Every file is whole on disk before the first gets its name, and new files get
 * theirs before any is replaced, so no text is lost however the process ends. */
SnapshotFault snapshot_update(const Snapshot *snapshot, const char *folder);

const char *snapshot_fault_message(Arena *arena, SnapshotFault fault);

/* 0 if the folder is empty or absent, else an errno value. */
int folder_vacancy(const char *folder);

#endif
