/* Lists a source into a tree, within the limits. */
#include "compiler/support/path.h"

#include "compiler/passes/source/mounting.h"
#include "compiler/support/disk.h"
#include "compiler/support/leftovers.h"
#include <limits.h>
#include <stdio.h>

#define FOLDERS_AT_ONCE 1024 /* few enough that a tree past the limit is refused early */

void open_source(Run *run, Tree *tree) {
    tree->root = NEW(run->arena, Entry);
    *tree->root = (Entry){.path = "", .name = SLICE(""), .type = ENTRY_FOLDER};
    if (run->options.revision && run->options.no_git)
        run_fail(run, EXIT_USAGE, "--no-git reads a folder, so it cannot read a revision");
    else if (run->options.revision)
        open_revision(run, tree);
    else
        open_folder(run, tree);
}

/* A git tree may be crafted to hold names that no file system has. */
static bool is_skipped(Slice name) {
    return slice_is_any(name, ". .. .git") || slice_is(name, "node_modules") || name.size == 0 ||
           slice_find_byte(name, '/') < name.size;
}

static bool rules_match(const IgnoreRule *rules, const char *path) {
    char rooted[PATH_MAX];
    int size = rules ? snprintf(rooted, sizeof rooted, "/%s", path) : 0;
    return size > 0 && ignore_rules_match(rules, slice_of(rooted), true);
}

bool is_excluded(const Config *config, const char *path) {
    FOR_EACH (Mount *const, mount, config->mounts)
        if ((*mount)->folder_in_root && strcmp((*mount)->folder_in_root, path) == 0)
            return true;
    return rules_match(config->exclude, path);
}

Entry *tree_add(const Lister *lister, Entry *folder, Slice name, EntryType type) {
    Run *run = lister->run;
    Tree *tree = lister->tree;
    if (is_skipped(name) || run->status != EXIT_OK)
        return NULL;
    const char *path = path_join(run->arena, slice_of(folder->path), name);
    if (is_excluded(lister->config, path) || map_get(&tree->by_path, slice_of(path)) != NONE)
        return NULL;
    if (folder->mount && rules_match(folder->mount->exclude, strchr(path, '/') + 1))
        return NULL;
    if (tree->entries.count > lister->config->limits.files) {
        run_fail(run, EXIT_BAD_INPUT,
                 "the tree has more than %u files and folders (the limit 'files'); exclude "
                 "some in " CONFIG_NAME,
                 lister->config->limits.files);
        return NULL;
    }
    Entry *entry = NEW(run->arena, Entry);
    *entry =
        (Entry){.path = path, .name = path_name(slice_of(path)), .type = type, .parent = folder};
    entry->mount = folder->mount;
    entry->is_leftover = folder->is_leftover || name_is_leftover(name, type == ENTRY_FOLDER);
    tree->has_leftovers |= entry->is_leftover;
    *map_at(run->arena, &tree->by_path, slice_of(path)) = tree->entries.count;
    PUSH(run->arena, tree->entries, entry);
    PUSH(run->arena, folder->children, entry);
    return entry;
}

static int compare_names(const void *a, const void *b) {
    return slice_compare((*(Entry *const *)a)->name, (*(Entry *const *)b)->name);
}

void finish_folder(Tree *tree, Entry *folder) {
    SORT(folder->children, compare_names);
    /* A virtual environment has any name, and is known by what it holds. */
    bool is_marked = false, is_skill = false;
    FOR_EACH (Entry *, child, folder->children) {
        is_marked |= name_marks_leftover_folder((*child)->name);
        is_skill |= slice_equal_caseless((*child)->name, SLICE(ENTRY_FILE_NAME));
    }
    if (!is_marked || is_skill || !folder->parent)
        return;
    tree->has_leftovers = folder->is_leftover = true;
    FOR_EACH (Entry *, child, folder->children)
        (*child)->is_leftover = true;
}

typedef ARRAY(Entry *) Folders;

static void queue_subfolders(const Lister *lister, Folders *queue, const Entry *folder) {
    Run *run = lister->run;
    uint32_t depth = 1;
    for (const Entry *above = folder->parent; above; above = above->parent)
        depth++;
    FOR_EACH (Entry *, child, folder->children)
        if ((*child)->type == ENTRY_FOLDER && depth <= lister->config->limits.depth)
            PUSH(run->arena, *queue, *child);
        else if ((*child)->type == ENTRY_FOLDER && !(*child)->is_leftover)
            report_path(run->worker, CODE_OVER_LIMIT, NULL, (*child)->path,
                        "folders nest more than %u deep (the limit 'depth')",
                        lister->config->limits.depth);
}

static void find_sources_in_root(Arena *arena, const Config *config, const Tree *tree) {
    Slice root = slice_of(tree->disk_root);
    FOR_EACH (Mount *const, each, config->mounts) {
        Mount *mount = *each;
        const char *real = mount->kind == MOUNT_PATH
                               ? real_path(arena, locate_on_disk(arena, tree, mount->location))
                               : NULL;
        if (real && root.size && path_is_within(slice_of(real), root))
            mount->folder_in_root = path_relative(arena, root, slice_of(real));
    }
}

/* Breadth first, so that a source has many folders to read at once. */
void list_tree(Run *run, const Config *config, Tree *tree) {
    Lister lister = {run, config, tree};
    Folders queue = {0};
    find_sources_in_root(run->arena, config, tree);
    *map_at(run->arena, &tree->by_path, SLICE("")) = 0;
    PUSH(run->arena, tree->entries, tree->root);
    PUSH(run->arena, queue, tree->root);
    for (uint32_t done = 0; done < queue.count && run->status == EXIT_OK;) {
        uint32_t end = MIN(queue.count, done + FOLDERS_AT_ONCE);
        tree->source->list(tree->source, &lister, queue.items + done, end - done);
        for (; done < end; done++) {
            finish_folder(tree, queue.items[done]);
            queue_subfolders(&lister, &queue, queue.items[done]);
        }
    }
}
