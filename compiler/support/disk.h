/* Reads and replaces whole files. Each function returns 0 or an errno value. */
#ifndef COMPILER_SUPPORT_DISK_H
#define COMPILER_SUPPORT_DISK_H

#include "compiler/support/arena.h"

#include <dirent.h>
#include <sys/stat.h>

/* What a temporary file's name adds to that of the file it will replace; six characters follow. */
#define TEMPORARY_SUFFIX ".tmp-"

/* The bytes are followed by a NUL. EFBIG past `limit`. Takes pipes too. */
int read_file(Arena *arena, const char *path, size_t limit, Slice *bytes);
int read_file_and_status(Arena *arena, const char *path, size_t limit, Slice *bytes,
                         struct stat *status);

/* The absolute path without symlinks, or NULL and errno. The last component need not exist. */
char *real_path(Arena *arena, const char *path);

/* For S_ISDIR and its like, without following a symlink; 0 if the item has vanished. Most file
 * systems say it with the name, which spares a system call for each file. */
mode_t item_format(DIR *directory, const struct dirent *item);

int write_all(int descriptor, Slice bytes);

int make_folders(Arena *arena, Slice path); /* as mkdir -p */

/* An absolute path under TMPDIR, or NULL and errno. */
const char *make_temporary_folder(Arena *arena);

/* As much of it as can be removed. No symlink is followed. */
void remove_tree(Arena *arena, const char *path);

/* A file that takes the place of another only once it is whole. */
typedef struct {
    const char *path;
    const char *temporary_path; /* opens it in this process; it may be in no folder yet */
    char *name; /* the one it has beside `path`, at the latest just before the end */
    int descriptor;
} Replacement;

/* `mode` is reduced by the umask. */
int replacement_begin(Arena *arena, Replacement *replacement, const char *path, unsigned mode);

/* Syncs and renames; or, if `error` is not 0 or that fails, removes the temporary file. */
int replacement_finish(Replacement *replacement, int error);
void replacement_cancel(Replacement *replacement);

int replace_file(Arena *arena, const char *path, Slice bytes, unsigned mode);

#endif
