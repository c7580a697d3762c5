/* Makes a repair on disk, once it is sure that the file is still the one that was read. */
#include "compiler/tools/fix/repair.h"

#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define PERMISSION_BITS 07777U
#define READ_BITS 0444U

static const char *why_not_the_same(Arena *arena, const char *path, Slice expected) {
    const char *real = real_path(arena, path);
    if (!real)
        return strerror(errno);
    if (strcmp(real, path) != 0)
        return "it lies behind a symlink";
    Slice bytes;
    int error = read_file(arena, path, expected.size, &bytes);
    if (error && error != EFBIG)
        return strerror(error);
    return error || !slice_equal(bytes, expected) ? "it has changed since it was read" : NULL;
}

static int write_bytes(Arena *arena, const char *path, Slice bytes, const struct stat *status) {
    if (access(path, W_OK) != 0) /* a rename would pass over that */
        return errno;
    Replacement replacement;
    int error = replacement_begin(arena, &replacement, path, S_IRUSR | S_IWUSR);
    /* Only the superuser may give a file away; anyone else becomes its owner, as in an editor. */
    if (!error && fchown(replacement.descriptor, status->st_uid, status->st_gid) != 0 &&
        errno != EPERM && errno != EINVAL)
        error = errno;
    if (!error && fchmod(replacement.descriptor, status->st_mode & PERMISSION_BITS) != 0)
        error = errno;
    if (!error)
        error = write_all(replacement.descriptor, bytes);
    return replacement_finish(&replacement, error);
}

/* On a file system that ignores letter case, the new name already leads to the same file. */
static int rename_file(const char *from, const char *to) {
    struct stat old_status, new_status;
    if (lstat(from, &old_status) == 0 && lstat(to, &new_status) == 0 &&
        old_status.st_ino != new_status.st_ino)
        return EEXIST;
    return rename(from, to) == 0 ? 0 : errno;
}

const char *apply_repair(Compilation *c, const Repair *repair) {
    Slice root = slice_of(c->library->tree.root_path);
    const char *path = path_join(c->arena, root, slice_of(repair->before.path));
    const char *obstacle = why_not_the_same(c->arena, path, repair->before.bytes);
    if (obstacle)
        return obstacle;
    struct stat status;
    int error = lstat(path, &status) == 0 ? 0 : errno;
    if (!error && repair->after.executable && !repair->before.executable)
        status.st_mode |= (status.st_mode & READ_BITS) >> 2;
    if (!error && !slice_equal(repair->before.bytes, repair->after.bytes))
        error = write_bytes(c->arena, path, repair->after.bytes, &status);
    else if (!error && repair->after.executable != repair->before.executable)
        error = chmod(path, status.st_mode & PERMISSION_BITS) == 0 ? 0 : errno;
    if (!error && strcmp(repair->before.path, repair->after.path) != 0)
        error = rename_file(path, path_join(c->arena, root, slice_of(repair->after.path)));
    return error ? strerror(error) : NULL;
}
