/* Reads the licence files of the tree, and those between its root and the repository's top. */
#include "compiler/passes/source/repository.h"
#include "compiler/passes/source/source.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include <dirent.h>
#include <sys/stat.h>

static int compare_licences(const void *a, const void *b) {
    return strcmp(((const Licence *)a)->path, ((const Licence *)b)->path);
}

/* No symlink is followed here, since it could lead anywhere. */
static Licences read_outer_folder(Run *run, Slice folder) {
    Licences found = {0}, sorted = {0};
    DIR *directory = opendir(arena_string(run->arena, folder));
    for (const struct dirent *item; directory && (item = readdir(directory));) {
        Slice name = slice_of(item->d_name), bytes;
        const char *path = is_legal_name(name) ? path_join(run->arena, folder, name) : NULL;
        struct stat status;
        if (path && lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            read_file(run->arena, path, MAX_LICENCE_SIZE, &bytes) == 0) {
            PUSH(run->arena, found.files, (Licence){arena_string(run->arena, name), bytes});
            run_watch(run, path);
        }
    }
    if (directory)
        closedir(directory);
    SORT(found.files, compare_licences);
    FOR_EACH (const Licence, licence, found.files)
        licences_add(run->arena, &sorted, licence->path, licence->bytes);
    return sorted;
}

static void read_outer_licences(Run *run, Tree *tree) {
    const char *top = run->options.no_git ? NULL : find_work_tree(run->arena, tree->root_path);
    for (Slice at = slice_of(tree->root_path);
         top && at.size > strlen(top) && !tree->outer_licences.by_folder.count;) {
        at = path_folder(at);
        tree->outer_licences = read_outer_folder(run, at);
    }
}

static void read_folder_licences(Run *run, Tree *tree, const Entry *folder) {
    FOR_EACH (Entry *, child, folder->children) {
        const Entry *file = entry_followed(*child);
        if (!file || file->type != ENTRY_FILE || !is_legal_name((*child)->name))
            continue;
        Content content = source_read(tree, run->arena, file, MAX_LICENCE_SIZE);
        if (content.outcome == READ_OK)
            licences_add(run->arena, &tree->licences, (*child)->path, content.bytes);
        if (tree->root_path)
            run_watch(run, path_join(run->arena, slice_of(tree->root_path), slice_of(file->path)));
    }
}

void read_licences(Run *run, Tree *tree) {
    read_folder_licences(run, tree, tree->root);
    if (!tree->licences.by_folder.count) {
        if (tree->root_path)
            read_outer_licences(run, tree);
        tree->licences = tree->outer_licences;
    }
    FOR_EACH (Entry *, entry, tree->entries)
        if ((*entry)->type == ENTRY_FOLDER && *entry != tree->root)
            read_folder_licences(run, tree, *entry);
}
