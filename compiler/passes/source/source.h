/* Opens a folder, a working tree or a revision, lists it, and finds the skills in it. */
#ifndef COMPILER_PASSES_SOURCE_SOURCE_H
#define COMPILER_PASSES_SOURCE_SOURCE_H

#include "compiler/model/diagnostic.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"

/* Finds the library's root, and opens the source that the options ask for. */
void open_source(Run *run, Tree *tree);

/* The nearest folder at or above an absolute one that has a skillc.yaml, or else that one. The
 * search ends at the top of a repository. */
const char *find_library_root(Arena *arena, const char *directory);

/* A path of skillc.yaml as an absolute one: it may begin with ~, or be from the root. */
const char *locate_on_disk(Arena *arena, const Tree *tree, const char *path);

/* Fills the tree with all that is not ignored or excluded. */
void list_tree(Run *run, const Config *config, Tree *tree);

/* Adds the files of each of the configuration's sources, and sets their pins. */
void mount_sources(Run *run, const Config *config, Tree *tree);

/* What skillc.lock should hold for those pins. */
Slice lock_text(Arena *arena, const Config *config);

/* Sets the target of each symlink that stays inside its root, and reports the others. */
void follow_symlinks(Run *run, Tree *tree);

/* Makes a skill, with its files not read yet, of each folder that has a SKILL.md. */
void discover_skills(Run *run, Library *library);

/* Fills the tree's licences. */
void read_licences(Run *run, Tree *tree);

/* These two are for any thread. The second appends files, not read yet, to a compiled skill. */
void read_skill_file(const Tree *tree, const Limits *limits, Worker *worker, File *file);
void adopt_linked_files(const Tree *tree, const Limits *limits, Worker *worker, Skill *skill);

#endif
