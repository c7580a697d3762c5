#define _GNU_SOURCE /* for renameat2 */
#include "compiler/tools/install/staging.h"

#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define STAGE_NAME ".skillc" TEMPORARY_SUFFIX "000000"

static bool swap(const char *a, const char *b) {
#if defined(RENAME_EXCHANGE)
    return renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0;
#elif defined(RENAME_SWAP)
    return renamex_np(a, b, RENAME_SWAP) == 0;
#else
    (void)a, (void)b;
    return false;
#endif
}

static bool can_swap(Arena *arena, const char *folder) {
    const char *a = path_join(arena, slice_of(folder), SLICE("a"));
    const char *b = path_join(arena, slice_of(folder), SLICE("b"));
    return mkdir(a, 0700) == 0 && mkdir(b, 0700) == 0 && swap(a, b) && rmdir(a) == 0 &&
           rmdir(b) == 0;
}

static bool copy_by_links(Arena *arena, const char *from, const char *to) {
    struct stat status;
    if (lstat(from, &status) != 0)
        return errno == ENOENT;
    if (!S_ISDIR(status.st_mode))
        return linkat(AT_FDCWD, from, AT_FDCWD, to, 0) == 0;
    struct dirent **items = NULL;
    int count = mkdir(to, 0700) == 0 ? scandir(from, &items, NULL, NULL) : -1;
    bool is_whole = count >= 0;
    for (int i = 0; i < count; i++) {
        Slice name = slice_of(items[i]->d_name);
        if (is_whole && !slice_is_any(name, ". .."))
            is_whole = copy_by_links(arena, path_join(arena, slice_of(from), name),
                                     path_join(arena, slice_of(to), name));
        free(items[i]);
    }
    free(items);
    return is_whole && chown(to, status.st_uid, status.st_gid) == 0 &&
           chmod(to, status.st_mode & 07777) == 0;
}

static void aim_batch(Batch *batch, const char *path) {
    target_close(&batch->target);
    batch->target.path = path;
}

/* A swap would leave the user's shell in a folder that is then removed. */
static bool holds_current_folder(Arena *arena, const char *folder) {
    const char *here = real_path(arena, "."), *real = real_path(arena, folder);
    return here && real && path_is_within(slice_of(here), slice_of(real));
}

static bool stage_folder(const Staging *s) {
    const char *folder = path_join(s->arena, slice_of(s->root), s->folder);
    const char *copy = path_join(s->arena, slice_of(s->stage), s->folder);
    return !holds_current_folder(s->arena, folder) && mkdir(s->stage, 0777) == 0 &&
           can_swap(s->arena, s->stage) &&
           make_folders(s->arena, path_folder(slice_of(folder))) == 0 &&
           make_folders(s->arena, path_folder(slice_of(copy))) == 0 &&
           copy_by_links(s->arena, folder, copy);
}

/* A folder that is new, or that has lost all its files, has nothing to swap with. */
static void publish_folder(const Staging *s) {
    const char *folder = path_join(s->arena, slice_of(s->root), s->folder);
    const char *copy = path_join(s->arena, slice_of(s->stage), s->folder);
    if (swap(copy, folder) || (errno == ENOENT && rename(copy, folder) == 0) ||
        (errno == ENOENT && (rename(folder, copy) == 0 || errno == ENOENT)))
        return;
    s->batch->status = command_error(s->batch->arguments, EXIT_IO, "cannot replace %s: %s", folder,
                                     strerror(errno));
}

Staging staging_begin(Arena *arena, Batch *batch) {
    const char *root = batch->target.path;
    (void)make_folders(arena, slice_of(root)); /* the first write will say what is wrong */
    Staging staging = {arena, batch, root, path_join(arena, slice_of(root), SLICE(STAGE_NAME)),
                       .lock = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (staging.lock >= 0)
        (void)flock(staging.lock, LOCK_EX);
    remove_tree(arena, staging.stage);
    return staging;
}

void staging_enter(Staging *staging, Slice folder) {
    Batch *batch = staging->batch;
    if (slice_equal(folder, staging->folder))
        return;
    if (batch->target.path == staging->stage && batch_is_clear(batch))
        publish_folder(staging);
    remove_tree(staging->arena, staging->stage);
    staging->folder = folder;
    bool is_staged = folder.size && batch_is_clear(batch) && stage_folder(staging);
    aim_batch(batch, is_staged ? staging->stage : staging->root);
}

void staging_end(Staging *staging) {
    staging_enter(staging, SLICE(""));
    if (staging->lock >= 0)
        close(staging->lock);
}
