#include "compiler/tools/edit/snapshot.h"

#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

SnapshotFile *snapshot_find(const Snapshot *snapshot, const char *path) {
    uint32_t index = map_get(&snapshot->by_path, slice_of(path));
    return index == NONE ? NULL : &snapshot->files.items[index];
}

SnapshotFile *snapshot_put(Snapshot *snapshot, const char *path, Slice bytes) {
    uint32_t *index = map_at(snapshot->arena, &snapshot->by_path, slice_of(path));
    if (*index == NONE) {
        *index = snapshot->files.count;
        PUSH(snapshot->arena, snapshot->files, (SnapshotFile){.path = path});
    }
    snapshot->files.items[*index].bytes = bytes;
    return &snapshot->files.items[*index];
}

Snapshot snapshot_copy(const Snapshot *snapshot) {
    Snapshot copy = {.arena = snapshot->arena};
    FOR_EACH (const SnapshotFile, file, snapshot->files)
        *snapshot_put(&copy, file->path, file->bytes) = *file;
    return copy;
}

/* ---- Content ---- */

/* The folders that lead to the one being read: symlinks may join them in a ring. */
typedef struct Trail {
    const Entry *folder;
    const struct Trail *outer;
} Trail;

static bool trail_holds(const Trail *trail, const Entry *folder) {
    return trail && (trail->folder == folder || trail_holds(trail->outer, folder));
}

static bool leaves_trail(const Trail *trail, const Entry *entry) {
    while (trail && trail->outer)
        trail = trail->outer;
    return trail && !path_is_within(slice_of(entry->path), slice_of(trail->folder->path));
}

static void take_file(Snapshot *snapshot, Compilation *c, const Entry *entry, const char *path,
                      const Trail *trail) {
    Content content = {READ_OK, .bytes = entry->file ? entry->file->bytes : SLICE("")};
    if (!entry->file || !entry->file->is_readable)
        content =
            source_read(&c->library->tree, c->arena, entry, c->library->config.limits.file_size);
    if (content.outcome != READ_OK) {
        run_fail(c->run, EXIT_IO, "cannot read %s: %s", entry->path, content.cause);
        return;
    }
    SnapshotFile *file =
        snapshot_put(snapshot, path, content.bytes.size ? content.bytes : SLICE(""));
    file->original = file->bytes;
    file->is_executable =
        content.executable || (entry->file && (entry->file->flags & FILE_EXECUTABLE));
    file->is_shared = leaves_trail(trail, entry);
}

static void take(Snapshot *snapshot, Compilation *c, Entry *entry, const char *path,
                 const Trail *trail) {
    const Entry *target = entry_followed(entry);
    if (snapshot->files.count > c->library->config.limits.files) {
        run_fail(c->run, EXIT_BAD_INPUT, "symlinks make %s hold more than %u files", entry->path,
                 c->library->config.limits.files);
    } else if (!target || trail_holds(trail, target)) {
        SnapshotFile *file = snapshot_put(snapshot, path, SLICE(""));
        file->original = file->bytes;
        file->link = entry->link;
    } else if (target->type == ENTRY_FILE) {
        take_file(snapshot, c, target, path, trail);
    } else {
        FOR_EACH (Entry *, child, target->children)
            if (!c->run->failure)
                take(snapshot, c, *child,
                     path_join(snapshot->arena, slice_of(path), (*child)->name),
                     &(Trail){target, trail});
    }
}

bool snapshot_take(Snapshot *snapshot, Compilation *c, Entry *entry, const char *path) {
    take(snapshot, c, entry, path, NULL);
    return !c->run->failure;
}

/* ---- Writing ---- */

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

static void create_file(Writer *w, const SnapshotFile *file) {
    const char *path = path_of(w, file);
    make_folder(w, path_folder(slice_of(path)));
    int result = file->link ? symlink(file->link, path)
                            : open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                   file->is_executable ? 0777 : 0666);
    if (!note(w, result < 0 ? errno : 0, path))
        return;
    PUSH(w->arena, w->made, path);
    if (!file->link) {
        note(w, write_all(result, file->bytes), path);
        note(w, close(result) == 0 ? 0 : errno, path);
    }
}

static SnapshotFault finish(Writer *w) {
    while (w->fault.error && w->made.count)
        (void)remove(w->made.items[--w->made.count]);
    return w->fault;
}

SnapshotFault snapshot_create(const Snapshot *snapshot, const char *folder) {
    Writer w = {snapshot->arena, .folder = folder};
    FOR_EACH (const SnapshotFile, file, snapshot->files)
        if (!w.fault.error)
            create_file(&w, file);
    return finish(&w);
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
    ARRAY(Replacement) replacements = {0};
    FOR_EACH (const SnapshotFile, file, snapshot->files) {
        if (w.fault.error || !snapshot_file_is_changed(file))
            continue;
        if (!lies_in_folder(&w, file))
            note(&w, EXDEV, path_of(&w, file));
        else if (file->original.data)
            PUSH(w.arena, replacements, prepare_replacement(&w, file));
        else
            create_file(&w, file);
    }
    FOR_EACH (Replacement, replacement, replacements)
        if (note(&w, replacement_finish(replacement, w.fault.error), replacement->path))
            w.made.count = 0; /* the new files may now hold the only copy of some text */
    return finish(&w);
}

const char *snapshot_fault_message(Arena *arena, SnapshotFault fault) {
    const char *cause = strerror(fault.error);
    if (fault.error == ESTALE)
        cause = "it has changed since it was read";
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
