/* Reads a folder on disk; inside a repository, less ignored files that git does not track. */
#include "compiler/passes/source/checkout.h"
#include "compiler/passes/source/repository.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include "compiler/passes/source/listing.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Source source;
    const char *root, *named; /* absolute; the latter is the folder that the command was given */
    const char *outputs[2];   /* absolute, or NULL */
    const char *cache;        /* likewise */
    bool root_is_given;
    Checkout *checkout; /* at the folder that was listed last */
} Folder;

typedef struct {
    const char *name;
    EntryType type;
} Item;

/* What one folder holds. */
typedef struct {
    const char *path; /* absolute */
    ARRAY(Item) items;
    Arena memory; /* of the items */
    bool has_repository, has_ignore_rules;
    int error;
} Listing;

static bool may_hold_secrets(Slice name) {
    return slice_is(name, ".env") ||
           (slice_starts_with(name, SLICE(".env.")) &&
            !slice_is_any(path_extension(name), "example sample template"));
}

static bool is_output(const Folder *source, Slice path) {
    return slice_equal(path, slice_of(source->outputs[0])) ||
           slice_equal(path, slice_of(source->outputs[1])) ||
           slice_equal(path, slice_of(source->cache));
}

static bool is_hidden(Run *run, const Folder *source, const char *path, const Item *item) {
    bool is_folder = item->type == ENTRY_FOLDER;
    if (!is_folder &&
        may_hold_secrets(slice_of(item->name))) /* `git add .` stages one by accident */
        return !checkout_has_committed(run, source->checkout, path);
    return checkout_ignores(source->checkout, path, is_folder) &&
           !path_is_within(slice_of(source->named), slice_of(path)) &&
           !checkout_tracks(run, source->checkout, path);
}

static const char *read_link(Arena *arena, const char *path) {
    char link[PATH_MAX];
    ssize_t size = readlink(path, link, sizeof link);
    return arena_string(arena, (Slice){link, size > 0 ? (size_t)size : 0});
}

static void add_child(const Lister *lister, const Folder *source, Entry *folder, Slice folder_path,
                      const Item *item) {
    Run *run = lister->run;
    Slice name = slice_of(item->name);
    const char *path = path_join(&run->worker->scratch, folder_path, name);
    if (is_output(source, slice_of(path)))
        return;
    if (is_hidden(run, source, path, item)) {
        if (!folder->is_leftover)
            report_ignored_skills(lister,
                                  path_join(&run->worker->scratch, slice_of(folder->path), name),
                                  item->type == ENTRY_FOLDER);
        return;
    }
    Entry *entry = tree_add(lister, folder, name, item->type);
    if (entry && entry->type == ENTRY_SYMLINK)
        entry->link = read_link(run->arena, path);
}

static void note_item(Listing *listing, Slice name, mode_t format) {
    Arena *arena = &listing->memory;
    EntryType type = S_ISDIR(format) ? ENTRY_FOLDER : ENTRY_FILE;
    listing->has_ignore_rules |= slice_equal_caseless(name, SLICE(".gitignore"));
    if (slice_is(name, ".git"))
        listing->has_repository = true;
    else if (!slice_is_any(name, ". ..") && (S_ISREG(format) || S_ISDIR(format) || S_ISLNK(format)))
        PUSH(arena, listing->items,
             (Item){arena_string(arena, name), S_ISLNK(format) ? ENTRY_SYMLINK : type});
}

static void read_folder(Worker *worker, void *listings, size_t index) {
    Listing *listing = (Listing *)listings + index;
    listing->memory.escape = worker->arena.escape;
    DIR *directory = opendir(listing->path);
    if (!directory) {
        listing->error = errno;
        return;
    }
    errno = 0;
    for (const struct dirent *item; (item = readdir(directory)); errno = 0)
        note_item(listing, slice_of(item->d_name), item_format(directory, item));
    listing->error = errno;
    closedir(directory);
}

static void enter_folder(Run *run, Folder *source, Checkout *outer, const Listing *listing) {
    const char *path = listing->path;
    bool is_top = listing->has_repository && !run->options.no_git &&
                  holds_repository(&run->worker->scratch, slice_of(path));
    source->checkout = checkout_switch(
        source->checkout, is_top ? checkout_enter_top(run, outer, path)
                                 : checkout_enter(run, outer, path, listing->has_ignore_rules));
    if (strcmp(path, source->named) == 0) /* whoever names an ignored folder means its files */
        checkout_reveal(run, source->checkout);
}

static void add_children(const Lister *lister, Folder *source, Entry *folder,
                         const Listing *listing) {
    Run *run = lister->run;
    enter_folder(run, source, folder->parent ? folder->parent->checkout : source->checkout,
                 listing);
    folder->checkout = source->checkout;
    if (listing->error && !folder->is_leftover)
        report_path(run->worker, CODE_UNREADABLE_FILE, NULL, *folder->path ? folder->path : ".",
                    "cannot list this folder: %s", strerror(listing->error));
    else if (!listing->error && !listing->items.count && folder->parent &&
             checkout_has_submodule(run, source->checkout, listing->path))
        folder->type = ENTRY_SUBMODULE;
    FOR_EACH (const Item, item, listing->items)
        add_child(lister, source, folder, slice_of(listing->path), item);
    arena_reset(&run->worker->scratch);
}

/* The system calls run on the pool; git and the tree take one folder at a time. */
static void list(Source *base, const Lister *lister, Entry *const *folders, uint32_t count) {
    Run *run = lister->run;
    Folder *source = (Folder *)base;
    if (run->cache && !source->cache)
        source->cache = real_path(run->arena, cache_folder(run->cache));
    Arena arena = {.escape = run->arena->escape, .is_one_of_many = true};
    Listing *listings = NEW_ARRAY(&arena, Listing, count);
    for (uint32_t i = 0; i < count; i++)
        listings[i] =
            (Listing){path_join(&arena, slice_of(source->root), slice_of(folders[i]->path)),
                      .memory.is_one_of_many = true};
    pool_run(run->pool, count, read_folder, listings);
    for (uint32_t i = 0; i < count; i++) {
        if (run->status == EXIT_OK)
            add_children(lister, source, folders[i], &listings[i]);
        arena_free(&listings[i].memory);
    }
    arena_free(&arena);
}

static Content unread(Arena *arena, int error) {
    char cause[128] = "";
    (void)strerror_r(error, cause, sizeof cause);
    return (Content){error == EFBIG ? READ_TOO_LARGE : READ_FAILED,
                     .cause = arena_string(arena, slice_of(cause))};
}

/* What the listing would have seen to, for a path that does not come from it. */
static Content vet_path(const Folder *source, Arena *arena, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 && errno == ENOENT)
        return (Content){READ_ABSENT, .cause = "there is no such file"};
    const char *real = stat(path, &status) == 0 ? real_path(arena, path) : NULL;
    if (!real)
        return unread(arena, errno);
    if (!path_is_within(slice_of(real), slice_of(source->root)))
        return (Content){READ_FAILED, .cause = LEAVES_THE_ROOT};
    return S_ISREG(status.st_mode) ? (Content){.outcome = READ_OK}
                                   : (Content){READ_FAILED, .cause = "it is not a file"};
}

static Content read_entry(Source *base, Arena *arena, const Entry *entry, const char *path,
                          size_t limit) {
    const Folder *source = (Folder *)base;
    char whole[PATH_MAX];
    if ((size_t)snprintf(whole, sizeof whole, "%s/%s", source->root, path) >= sizeof whole)
        return unread(arena, ENAMETOOLONG);
    path = whole;
    Content content = entry ? (Content){.outcome = READ_OK} : vet_path(source, arena, path);
    if (content.outcome != READ_OK)
        return content;
    struct stat status = {0};
    int error = read_file_and_status(arena, path, limit, &content.bytes, &status);
    content.executable = status.st_mode & S_IXUSR;
    return error ? unread(arena, error) : content;
}

static void close_folder(Source *base) {
    Folder *source = (Folder *)base;
    source->checkout = checkout_switch(source->checkout, NULL);
}

/* A path to a SKILL.md stands for its folder. NULL if that fails the run. */
static const char *absolute_folder(Run *run, const char *given) {
    struct stat status;
    Slice path = slice_of(given);
    if (stat(given, &status) != 0) {
        run_fail(run, EXIT_IO, "cannot read %s: %s", given, strerror(errno));
        return NULL;
    }
    if (!S_ISDIR(status.st_mode) && !slice_is_any(path_name(path), "SKILL.md")) {
        run_fail(run, EXIT_USAGE, "%s is not a folder", given);
        return NULL;
    }
    if (!S_ISDIR(status.st_mode))
        given = path_folder(path).size ? arena_string(run->arena, path_folder(path)) : ".";
    const char *absolute = real_path(run->arena, given);
    if (!absolute)
        run_fail(run, EXIT_IO, "cannot read %s: %s", given, strerror(errno));
    return absolute;
}

const char *find_library_root(Arena *arena, const char *directory) {
    const char *top = find_work_tree(arena, directory);
    for (Slice at = slice_of(directory);; at = path_folder(at)) {
        if (access(path_join(arena, at, SLICE(CONFIG_NAME)), F_OK) == 0)
            return arena_string(arena, at);
        if (at.size <= MAX(slice_of(top).size, 1))
            return directory;
    }
}

static const char *locate(Source *base, Arena *arena, const char *named) {
    const Folder *source = (Folder *)base;
    Slice root = slice_of(source->root), path = slice_of(named);
    if (slice_is_any(path_name(path), ENTRY_FILE_NAME) && access(named, F_OK) == 0)
        named = path_join(arena, path_folder(path), SLICE("."));
    const char *absolute = real_path(arena, named);
    if (!absolute || !path_is_within(slice_of(absolute), root) ||
        !(source->root_is_given || slice_is(root, find_library_root(arena, absolute))))
        return NULL;
    return path_relative(arena, root, slice_of(absolute));
}

/* The rules of the folders from the repository's top down apply to the root too. */
static void enter_outer_folders(Run *run, Folder *source) {
    const char *top = find_work_tree(run->arena, source->root);
    Slice root = slice_of(source->root);
    for (size_t size = top ? strlen(top) : root.size; size < root.size && run->status == EXIT_OK;
         size += 1 + slice_find_byte(slice_from(root, size + 1), '/'))
        enter_folder(run, source, source->checkout,
                     &(Listing){arena_string(run->arena, slice_range(root, 0, size)),
                                .has_repository = size == strlen(top), .has_ignore_rules = true});
}

void open_folder(Run *run, Tree *tree) {
    const Options *options = &run->options;
    const char *directory = absolute_folder(run, options->directory);
    if (!directory)
        return;
    const char *root = options->root ? absolute_folder(run, options->root)
                                     : find_library_root(run->arena, directory);
    if (!root)
        return;
    if (!path_is_within(slice_of(directory), slice_of(root))) {
        run_fail(run, EXIT_USAGE, "%s is not inside the root %s", directory, root);
        return;
    }
    Folder *source = NEW(run->arena, Folder);
    *source = (Folder){{list, read_entry, locate, close_folder}, .root = root, .named = directory};
    source->outputs[0] = options->output ? real_path(run->arena, options->output) : NULL;
    source->outputs[1] = options->depfile ? real_path(run->arena, options->depfile) : NULL;
    source->root_is_given = options->root;
    tree->root_is_repository =
        access(path_join(run->arena, slice_of(root), SLICE(".git")), F_OK) == 0;
    tree->source = &source->source;
    tree->root_path = tree->disk_root = root;
    tree->root_name = path_name(slice_of(root)).data;
    tree->scope = path_relative(run->arena, slice_of(root), slice_of(directory));
    run_watch(run, path_join(run->arena, slice_of(root), SLICE(CONFIG_NAME)));
    enter_outer_folders(run, source);
}
