#include "runtime/host/target.h"

#include "formats/base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_NAME_SIZE 255
#define READ_SIZE 65536
#define TEMPORARY_FILE_TRIES 1000
#define OPEN_FOLDER (O_RDONLY | O_DIRECTORY | O_CLOEXEC)

/* Where a file lies: `name` is valid until the next call on the target. */
typedef struct {
    int folder;
    const char *name;
} Location;

bool path_is_safe(Slice path) {
    if (!path.size || slice_ends_with(path, SLICE("/")) || slice_find_byte(path, '\0') < path.size)
        return false;
    while (path.size) {
        Slice name = slice_take(&path, '/');
        if (!name.size || name.size > MAX_NAME_SIZE || slice_is_any(name, ". .. .git"))
            return false;
    }
    return true;
}

static Slice folder_of(Slice path) {
    while (path.size && path.data[--path.size] != '/')
        continue;
    return path;
}

static TargetState describe(Target *target, TargetState state, Slice path, const char *cause) {
    bool needs_slash = path.size && !slice_ends_with(slice_of(target->path), SLICE("/"));
    buffer_format(buffer_clear(&target->failure), "%s%s%.*s: %s", target->path,
                  needs_slash ? "/" : "", SLICE_ARGS(path), cause);
    return state;
}

static TargetState describe_errno(Target *target, Slice path) {
    return describe(target, TARGET_FAILED, path, strerror(errno));
}

static const char *terminated(Target *target, Slice name) {
    buffer_add(buffer_clear(&target->name), name);
    return buffer_string(&target->name);
}

static void forget_folder(Target *target) {
    if (target->has_folder)
        close(target->folder);
    target->has_folder = false;
}

/* The user named the root, so symlinks on the way to it are theirs to have. */
static bool open_root(Target *target, bool make) {
    if (target->is_open)
        return true;
    Slice path = slice_of(target->path);
    for (size_t end = 1; make && end <= path.size; end++)
        if ((end == path.size || path.data[end] == '/') &&
            mkdir(terminated(target, slice_range(path, 0, end)), 0777) != 0 && errno != EEXIST &&
            end == path.size)
            return false;
    target->root = open(target->path, OPEN_FOLDER);
    return target->is_open = target->root >= 0;
}

static int open_child(int folder, const char *name, bool make) {
    int child = openat(folder, name, OPEN_FOLDER | O_NOFOLLOW);
    if (child < 0 && errno == ENOENT && make &&
        (mkdirat(folder, name, 0777) == 0 || errno == EEXIST))
        child = openat(folder, name, OPEN_FOLDER | O_NOFOLLOW);
    return child;
}

static TargetState describe_obstacle(Target *target, Location at, Slice path) {
    int error = errno;
    struct stat status;
    if (fstatat(at.folder, at.name, &status, AT_SYMLINK_NOFOLLOW) != 0 || S_ISDIR(status.st_mode))
        return describe(target, TARGET_FAILED, path, strerror(error));
    return describe(target, TARGET_BLOCKED, path,
                    S_ISLNK(status.st_mode) ? "is a symlink, and nothing is written through one"
                                            : "is a file, where a folder is needed");
}

/* Opens a folder one component at a time. If it cannot, `state` says why. */
static bool open_folder(Target *target, Slice path, bool make, TargetState *state) {
    if (target->has_folder && slice_equal(path, buffer_slice(&target->folder_path)))
        return true;
    forget_folder(target);
    int folder = open_root(target, make) ? openat(target->root, ".", OPEN_FOLDER) : -1;
    if (folder < 0 && (errno != ENOENT || make))
        *state = describe_errno(target, SLICE(""));
    for (Slice rest = path; folder >= 0 && rest.size;) {
        Slice name = slice_take(&rest, '/');
        Location at = {folder, terminated(target, name)};
        folder = open_child(at.folder, at.name, make);
        if (folder < 0 && (errno != ENOENT || make))
            *state = describe_obstacle(
                target, at, slice_range(path, 0, (size_t)(name.data - path.data) + name.size));
        close(at.folder);
    }
    buffer_add(buffer_clear(&target->folder_path), path);
    target->folder = folder;
    return target->has_folder = folder >= 0;
}

static bool locate(Target *target, Slice path, bool make, Location *at, TargetState *state) {
    *state = TARGET_ABSENT;
    if (!path_is_safe(path)) {
        *state = describe(target, TARGET_BLOCKED, path, "is not a path that may be written");
        return false;
    }
    Slice folder = folder_of(path);
    if (!open_folder(target, folder, make, state))
        return false;
    *at = (Location){target->folder,
                     terminated(target, slice_from(path, folder.size + (folder.size > 0)))};
    return true;
}

static bool read_at(Location at, Buffer *out) {
    int file = openat(at.folder, at.name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    char block[READ_SIZE];
    ssize_t got = 0;
    while ((got = read(file, block, sizeof block)) > 0 || (got < 0 && errno == EINTR))
        buffer_append(out, block, (size_t)MAX(got, 0));
    int error = out->failed ? ENOMEM : errno;
    close(file);
    errno = error;
    return got == 0 && !out->failed;
}

static TargetState compare_bytes(Target *target, Location at, Slice path, Slice bytes) {
    Buffer present = {0};
    TargetState state = TARGET_SAME;
    if (!read_at(at, &present))
        state = describe_errno(target, path);
    else if (!slice_equal(buffer_slice(&present), bytes))
        state = describe(target, TARGET_DIFFERENT, path, "exists with other contents");
    buffer_free(&present);
    return state;
}

static TargetState inspect_at(Target *target, Location at, Slice path, Slice bytes, unsigned mode) {
    struct stat status;
    if (fstatat(at.folder, at.name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? TARGET_ABSENT : describe_errno(target, path);
    if (!S_ISREG(status.st_mode))
        return describe(target, TARGET_BLOCKED, path,
                        S_ISLNK(status.st_mode) ? "is a symlink, and nothing is written through one"
                                                : "exists, and is not a regular file");
    if ((uint64_t)status.st_size != bytes.size)
        return describe(target, TARGET_DIFFERENT, path, "exists with other contents");
    TargetState state = compare_bytes(target, at, path, bytes);
    if (state == TARGET_SAME && ((status.st_mode ^ mode) & S_IXUSR))
        return describe(target, TARGET_DIFFERENT, path, "exists with another mode");
    return state;
}

TargetState target_inspect(Target *target, Slice path, Slice bytes, unsigned mode) {
    Location at;
    TargetState state;
    if (!locate(target, path, false, &at, &state))
        return state;
    return inspect_at(target, at, path, bytes, mode);
}

/*
 * The name depends only on the file to be written, so whatever a killed run left is found and
 * removed by the next. The lock keeps two live writers of one file apart.
 */
static int open_temporary(Location at, char *name, size_t size) {
    (void)snprintf(name, size, ".skillc.tmp-%06x",
                   (unsigned)(hash_bytes(at.name, strlen(at.name)) & 0xFFFFFF));
    for (unsigned attempt = 0; attempt < TEMPORARY_FILE_TRIES; attempt++) {
        int flags = O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
        int file = openat(at.folder, name, flags, 0600);
        if (file < 0)
            return -1;
        (void)flock(file, LOCK_EX);
        struct stat held, named;
        if (fstat(file, &held) == 0 && fstatat(at.folder, name, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
            held.st_ino == named.st_ino) {
            if (S_ISREG(held.st_mode) && held.st_nlink == 1 && held.st_size == 0)
                return file;
            unlinkat(at.folder, name, 0);
        }
        close(file);
    }
    errno = EEXIST;
    return -1;
}

static int write_contents(int file, Slice bytes, unsigned mode) {
    while (bytes.size) {
        ssize_t written = write(file, bytes.data, bytes.size);
        if (written < 0 && errno != EINTR)
            return errno;
        bytes = slice_from(bytes, (size_t)MAX(written, 0));
    }
    return fchmod(file, (mode_t)mode) == 0 ? 0 : errno;
}

/* Renaming also spares whatever else is hard-linked to the old file. */
static int write_at(Location at, Slice bytes, unsigned mode) {
    char temporary[64];
    int file = open_temporary(at, temporary, sizeof temporary);
    if (file < 0)
        return errno;
    int error = write_contents(file, bytes, mode);
    int locked = fcntl(file, F_DUPFD_CLOEXEC, 0); /* closing may be what reports a full disk */
    if ((close(file) != 0 || locked < 0) && !error)
        error = errno;
    if (!error && renameat(at.folder, temporary, at.folder, at.name) != 0)
        error = errno;
    if (error)
        unlinkat(at.folder, temporary, 0);
    if (locked >= 0)
        close(locked);
    return error;
}

TargetState target_write(Target *target, Slice path, Slice bytes, unsigned mode, bool replace) {
    Location at;
    TargetState state;
    if (!locate(target, path, true, &at, &state))
        return state;
    state = inspect_at(target, at, path, bytes, mode);
    if (state != TARGET_ABSENT && !(state == TARGET_DIFFERENT && replace))
        return state;
    int error = write_at(at, bytes, mode);
    return error ? describe(target, TARGET_FAILED, path, strerror(error)) : TARGET_ABSENT;
}

static bool locate_regular_file(Target *target, Slice path, Location *at) {
    TargetState state;
    struct stat status;
    return locate(target, path, false, at, &state) &&
           fstatat(at->folder, at->name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISREG(status.st_mode);
}

bool target_read(Target *target, Slice path, Buffer *out) {
    Location at;
    return locate_regular_file(target, path, &at) && read_at(at, out);
}

bool target_remove(Target *target, Slice path) {
    Location at;
    TargetState state;
    if (!locate_regular_file(target, path, &at))
        return true;
    if (unlinkat(at.folder, at.name, 0) != 0) {
        describe_errno(target, path);
        return false;
    }
    do
        path = folder_of(path);
    while (path.size && locate(target, path, false, &at, &state) &&
           unlinkat(at.folder, at.name, AT_REMOVEDIR) == 0);
    return true;
}

void target_close(Target *target) {
    forget_folder(target);
    if (target->is_open)
        close(target->root);
    buffer_free(&target->failure);
    buffer_free(&target->folder_path);
    buffer_free(&target->name);
    *target = (Target){.path = target->path};
}
