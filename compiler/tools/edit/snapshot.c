#include "compiler/tools/edit/snapshot.h"

#include "compiler/support/disk.h"
#include "compiler/support/leftovers.h"
#include "compiler/support/path.h"

#include <errno.h>
#include <stdlib.h>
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
            if (!c->run->failure &&
                (!(*child)->is_leftover || (*child)->type == ENTRY_FOLDER || (*child)->file))
                take(snapshot, c, *child,
                     path_join(snapshot->arena, slice_of(path), (*child)->name),
                     &(Trail){target, trail});
    }
}

bool snapshot_take(Snapshot *snapshot, Compilation *c, Entry *entry, const char *path) {
    take(snapshot, c, entry, path, NULL);
    return !c->run->failure;
}

static bool is_leftover_folder(Arena *arena, const char *path, struct dirent *const *items,
                               int count) {
    for (int i = 0; i < count; i++)
        if (name_marks_leftover_folder(slice_of(items[i]->d_name)))
            return access(path_join(arena, slice_of(path), SLICE(ENTRY_FILE_NAME)), F_OK) != 0;
    return false;
}

static void complete(Snapshot *snapshot, Compilation *c, const char *top, const char *path);

static void complete_folder(Snapshot *snapshot, Compilation *c, const char *top, const char *path) {
    const char *folder = path_join(c->arena, slice_of(top), slice_of(path));
    struct dirent **items = NULL;
    int count = scandir(folder, &items, NULL, alphasort);
    if (count < 0)
        run_fail(c->run, EXIT_IO, "cannot list %s: %s", folder, strerror(errno));
    bool is_leftover = is_leftover_folder(c->arena, folder, items, count);
    for (int i = 0; i < count; i++) {
        if (!is_leftover && !slice_is_any(slice_of(items[i]->d_name), ". .. .git"))
            complete(snapshot, c, top,
                     path_join(c->arena, slice_of(path), slice_of(items[i]->d_name)));
        free(items[i]);
    }
    free(items);
}

static void complete(Snapshot *snapshot, Compilation *c, const char *top, const char *path) {
    const char *on_disk = path_join(c->arena, slice_of(top), slice_of(path));
    SnapshotFile *file = snapshot_find(snapshot, path);
    struct stat status;
    if (lstat(on_disk, &status) != 0 ||
        (!file && name_is_leftover(path_name(slice_of(path)), S_ISDIR(status.st_mode))))
        return;
    if (S_ISDIR(status.st_mode))
        complete_folder(snapshot, c, top, path);
    if (!S_ISREG(status.st_mode))
        return;
    if (!file) {
        file = snapshot_put(snapshot, path, SLICE(""));
        int error = read_file(c->arena, on_disk, c->library->config.limits.file_size, &file->bytes);
        if (error)
            run_fail(c->run, EXIT_IO, "cannot read %s: %s", on_disk, strerror(error));
        file->original = file->bytes;
    }
    file->mode = status.st_mode & 0777U;
}

bool snapshot_complete(Snapshot *snapshot, Compilation *c, const char *folder) {
    complete_folder(snapshot, c, folder, "");
    return !c->run->failure;
}
