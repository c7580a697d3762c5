/* Reads a folder on disk; inside a repository, less ignored files that HEAD does not hold. */
#include "compiler/passes/source/checkout.h"
#include "compiler/passes/source/repository.h"
#include "compiler/passes/source/source.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Source source;
    const char *root, *named; /* absolute; the latter is the folder that the command was given */
    const char *outputs[2];   /* absolute, or NULL */
    Checkout *checkout;       /* at the folder that was listed last */
} Folder;

typedef struct {
    const char *name;
    EntryType type;
} Item;

/* What one folder holds. */
typedef struct {
    const char *path; /* absolute */
    ARRAY(Item) items;
    bool has_repository, has_ignore_rules;
    int error;
} Listing;

static bool may_hold_secrets(Slice name) {
    return slice_is(name, ".env") ||
           (slice_starts_with(name, SLICE(".env.")) &&
            !slice_is_any(path_extension(name), "example sample template"));
}

static bool is_output(const Folder *source, Slice path) {
    for (size_t i = 0; i < COUNT_OF(source->outputs); i++) {
        Slice output = slice_of(source->outputs[i]), rest = slice_from(path, output.size);
        if (output.size && slice_starts_with(path, output) &&
            (!rest.size || slice_starts_with(rest, SLICE(TEMPORARY_SUFFIX))))
            return true;
    }
    return false;
}

static bool is_wanted(Compilation *c, const Folder *source, const char *path, const Item *item) {
    bool is_folder = item->type == ENTRY_FOLDER;
    if (is_output(source, slice_of(path)))
        return false;
    bool is_hidden = (!is_folder && may_hold_secrets(slice_of(item->name))) ||
                     checkout_ignores(source->checkout, path, is_folder);
    return !is_hidden || path_is_within(slice_of(source->named), slice_of(path)) ||
           checkout_has_committed(c, source->checkout, path);
}

static const char *read_link(Arena *arena, const char *path) {
    char link[PATH_MAX];
    ssize_t size = readlink(path, link, sizeof link);
    return arena_string(arena, (Slice){link, size > 0 ? (size_t)size : 0});
}

static void add_child(Compilation *c, const Folder *source, Entry *folder, Slice folder_path,
                      const Item *item) {
    const char *path = path_join(&c->worker->scratch, folder_path, slice_of(item->name));
    Entry *entry = is_wanted(c, source, path, item)
                       ? tree_add(c, folder, slice_of(item->name), item->type)
                       : NULL;
    if (entry && entry->type == ENTRY_SYMLINK)
        entry->link = read_link(c->arena, path);
}

/* Most file systems say it with the name, which spares a system call for each file. */
static mode_t format_of(DIR *directory, const struct dirent *item) {
#ifdef DTTOIF
    if (item->d_type != DT_UNKNOWN)
        return (mode_t)DTTOIF(item->d_type);
#endif
    struct stat status;
    if (fstatat(dirfd(directory), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        return status.st_mode;
    return errno == ENOENT ? 0 : S_IFREG; /* reading it will say what is wrong */
}

static void note_item(Arena *arena, Listing *listing, Slice name, mode_t format) {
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
    DIR *directory = opendir(listing->path);
    if (!directory) {
        listing->error = errno;
        return;
    }
    errno = 0;
    for (const struct dirent *item; (item = readdir(directory)); errno = 0)
        note_item(&worker->arena, listing, slice_of(item->d_name), format_of(directory, item));
    listing->error = errno;
    closedir(directory);
}

static void enter_folder(Compilation *c, Folder *source, Checkout *outer, const Listing *listing) {
    const char *path = listing->path;
    bool is_top = listing->has_repository && !c->options.no_git &&
                  holds_repository(&c->worker->scratch, slice_of(path));
    source->checkout = checkout_switch(
        source->checkout, is_top ? checkout_enter_top(c, outer, path)
                                 : checkout_enter(c, outer, path, listing->has_ignore_rules));
    if (strcmp(path, source->named) == 0) /* whoever names an ignored folder means its files */
        checkout_reveal(c, source->checkout);
}

static void add_children(Compilation *c, Folder *source, Entry *folder, const Listing *listing) {
    enter_folder(c, source, folder->parent ? folder->parent->checkout : source->checkout, listing);
    folder->checkout = source->checkout;
    if (listing->error)
        report_path(c->worker, CODE_UNREADABLE_FILE, NULL, *folder->path ? folder->path : ".",
                    "cannot list this folder: %s", strerror(listing->error));
    else if (!listing->items.count && folder->parent &&
             checkout_has_submodule(c, source->checkout, listing->path))
        folder->type = ENTRY_SUBMODULE;
    FOR_EACH (const Item, item, listing->items)
        add_child(c, source, folder, slice_of(listing->path), item);
    arena_reset(&c->worker->scratch);
}

/* The system calls run on the pool; git and the tree take one folder at a time. */
static void list(Source *base, Compilation *c, Entry *const *folders, uint32_t count) {
    Folder *source = (Folder *)base;
    Listing *listings = NEW_ARRAY(c->arena, Listing, count);
    for (uint32_t i = 0; i < count; i++)
        listings[i].path = path_join(c->arena, slice_of(source->root), slice_of(folders[i]->path));
    pool_run(c->pool, count, read_folder, listings);
    for (uint32_t i = 0; i < count && c->status == EXIT_OK; i++)
        add_children(c, source, folders[i], &listings[i]);
}

static Reading failed_reading(Arena *arena, int error) {
    char cause[128] = "";
    (void)strerror_r(error, cause, sizeof cause);
    return (Reading){error == EFBIG ? READ_TOO_LARGE : READ_FAILED,
                     .cause = arena_string(arena, slice_of(cause))};
}

/* What the listing would have seen to, for a path that does not come from it. */
static Reading vet_path(const Folder *source, Arena *arena, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 && errno == ENOENT)
        return (Reading){READ_ABSENT, .cause = "there is no such file"};
    const char *real = stat(path, &status) == 0 ? real_path(arena, path) : NULL;
    if (!real)
        return failed_reading(arena, errno);
    if (!path_is_within(slice_of(real), slice_of(source->root)))
        return (Reading){READ_FAILED, .cause = LEAVES_THE_ROOT};
    return S_ISREG(status.st_mode) ? (Reading){.outcome = READ_OK}
                                   : (Reading){READ_FAILED, .cause = "it is not a file"};
}

static Reading read_entry(Source *base, Arena *arena, const Entry *entry, const char *path,
                          size_t limit) {
    const Folder *source = (Folder *)base;
    path = path_join(arena, slice_of(source->root), slice_of(path));
    Reading reading = entry ? (Reading){.outcome = READ_OK} : vet_path(source, arena, path);
    if (reading.outcome != READ_OK)
        return reading;
    unsigned mode = 0;
    int error = read_file_and_mode(arena, path, limit, &reading.bytes, &mode);
    reading.executable = mode & S_IXUSR;
    return error ? failed_reading(arena, error) : reading;
}

static void close_folder(Source *base) {
    Folder *source = (Folder *)base;
    source->checkout = checkout_switch(source->checkout, NULL);
}

/* A path to a SKILL.md stands for its folder. NULL if that fails the compilation. */
static const char *absolute_folder(Compilation *c, const char *given) {
    struct stat status;
    Slice path = slice_of(given);
    if (stat(given, &status) != 0) {
        compilation_fail(c, EXIT_IO, "cannot read %s: %s", given, strerror(errno));
        return NULL;
    }
    if (!S_ISDIR(status.st_mode) && !slice_is_any(path_name(path), "SKILL.md")) {
        compilation_fail(c, EXIT_USAGE, "%s is not a folder", given);
        return NULL;
    }
    if (!S_ISDIR(status.st_mode))
        given = path_folder(path).size ? arena_string(c->arena, path_folder(path)) : ".";
    const char *absolute = real_path(c->arena, given);
    if (!absolute)
        compilation_fail(c, EXIT_IO, "cannot read %s: %s", given, strerror(errno));
    return absolute;
}

/* The search for skillc.yaml ends at the top of the repository. */
static const char *find_root(Arena *arena, const char *directory) {
    const char *top = find_work_tree(arena, directory);
    for (Slice at = slice_of(directory);; at = path_folder(at)) {
        if (access(path_join(arena, at, SLICE(CONFIG_NAME)), F_OK) == 0)
            return arena_string(arena, at);
        if (at.size <= MAX(slice_of(top).size, 1))
            return directory;
    }
}

/* The rules of the folders from the repository's top down apply to the root too. */
static void enter_outer_folders(Compilation *c, Folder *source) {
    const char *top = find_work_tree(c->arena, source->root);
    Slice root = slice_of(source->root);
    for (size_t size = top ? strlen(top) : root.size; size < root.size && c->status == EXIT_OK;
         size += 1 + slice_find_byte(slice_from(root, size + 1), '/'))
        enter_folder(c, source, source->checkout,
                     &(Listing){arena_string(c->arena, slice_range(root, 0, size)),
                                .has_repository = size == strlen(top), .has_ignore_rules = true});
}

void open_folder(Compilation *c) {
    const Options *options = &c->options;
    const char *directory = absolute_folder(c, options->directory);
    if (!directory)
        return;
    const char *root =
        options->root ? absolute_folder(c, options->root) : find_root(c->arena, directory);
    if (!root)
        return;
    if (!path_is_within(slice_of(directory), slice_of(root))) {
        compilation_fail(c, EXIT_USAGE, "%s is not inside the root %s", directory, root);
        return;
    }
    Folder *source = NEW(c->arena, Folder);
    *source = (Folder){{list, read_entry, close_folder}, .root = root, .named = directory};
    source->outputs[0] = options->output ? real_path(c->arena, options->output) : NULL;
    source->outputs[1] = options->depfile ? real_path(c->arena, options->depfile) : NULL;
    c->tree.source = &source->source;
    c->tree.root_path = root;
    c->tree.root_name = path_name(slice_of(root)).data;
    c->tree.scope = path_relative(c->arena, slice_of(root), slice_of(directory));
    tree_watch(c, path_join(c->arena, slice_of(root), SLICE(CONFIG_NAME)));
    enter_outer_folders(c, source);
}
