/* Pins each source, reads and patches it, and places it in the tree. */
#include "compiler/passes/source/mounting.h"
#include "compiler/support/path.h"
#include "runtime/host/sha256.h"

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const MountFile *)a)->path, ((const MountFile *)b)->path);
}

/* SHA-256 over "MODE SHA256 PATH\0" for each file, by path. Locks hold it, so it never changes. */
static const char *digest_of(Arena *arena, const MountFiles *files) {
    uint32_t count = files->list.count;
    MountFile *sorted = arena_copy(arena, files->list.items, count * sizeof *sorted);
    array_sort(sorted, count, sizeof *sorted, compare_paths);
    Buffer listing = arena_buffer(arena);
    uint8_t digest[SHA256_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        const char *mode = sorted[i].executable ? "755" : "644";
        sha256_of(sorted[i].bytes, digest);
        buffer_format(&listing, "%s %s %s%c", sorted[i].type == ENTRY_FILE ? mode : "120",
                      sha256_hex(digest).text, sorted[i].path, 0);
    }
    sha256_of(buffer_slice(&listing), digest);
    return arena_format(arena, "sha256:%s", sha256_hex(digest).text);
}

/* A folder on disk is meant to change, so only a release holds it to its pin. */
static bool needs_pin(const Run *run, const Mount *mount) {
    return run->options.pins == PINS_OBEY &&
           (mount->kind != MOUNT_PATH || run->options.overrides.release);
}

static bool verify_digest(Run *run, const Mount *mount, const char *locked) {
    if (!locked || strcmp(locked, mount->pin.digest) == 0)
        return true;
    if (mount->kind == MOUNT_PATH && !needs_pin(run, mount)) {
        if (run->options.pins == PINS_OBEY)
            run_note(run,
                     "the source '%s' has changed since it was locked; `skillc lock` records its "
                     "new digest",
                     mount->name);
        return true;
    }
    run_fail(run, EXIT_BAD_INPUT,
             "the source '%s' has the digest %s, but " LOCK_NAME
             " says %s; if its content was meant to change, run `skillc update`",
             mount->name, mount->pin.digest, locked);
    return false;
}

/* NULL if a folder on the way is skipped or excluded, or is no folder. */
static Entry *add_folders(const Lister *lister, Entry *folder, Slice path) {
    while (folder && path.size) {
        Slice name = slice_take(&path, '/');
        uint32_t index = map_get(
            &lister->tree->by_path,
            slice_of(path_join(&lister->run->worker->scratch, slice_of(folder->path), name)));
        folder = index == NONE ? tree_add(lister, folder, name, ENTRY_FOLDER)
                               : lister->tree->entries.items[index];
        folder = folder && folder->type == ENTRY_FOLDER ? folder : NULL;
    }
    return folder;
}

static void place_in_tree(const Lister *lister, const Mount *mount, const MountFiles *files) {
    Tree *tree = lister->tree;
    uint32_t first = tree->entries.count;
    Entry *top = tree_add(lister, tree->root, slice_of(mount->folder), ENTRY_FOLDER);
    if (!top) {
        run_fail(lister->run, EXIT_BAD_INPUT,
                 "the source '%s' cannot be placed at %s, which the library has or excludes; "
                 "rename one of them",
                 mount->name, mount->folder);
        return;
    }
    top->mount = mount;
    FOR_EACH (const MountFile, file, files->list) {
        Slice path = slice_of(file->path);
        Entry *folder = file->bytes.data ? add_folders(lister, top, path_folder(path)) : NULL;
        Entry *entry = folder ? tree_add(lister, folder, path_name(path), file->type) : NULL;
        if (entry) {
            entry->bytes = file->bytes;
            entry->link = file->type == ENTRY_SYMLINK ? file->bytes.data : NULL;
            entry->executable = file->executable;
        }
        arena_reset(&lister->run->worker->scratch);
    }
    finish_folder(tree, tree->root);
    for (uint32_t i = first; i < tree->entries.count; i++) {
        Entry *entry = tree->entries.items[i];
        entry->is_leftover |= entry->parent->is_leftover;
        finish_folder(tree, entry);
    }
}

static void mount_source(const Lister *lister, Mount *mount, Pin locked) {
    MountFiles files = {0};
    mount->pin.commit = locked.commit;
    if (!read_mount(lister, mount, &files))
        return;
    mount->pin.digest = digest_of(lister->run->arena, &files);
    bool is_sound = verify_digest(lister->run, mount, locked.digest);
    FOR_EACH (const char *, patch, mount->patches)
        is_sound = is_sound && apply_patch(lister, mount, *patch, &files);
    if (is_sound)
        place_in_tree(lister, mount, &files);
}

static bool is_moved(const Options *options, const Mount *mount) {
    return options->pins == PINS_MOVE &&
           (!options->moved_source || strcmp(options->moved_source, mount->name) == 0);
}

void mount_sources(Run *run, const Config *config, Tree *tree) {
    Lister lister = {run, config, tree};
    Pin *pins = NEW_ARRAY(run->arena, Pin, config->mounts.count);
    bool has_lock = false;
    if (!config->mounts.count || !read_lock(&lister, pins, &has_lock))
        return;
    for (uint32_t i = 0; i < config->mounts.count && run->status == EXIT_OK; i++) {
        Mount *mount = config->mounts.items[i];
        if (pins[i].digest || !needs_pin(run, mount))
            mount_source(&lister, mount, is_moved(&run->options, mount) ? (Pin){0} : pins[i]);
        else
            run_fail(run, EXIT_BAD_INPUT,
                     "the source '%s' is not pinned, since %s; run `skillc lock`", mount->name,
                     has_lock ? LOCK_NAME " lacks it as " CONFIG_NAME " now has it"
                              : "there is no " LOCK_NAME);
    }
}
