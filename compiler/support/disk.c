#define _GNU_SOURCE /* for O_TMPFILE */
#include "compiler/support/disk.h"

#include "compiler/support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIPE_READ_SIZE 4096
#define TEMPORARY_DIGITS 6
#define TEMPORARY_NAME_TRIES 1000

static int read_descriptor(Arena *arena, int descriptor, size_t limit, Slice *bytes,
                           struct stat *status) {
    if (fstat(descriptor, status) != 0)
        return errno;
    bool size_is_known = S_ISREG(status->st_mode) && status->st_size > 0;
    if (size_is_known && (uint64_t)status->st_size > limit)
        return EFBIG;
    size_t capacity = size_is_known ? (size_t)status->st_size : PIPE_READ_SIZE, size = 0;
    char *data = arena_allocate_raw(arena, capacity + 1);
    for (ssize_t got = 1; got != 0 && size < capacity;) {
        got = read(descriptor, data + size, capacity - size);
        if (got < 0 && errno != EINTR)
            return errno;
        size += got > 0 ? (size_t)got : 0;
        if (size > limit)
            return EFBIG;
        if (size == capacity && !size_is_known) {
            data = arena_resize(arena, data, capacity + 1, 2 * capacity + 1);
            capacity *= 2;
        }
    }
    if (!size_is_known)
        data = arena_resize(arena, data, capacity + 1, size + 1);
    data[size] = '\0';
    *bytes = (Slice){data, size};
    return 0;
}

int read_file(Arena *arena, const char *path, size_t limit, Slice *bytes) {
    return read_file_and_status(arena, path, limit, bytes, &(struct stat){0});
}

int read_file_and_status(Arena *arena, const char *path, size_t limit, Slice *bytes,
                         struct stat *status) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int error = read_descriptor(arena, descriptor, limit, bytes, status);
    close(descriptor);
    return error;
}

char *real_path(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return arena_string(arena, slice_of(resolved));
    Slice folder = path_folder(slice_of(path));
    if (errno != ENOENT || !realpath(folder.size ? arena_string(arena, folder) : ".", resolved))
        return NULL;
    return path_join(arena, slice_of(resolved), path_name(slice_of(path)));
}

mode_t item_format(DIR *directory, const struct dirent *item) {
#ifdef DTTOIF
    if (item->d_type != DT_UNKNOWN)
        return (mode_t)DTTOIF(item->d_type);
#endif
    struct stat status;
    if (fstatat(dirfd(directory), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        return status.st_mode;
    return errno == ENOENT ? 0 : S_IFREG; /* reading it will say what is wrong */
}

int write_all(int descriptor, Slice bytes) {
    while (bytes.size) {
        ssize_t written = write(descriptor, bytes.data, bytes.size);
        if (written < 0 && errno != EINTR)
            return errno;
        bytes = slice_from(bytes, written > 0 ? (size_t)written : 0);
    }
    return 0;
}

/* A file without a name vanishes however the process ends. Not every system has them. */
static bool open_unnamed(Arena *arena, Replacement *replacement, unsigned mode) {
#ifdef O_TMPFILE
    Slice folder = path_folder(slice_of(replacement->path));
    int descriptor = open(folder.size ? arena_string(arena, folder) : ".",
                          O_TMPFILE | O_RDWR | O_CLOEXEC, (mode_t)mode);
    if (descriptor < 0)
        return false;
    replacement->temporary_path = arena_format(arena, "/proc/self/fd/%d", descriptor);
    if (access(replacement->temporary_path, R_OK | W_OK) == 0)
        replacement->descriptor = descriptor;
    else
        close(descriptor);
#else
    (void)arena, (void)mode;
#endif
    return replacement->descriptor >= 0;
}

/* Gives the open file a temporary name, or creates one. Not mkstemp, which ignores the umask. */
static int take_name(Replacement *replacement, unsigned mode) {
    char *digits = replacement->name + strlen(replacement->name) - TEMPORARY_DIGITS;
    int result = -1;
    errno = EEXIST;
    for (unsigned i = 0; result < 0 && errno == EEXIST && i < TEMPORARY_NAME_TRIES; i++) {
        (void)snprintf(digits, TEMPORARY_DIGITS + 1, "%06x", ((unsigned)getpid() + i) & 0xFFFFFFU);
        if (replacement->descriptor >= 0)
            result = linkat(AT_FDCWD, replacement->temporary_path, AT_FDCWD, replacement->name,
                            AT_SYMLINK_FOLLOW);
        else
            result = replacement->descriptor =
                open(replacement->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, (mode_t)mode);
    }
    if (result < 0)
        return errno;
    replacement->temporary_path = replacement->name;
    return 0;
}

static bool has_name(const Replacement *replacement) {
    return replacement->temporary_path == replacement->name;
}

int replacement_begin(Arena *arena, Replacement *replacement, const char *path, unsigned mode) {
    *replacement = (Replacement){
        .path = path,
        .name = arena_format(arena, "%s" TEMPORARY_SUFFIX "%0*d", path, TEMPORARY_DIGITS, 0),
        .descriptor = -1,
    };
    /* Renaming over a device such as /dev/null would destroy it. */
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP;
    return open_unnamed(arena, replacement, mode) ? 0 : take_name(replacement, mode);
}

void replacement_cancel(Replacement *replacement) {
    replacement_finish(replacement, ECANCELED);
}

int replacement_finish(Replacement *replacement, int error) {
    if (replacement->descriptor < 0)
        return error;
    if (!error && fsync(replacement->descriptor) != 0)
        error = errno;
    if (!error && !has_name(replacement))
        error = take_name(replacement, 0);
    if (close(replacement->descriptor) != 0 && !error)
        error = errno;
    if (!error && rename(replacement->name, replacement->path) != 0)
        error = errno;
    if (error && has_name(replacement))
        unlink(replacement->name);
    replacement->descriptor = -1;
    return error;
}

int replace_file(Arena *arena, const char *path, Slice bytes, unsigned mode) {
    Replacement replacement;
    int error = replacement_begin(arena, &replacement, path, mode);
    if (!error)
        error = write_all(replacement.descriptor, bytes);
    return replacement_finish(&replacement, error);
}

void remove_tree(Arena *arena, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        unlink(path);
        return;
    }
    chmod(path, 0700); /* a run may leave a folder that cannot be written */
    ARRAY(const char *) children = {0};
    DIR *directory = opendir(path);
    for (const struct dirent *item; directory && (item = readdir(directory));)
        if (!slice_is_any(slice_of(item->d_name), ". .."))
            PUSH(arena, children, path_join(arena, slice_of(path), slice_of(item->d_name)));
    if (directory)
        closedir(directory);
    FOR_EACH (const char *, child, children)
        remove_tree(arena, *child);
    rmdir(path);
}

int make_folders(Arena *arena, Slice path) {
    const char *whole = arena_string(arena, path);
    if (!path.size || access(whole, F_OK) == 0)
        return 0;
    int error = make_folders(arena, path_folder(path));
    return error || mkdir(whole, 0777) == 0 || errno == EEXIST ? error : errno;
}

const char *make_temporary_folder(Arena *arena) {
    const char *parent = getenv("TMPDIR");
    char *folder =
        mkdtemp(arena_format(arena, "%s/skillc-XXXXXX", parent && *parent ? parent : "/tmp"));
    return folder ? real_path(arena, folder) : NULL;
}
