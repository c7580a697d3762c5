/*
 * A folder to write files into, whatever their paths say: nothing lands outside it, no symlink
 * inside it is followed, and a file appears whole or not at all.
 */
#ifndef RUNTIME_HOST_TARGET_H
#define RUNTIME_HOST_TARGET_H

#include "formats/base/buffer.h"

/* Set `path` and zero the rest. The folder is made when the first file is written. */
typedef struct {
    const char *path;
    Buffer failure; /* why the last call did not succeed, with the path */
    bool is_open, has_folder;
    int root, folder;   /* descriptors; the folder that was used last stays open */
    Buffer folder_path; /* of that folder, from the root */
    Buffer name;        /* a component, with a NUL */
} Target;

/* What is at the path where a file is to go. From TARGET_DIFFERENT on, `failure` describes it. */
typedef enum {
    TARGET_ABSENT,
    TARGET_SAME,      /* a file with these bytes, executable if `mode` is */
    TARGET_DIFFERENT, /* another file */
    TARGET_BLOCKED,   /* a symlink, a folder, a file in place of a folder; or the path is bad */
    TARGET_FAILED,    /* the system refused */
} TargetState;

TargetState target_inspect(Target *target, Slice path, Slice bytes, unsigned mode);

/* Writes the file if it is absent or, with `replace`, different. Returns
 * TARGET_ABSENT if it wrote, and otherwise what it found or ran into. */
TargetState target_write(Target *target, Slice path, Slice bytes, unsigned mode, bool replace);

/* Adds a regular file's bytes to `out`. False if there is no such file, or it cannot be read. */
bool target_read(Target *target, Slice path, Buffer *out);

/* Removes a regular file, and the folders that this leaves empty. */
bool target_remove(Target *target, Slice path);

void target_close(Target *target);

/* Whether a path is relative, has no empty, `.` or `..` component, and stays out of `.git`. */
bool path_is_safe(Slice path);

#endif
