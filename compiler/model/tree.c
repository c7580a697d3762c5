#include "compiler/model/tree.h"

#include "compiler/passes/source/source.h"
#include "compiler/passes/source/symlinks.h"
#include "compiler/support/path.h"

#include <unistd.h>

#define FOLDERS_AT_ONCE 1024 /* few enough that a tree past the limit is refused early */

void open_source(Compilation *c) {
    c->tree.root = NEW(c->arena, Entry);
    *c->tree.root = (Entry){.path = "", .name = SLICE(""), .type = ENTRY_FOLDER};
    if (c->options.revision && c->options.no_git)
        compilation_fail(c, EXIT_USAGE, "--no-git reads a folder, so it cannot read a revision");
    else if (c->options.revision)
        open_revision(c);
    else
        open_folder(c);
}

/* A git tree may be crafted to hold names that no file system has. */
static bool is_skipped(Slice name) {
    return slice_is_any(name, ". .. .git") || slice_is(name, "node_modules") || name.size == 0 ||
           slice_find_byte(name, '/') < name.size;
}

Entry *tree_add(Compilation *c, Entry *folder, Slice name, EntryType type) {
    Tree *tree = &c->tree;
    if (is_skipped(name) || c->status != EXIT_OK)
        return NULL;
    const char *path = path_join(c->arena, slice_of(folder->path), name);
    if (config_excludes(&c->config, path) || map_get(&tree->by_path, slice_of(path)) != NONE)
        return NULL;
    if (tree->entries.count > c->config.limits.files) {
        compilation_fail(c, EXIT_BAD_INPUT,
                         "the tree has more than %u files and folders (the limit 'files'); exclude "
                         "some in " CONFIG_NAME,
                         c->config.limits.files);
        return NULL;
    }
    Entry *entry = NEW(c->arena, Entry);
    *entry =
        (Entry){.path = path, .name = path_name(slice_of(path)), .type = type, .parent = folder};
    *map_at(c->arena, &tree->by_path, slice_of(path)) = tree->entries.count;
    PUSH(c->arena, tree->entries, entry);
    PUSH(c->arena, folder->children, entry);
    return entry;
}

bool tree_watch(Compilation *c, const char *path) {
    if (access(path, F_OK) != 0)
        return false;
    PUSH(c->arena, c->tree.watched, arena_string(c->arena, slice_of(path)));
    return true;
}

static int compare_names(const void *a, const void *b) {
    return slice_compare((*(Entry *const *)a)->name, (*(Entry *const *)b)->name);
}

typedef ARRAY(Entry *) Folders;

static void queue_subfolders(Compilation *c, Folders *queue, const Entry *folder) {
    uint32_t depth = 1;
    for (const Entry *above = folder->parent; above; above = above->parent)
        depth++;
    FOR_EACH (Entry *, child, folder->children)
        if ((*child)->type == ENTRY_FOLDER && depth <= c->config.limits.depth)
            PUSH(c->arena, *queue, *child);
        else if ((*child)->type == ENTRY_FOLDER)
            report_path(c->worker, CODE_OVER_LIMIT, NULL, (*child)->path,
                        "folders nest more than %u deep (the limit 'depth')",
                        c->config.limits.depth);
}

/* Breadth first, so that a source has many folders to read at once. */
void list_tree(Compilation *c) {
    Tree *tree = &c->tree;
    Folders queue = {0};
    *map_at(c->arena, &tree->by_path, SLICE("")) = 0;
    PUSH(c->arena, tree->entries, tree->root);
    PUSH(c->arena, queue, tree->root);
    for (uint32_t done = 0; done < queue.count && c->status == EXIT_OK;) {
        uint32_t end = MIN(queue.count, done + FOLDERS_AT_ONCE);
        tree->source->list(tree->source, c, queue.items + done, end - done);
        for (; done < end; done++) {
            SORT(queue.items[done]->children, compare_names);
            queue_subfolders(c, &queue, queue.items[done]);
        }
    }
    follow_symlinks(c);
}

Entry *entry_child(const Entry *folder, Slice name) {
    for (uint32_t low = 0, high = folder->children.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = slice_compare(folder->children.items[middle]->name, name);
        if (order == 0)
            return folder->children.items[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

Entry *tree_find(const Tree *tree, Slice path) {
    uint32_t index = map_get(&tree->by_path, path);
    if (index != NONE)
        return entry_followed(tree->entries.items[index]);
    Entry *entry = tree->root;
    while (entry && path.size)
        entry = entry_followed(entry_child(entry, slice_take(&path, '/')));
    return entry;
}

Skill *entry_skill(const Entry *entry) {
    while (entry && !entry->skill)
        entry = entry->parent;
    return entry ? entry->skill : NULL;
}
