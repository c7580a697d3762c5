/* What the kinds of source share while they list a tree. */
#ifndef COMPILER_PASSES_SOURCE_LISTING_H
#define COMPILER_PASSES_SOURCE_LISTING_H

#include "compiler/passes/source/source.h"

#define LEAVES_THE_ROOT "it is a symlink that leads outside the library's root"

typedef struct Lister {
    Run *run;
    const Config *config;
    Tree *tree;
} Lister;

/* Each sets the tree's source, scope and root, or fails the run. */
void open_folder(Run *run, Tree *tree);
void open_revision(Run *run, Tree *tree);

bool is_excluded(const Config *config, const char *path);

/* Reports the skills in a file or folder that git ignores. `path` is from the root. */
void report_ignored_skills(const Lister *lister, const char *path, bool is_folder);

/* NULL if the name is skipped or excluded, or a limit is passed. */
Entry *tree_add(const Lister *lister, Entry *folder, Slice name, EntryType type);

/* Once all that a folder holds is added: sorts it, and tells whether some tool has left it behind.
 */
void finish_folder(Tree *tree, Entry *folder);

#endif
