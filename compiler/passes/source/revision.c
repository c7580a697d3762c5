/* Reads one revision from git's objects alone, so that it works in a bare or shallow clone. */
#include "compiler/passes/source/repository.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include "compiler/passes/source/listing.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_SYMLINK_HOPS 40

typedef struct {
    Source source;
    git_repository *repository;
    git_odb *objects;
    git_tree *top, *root;
    const char *root_from_top;
} Revision;

static Content read_object(const Revision *source, Arena *arena, const git_oid *id, size_t limit) {
    size_t size = 0;
    git_object_t type;
    int error = git_odb_read_header(&size, &type, source->objects, id);
    if (!error && size > limit)
        return (Content){READ_TOO_LARGE, .cause = "it is too large"};
    char *bytes = arena_allocate_raw(arena, size + 1);
    git_odb_object *object = NULL;
    if (!error)
        error = git_odb_read(&object, source->objects, id);
    if (error)
        return (Content){READ_FAILED, .cause = git_cause(arena, error)};
    size = MIN(size, git_odb_object_size(object));
    memcpy(bytes, git_odb_object_data(object), size);
    bytes[size] = '\0';
    git_odb_object_free(object);
    return (Content){READ_OK, .bytes = {bytes, size}};
}

static Content read_path(const Revision *source, Arena *arena, const char *path, size_t limit) {
    for (int hops = 0; hops <= MAX_SYMLINK_HOPS; hops++) {
        git_tree_entry *item = NULL;
        if (git_tree_entry_bypath(&item, source->root, path) != 0)
            return (Content){hops ? READ_FAILED : READ_ABSENT,
                             .cause = "the revision does not hold it"};
        git_oid id = *git_tree_entry_id(item);
        bool is_blob = git_tree_entry_type(item) == GIT_OBJECT_BLOB;
        bool is_symlink = git_tree_entry_filemode(item) == GIT_FILEMODE_LINK;
        git_tree_entry_free(item);
        if (!is_blob)
            return (Content){READ_FAILED, .cause = "it is not a file"};
        Content content = read_object(source, arena, &id, limit);
        if (!is_symlink || content.outcome != READ_OK)
            return content;
        path = path_resolve(arena, path_folder(slice_of(path)), content.bytes);
        if (!path || *content.bytes.data == '/')
            return (Content){READ_FAILED, .cause = LEAVES_THE_ROOT};
    }
    return (Content){READ_FAILED, .cause = "it is a symlink that leads back to itself"};
}

static Content read_entry(Source *base, Arena *arena, const Entry *entry, const char *path,
                          size_t limit) {
    const Revision *source = (Revision *)base;
    if (!entry)
        return read_path(source, arena, path, limit);
    git_oid id;
    git_oid_fromraw(&id, entry->object);
    Content content = read_object(source, arena, &id, limit);
    content.executable = entry->executable;
    return content;
}

static EntryType type_of(git_filemode_t mode) {
    switch (mode) {
    case GIT_FILEMODE_TREE: return ENTRY_FOLDER;
    case GIT_FILEMODE_LINK: return ENTRY_SYMLINK;
    case GIT_FILEMODE_COMMIT: return ENTRY_SUBMODULE;
    default: return ENTRY_FILE;
    }
}

/* A submodule's objects lie in its checkout, or under .git/modules if that has been removed. */
static void borrow_submodule_objects(Run *run, const Revision *source, const char *path) {
    path = path_join(run->arena, slice_of(source->root_from_top), slice_of(path));
    const char *work_tree = git_repository_workdir(source->repository);
    const char *places[] = {work_tree ? arena_format(run->arena, "%s%s", work_tree, path) : NULL,
                            arena_format(run->arena, "%smodules/%s",
                                         git_repository_commondir(source->repository), path)};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        git_repository *module = NULL;
        if (places[i] &&
            git_repository_open_ext(&module, places[i], GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) == 0)
            git_odb_add_disk_alternate(
                source->objects,
                arena_format(run->arena, "%sobjects", git_repository_commondir(module)));
        git_repository_free(module);
    }
}

/* Makes a folder of it, if the commit that it is pinned to has been fetched. */
static void open_submodule(Run *run, const Revision *source, Entry *entry, const git_oid *pinned) {
    borrow_submodule_objects(run, source, entry->path);
    git_commit *commit = NULL;
    if (git_commit_lookup(&commit, source->repository, pinned) != 0)
        return;
    memcpy(entry->object, git_commit_tree_id(commit)->id, OBJECT_ID_SIZE);
    entry->type = ENTRY_FOLDER;
    git_commit_free(commit);
}

static void add_child(const Revision *source, const Lister *lister, Entry *folder,
                      const git_tree_entry *item) {
    Run *run = lister->run;
    git_filemode_t mode = git_tree_entry_filemode(item);
    Entry *entry = tree_add(lister, folder, slice_of(git_tree_entry_name(item)), type_of(mode));
    if (!entry)
        return;
    memcpy(entry->object, git_tree_entry_id(item)->id, OBJECT_ID_SIZE);
    entry->executable = mode == GIT_FILEMODE_BLOB_EXECUTABLE;
    if (entry->type == ENTRY_SUBMODULE)
        open_submodule(run, source, entry, git_tree_entry_id(item));
    if (entry->type != ENTRY_SYMLINK)
        return;
    Content link = read_object(source, run->arena, git_tree_entry_id(item), PATH_MAX);
    entry->link = link.outcome == READ_OK ? link.bytes.data : "";
    if (link.outcome != READ_OK)
        run_fail(run, EXIT_IO, "cannot read %s: %s", entry->path, link.cause);
}

static void list_folder(const Revision *source, const Lister *lister, Entry *folder) {
    Run *run = lister->run;
    git_oid id;
    git_oid_fromraw(&id, folder->object);
    git_tree *tree = NULL;
    int error = git_tree_lookup(&tree, source->repository, &id);
    if (error)
        run_fail(run, EXIT_IO, "cannot list %s: %s", folder->path, git_cause(run->arena, error));
    for (size_t i = 0; !error && i < git_tree_entrycount(tree); i++)
        add_child(source, lister, folder, git_tree_entry_byindex(tree, i));
    git_tree_free(tree);
}

static void list(Source *base, const Lister *lister, Entry *const *folders, uint32_t count) {
    Run *run = lister->run;
    for (uint32_t i = 0; i < count && run->status == EXIT_OK; i++)
        list_folder((Revision *)base, lister, folders[i]);
}

static void close_revision(Source *base) {
    Revision *source = (Revision *)base;
    git_tree_free(source->root);
    git_tree_free(source->top);
    git_odb_free(source->objects);
    repository_close(source->repository);
}

static bool find_commit(Run *run, Tree *tree, Revision *source, const char *name) {
    git_object *named = NULL, *commit = NULL;
    int error = git_revparse_single(&named, source->repository, name);
    if (!error)
        error = git_object_peel(&commit, named, GIT_OBJECT_COMMIT);
    if (error) {
        run_fail(run, EXIT_BAD_INPUT, "'%s' names no commit in this repository%s", name,
                 git_repository_is_shallow(source->repository)
                     ? ", which is a shallow clone; fetch it first"
                     : "");
    } else {
        char hex[GIT_OID_HEXSZ + 1];
        git_oid_tostr(hex, sizeof hex, git_object_id(commit));
        tree->commit = arena_string(run->arena, slice_of(hex));
        repository_watch(run, source->repository, name);
        error = git_commit_tree(&source->top, (git_commit *)commit);
        if (error)
            run_fail(run, EXIT_IO, "cannot read '%s': %s", name, git_cause(run->arena, error));
    }
    git_object_free(commit);
    git_object_free(named);
    return !error;
}

/* A folder on disk as a path from the repository's top: "" in a bare one; NULL if outside. */
static const char *from_top(Arena *arena, const Revision *source, const char *given) {
    const char *work_tree = git_repository_workdir(source->repository);
    if (!work_tree)
        return "";
    const char *top = real_path(arena, work_tree), *path = real_path(arena, given);
    if (!top || !path || !path_is_within(slice_of(path), slice_of(top)))
        return NULL;
    const char *relative = path_relative(arena, slice_of(top), slice_of(path));
    return path_is_within(slice_of(relative), SLICE(".git")) ? "" : relative;
}

static bool holds(const Revision *source, const char *path) {
    git_tree_entry *item = NULL;
    bool found = git_tree_entry_bypath(&item, source->top, path) == 0;
    git_tree_entry_free(item);
    return found;
}

static const char *find_root(Run *run, const Revision *source, const char *directory) {
    const char *given = run->options.root;
    if (given && git_repository_is_bare(source->repository))
        return path_resolve(run->arena, SLICE(""), slice_of(given));
    if (given)
        return from_top(run->arena, source, given);
    for (Slice at = slice_of(directory);; at = path_folder(at)) {
        if (holds(source, path_join(run->arena, at, SLICE(CONFIG_NAME))))
            return arena_string(run->arena, at);
        if (!at.size)
            return directory;
    }
}

static Licences read_outer_folder(Arena *arena, const Revision *source, const char *path) {
    Licences licences = {0};
    git_tree *folder = NULL;
    int error = *path ? git_object_lookup_bypath((git_object **)&folder, (git_object *)source->top,
                                                 path, GIT_OBJECT_TREE)
                      : git_tree_dup(&folder, source->top);
    for (size_t i = 0; !error && i < git_tree_entrycount(folder); i++) {
        const git_tree_entry *item = git_tree_entry_byindex(folder, i);
        Slice name = slice_of(git_tree_entry_name(item));
        if (type_of(git_tree_entry_filemode(item)) != ENTRY_FILE || !is_legal_name(name))
            continue;
        Content content = read_object(source, arena, git_tree_entry_id(item), MAX_LICENCE_SIZE);
        if (content.outcome == READ_OK)
            licences_add(arena, &licences, arena_string(arena, name), content.bytes);
    }
    git_tree_free(folder);
    return licences;
}

static void open_root(Run *run, Tree *tree, Revision *source, const char *directory) {
    const char *root = directory ? find_root(run, source, directory) : NULL;
    if (!root || !path_is_within(slice_of(directory), slice_of(root))) {
        run_fail(run, EXIT_USAGE, "the folder to read is not inside the %s",
                 directory ? "root" : "repository");
        return;
    }
    int error = *root ? git_object_lookup_bypath((git_object **)&source->root,
                                                 (git_object *)source->top, root, GIT_OBJECT_TREE)
                      : git_tree_dup(&source->root, source->top);
    if (error || (*directory && !holds(source, directory))) {
        run_fail(run, EXIT_BAD_INPUT, "commit %.12s has no folder '%s'", tree->commit, directory);
        return;
    }
    memcpy(tree->root->object, git_tree_id(source->root)->id, OBJECT_ID_SIZE);
    tree->scope = path_relative(run->arena, slice_of(root), slice_of(directory));
    const char *work_tree = git_repository_workdir(source->repository);
    tree->disk_root = work_tree ? path_join(run->arena, slice_of(real_path(run->arena, work_tree)),
                                            slice_of(root))
                                : NULL;
    source->root_from_top = root;
    tree->root_name = *root ? path_name(slice_of(root)).data : "";
    for (Slice at = slice_of(root); at.size && !tree->outer_licences.by_folder.count;) {
        at = path_folder(at);
        tree->outer_licences = read_outer_folder(run->arena, source, arena_string(run->arena, at));
    }
}

static bool open_objects(Run *run, Revision *source, const char *folder) {
    if (access(folder, F_OK) != 0) /* it may exist in the revision only */
        folder = arena_string(run->arena, path_folder(slice_of(folder)));
    source->repository = repository_open(run, folder);
    if (!source->repository)
        return false;
    int error = git_repository_odb(&source->objects, source->repository);
    /* While a pre-receive hook runs, what was pushed lies apart. */
    const char *pushed = getenv("GIT_QUARANTINE_PATH");
    if (!error && pushed)
        error = git_odb_add_disk_alternate(source->objects, pushed);
    if (error)
        run_fail(run, EXIT_IO, "cannot read %s: %s", folder, git_cause(run->arena, error));
    return !error;
}

void open_revision(Run *run, Tree *tree) {
    const char *folder = real_path(run->arena, run->options.directory);
    if (!folder) {
        run_fail(run, EXIT_IO, "cannot read %s: %s", run->options.directory, strerror(errno));
        return;
    }
    Revision *source = NEW(run->arena, Revision);
    source->source = (Source){list, read_entry, .close = close_revision};
    tree->source = &source->source;
    Slice subfolder = slice_of(run->options.revision), name = slice_take(&subfolder, ':');
    if (open_objects(run, source, folder) &&
        find_commit(run, tree, source, arena_string(run->arena, name)))
        open_root(run, tree, source,
                  subfolder.size ? path_resolve(run->arena, SLICE(""), subfolder)
                                 : from_top(run->arena, source, folder));
}
