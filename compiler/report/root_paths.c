#include "compiler/report/root_paths.h"

#include "compiler/passes/source/repository.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

/* From the folder that the command was given, up to the root. */
static const char *without_scope(Compilation *c, const char *folder) {
    Slice root = slice_of(folder);
    for (Slice scope = slice_of(c->library->tree.scope); scope.size; scope = path_folder(scope))
        root = path_folder(root);
    return arena_string(c->arena, root);
}

/* Where a revision's root would be checked out; in a bare repository, its path from the top. */
static const char *revision_root(Compilation *c) {
    const char *folder = real_path(c->arena, c->run->options.directory);
    const char *top = folder ? find_work_tree(c->arena, folder) : NULL;
    Slice subfolder = slice_of(c->run->options.revision);
    slice_take(&subfolder, ':');
    if (top && !subfolder.size)
        return without_scope(c, folder);
    const char *root = without_scope(c, path_resolve(c->arena, SLICE(""), subfolder));
    return path_join(c->arena, slice_of(top), slice_of(root));
}

RootPaths root_paths(Compilation *c) {
    RootPaths paths = {c->arena, .root = c->library->tree.root_path ? c->library->tree.root_path
                                                                    : revision_root(c)};
    if (paths.root[0] != '/')
        return paths;
    paths.top = find_work_tree(c->arena, paths.root);
    paths.here = real_path(c->arena, ".");
    if (c->run->options.directory[0] == '/' &&
        !path_is_within(slice_of(paths.root), slice_of(paths.here)))
        paths.here = NULL;
    return paths;
}

static const char *path_from(const RootPaths *paths, const char *folder, const char *path) {
    bool is_root = !*path || strcmp(path, ".") == 0;
    path = is_root ? paths->root : path_join(paths->arena, slice_of(paths->root), slice_of(path));
    if (folder)
        path = path_relative(paths->arena, slice_of(folder), slice_of(path));
    return *path ? path : ".";
}

const char *path_from_here(const RootPaths *paths, const char *path) {
    return path_from(paths, paths->here, path);
}

const char *path_from_top(const RootPaths *paths, const char *path) {
    return path_from(paths, paths->top ? paths->top : paths->here, path);
}
