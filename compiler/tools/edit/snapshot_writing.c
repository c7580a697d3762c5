/* Writes a snapshot to disk, so that a failure or a kill loses nothing. */
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/tools/edit/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    const char *folder;
    ARRAY(const char *) made; /* files and folders, in order */
    SnapshotFault fault;
} Writer;

static bool note(Writer *w, int error, const char *path) {
    if (error && !w->fault.error)
        w->fault = (SnapshotFault){error, path};
    return !error;
}

static const char *path_of(const Writer *w, const SnapshotFile *file) {
    return path_join(w->arena, slice_of(w->folder), slice_of(file->path));
}

static void make_folder(Writer *w, Slice folder) {
    const char *path = arena_string(w->arena, folder);
    if (!folder.size || access(path, F_OK) == 0 || slice_equal(path_folder(folder), folder))
        return;
    make_folder(w, path_folder(folder));
    if (mkdir(path, 0777) == 0)
        PUSH(w->arena, w->made, path);
    else if (errno != EEXIST)
        note(w, errno, path);
}

static unsigned mode_of(const SnapshotFile *file) {
    return file->is_executable ? 0777 : 0666;
}

static void create_file(Writer *w, const SnapshotFile *file) {
    const char *path = path_of(w, file);
    make_folder(w, path_folder(slice_of(path)));
    int result = file->link ? symlink(file->link, path)
                            : open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                   file->mode ? file->mode : mode_of(file));
    if (!note(w, result < 0 ? errno : 0, path))
        return;
    PUSH(w->arena, w->made, path);
    if (!file->link) {
        note(w, write_all(result, file->bytes), path);
        note(w, !file->mode || fchmod(result, file->mode) == 0 ? 0 : errno, path);
        note(w, close(result) == 0 ? 0 : errno, path);
    }
}

/* See text_as_saved. A file that was there is the one to convert, so it is the one to name. */
static void refuse_guessed_encodings(Writer *w, const Snapshot *snapshot) {
    FOR_EACH (const SnapshotFile, file, snapshot->files)
        note(w, !file->bytes.data && file->original.size ? EILSEQ : 0, file->path);
}

static SnapshotFault finish(Writer *w) {
    while (w->fault.error && w->made.count)
        (void)remove(w->made.items[--w->made.count]);
    return w->fault;
}

/* A folder beside this one, to be renamed over it; or NULL if it has to be filled where it is. */
static const char *make_staging_folder(Writer *w, const char **real) {
    Slice folder = slice_of(w->folder);
    while (folder.size > 1 && slice_ends_with(folder, SLICE("/")))
        folder.size--;
    make_folder(w, path_folder(folder));
    *real = real_path(w->arena, arena_string(w->arena, folder));
    if (!*real || folder_vacancy(*real) || slice_is(slice_of(real_path(w->arena, ".")), *real))
        return NULL;
    const char *staging =
        arena_format(w->arena, "%s" TEMPORARY_SUFFIX "%06x", *real, (unsigned)getpid() & 0xFFFFFFU);
    struct stat wanted, made;
    bool exists = stat(*real, &wanted) == 0;
    if (mkdir(staging, 0777) != 0)
        return NULL;
    if (exists && (stat(staging, &made) != 0 || made.st_dev != wanted.st_dev || /* a mount point */
                   chmod(staging, wanted.st_mode & 07777) != 0)) {
        rmdir(staging);
        return NULL;
    }
    PUSH(w->arena, w->made, staging);
    return staging;
}

SnapshotFault snapshot_create(const Snapshot *snapshot, const char *folder) {
    Writer w = {snapshot->arena, .folder = folder};
    refuse_guessed_encodings(&w, snapshot);
    const char *real = NULL, *staging = w.fault.error ? NULL : make_staging_folder(&w, &real);
    w.folder = staging ? staging : folder;
    FOR_EACH (const SnapshotFile, file, snapshot->files)
        if (!w.fault.error)
            create_file(&w, file);
    if (staging && w.fault.error)
        w.fault.path = arena_format(w.arena, "%s%s", folder, w.fault.path + strlen(staging));
    else if (staging)
        note(&w, rename(staging, real) == 0 ? 0 : errno, folder);
    return finish(&w);
}

static Replacement prepare_new_file(Writer *w, const SnapshotFile *file) {
    Replacement replacement = {.descriptor = -1};
    const char *path = path_of(w, file);
    struct stat status;
    make_folder(w, path_folder(slice_of(path)));
    if (note(w, lstat(path, &status) == 0 ? EEXIST : 0, path) &&
        note(w, replacement_begin(w->arena, &replacement, path, mode_of(file)), path))
        note(w, write_all(replacement.descriptor, file->bytes), path);
    return replacement;
}

/* Writes the new bytes beside the file that a path leads to, with that file's mode. */
static Replacement prepare_replacement(Writer *w, const SnapshotFile *file) {
    Replacement replacement = {.descriptor = -1};
    const char *path = path_of(w, file), *real = real_path(w->arena, path);
    struct stat status;
    if (!real || stat(real, &status) != 0) {
        note(w, errno, path);
        return replacement;
    }
    Slice now;
    if (note(w, read_file(w->arena, real, (size_t)status.st_size, &now), path) &&
        note(w, slice_equal(now, file->original) ? 0 : ESTALE, path) &&
        note(w, replacement_begin(w->arena, &replacement, real, 0600), path) &&
        note(w, fchmod(replacement.descriptor, status.st_mode & 07777) == 0 ? 0 : errno, path))
        note(w, write_all(replacement.descriptor, file->bytes), path);
    return replacement;
}

/* By the nearest part of its path that exists. */
static bool lies_in_folder(const Writer *w, const SnapshotFile *file) {
    const char *folder = real_path(w->arena, w->folder), *real = NULL;
    for (Slice at = slice_of(path_of(w, file)); at.size && !real; at = path_folder(at))
        real = real_path(w->arena, arena_string(w->arena, at));
    return !folder || !real || path_is_within(slice_of(real), slice_of(folder));
}

SnapshotFault snapshot_update(const Snapshot *snapshot, const char *folder) {
    Writer w = {snapshot->arena, .folder = folder};
    ARRAY(Replacement) additions = {0}, replacements = {0};
    refuse_guessed_encodings(&w, snapshot);
    FOR_EACH (const SnapshotFile, file, snapshot->files) {
        if (w.fault.error || !snapshot_file_is_changed(file))
            continue;
        if (!lies_in_folder(&w, file))
            note(&w, EXDEV, path_of(&w, file));
        else if (file->original.data)
            PUSH(w.arena, replacements, prepare_replacement(&w, file));
        else
            PUSH(w.arena, additions, prepare_new_file(&w, file));
    }
    /* Syncing is slow, so it is over before the first name is given. */
    FOR_EACH (Replacement, each, additions)
        note(&w, w.fault.error || fsync(each->descriptor) == 0 ? 0 : errno, each->path);
    FOR_EACH (Replacement, each, replacements)
        note(&w, w.fault.error || fsync(each->descriptor) == 0 ? 0 : errno, each->path);
    FOR_EACH (Replacement, addition, additions)
        if (note(&w, replacement_finish(addition, w.fault.error), addition->path))
            PUSH(w.arena, w.made, addition->path);
    FOR_EACH (Replacement, replacement, replacements)
        if (note(&w, replacement_finish(replacement, w.fault.error), replacement->path))
            w.made.count = 0; /* the new files may now hold the only copy of some text */
    return finish(&w);
}

const char *snapshot_fault_message(Arena *arena, SnapshotFault fault) {
    const char *cause = strerror(fault.error);
    if (fault.error == ESTALE)
        cause = "it has changed since it was read";
    if (fault.error == EILSEQ)
        cause = "it is not UTF-8, and rewriting could garble it; convert it first, with `skillc "
                "fix --encoding NAME`";
    if (fault.error == EXDEV)
        cause = "a symlink leads it out of the skill, where others may share it";
    return arena_format(arena, "cannot write %s: %s", fault.path, cause);
}

int folder_vacancy(const char *folder) {
    DIR *directory = opendir(folder);
    if (!directory)
        return errno == ENOENT ? 0 : errno;
    int error = 0;
    for (const struct dirent *item; !error && (item = readdir(directory));)
        error = slice_is_any(slice_of(item->d_name), ". ..") ? 0 : ENOTEMPTY;
    closedir(directory);
    return error;
}
