/* Opens git repositories, and explains the ones that libgit2 cannot read. */
#ifndef COMPILER_PASSES_SOURCE_REPOSITORY_H
#define COMPILER_PASSES_SOURCE_REPOSITORY_H

#include "compiler/model/run.h"

#include <git2.h>

bool holds_repository(Arena *arena, Slice folder);

/* The nearest folder at or above an absolute one that holds a repository's .git, or NULL. It needs
 * no libgit2, which takes longer to start than a small library takes to compile. */
const char *find_work_tree(Arena *arena, const char *folder);

/* Searches upward from `folder`. NULL if that fails the run. */
git_repository *repository_open(Run *run, const char *folder);
void repository_close(git_repository *repository);

/* Notes for the depfile the files that change when the revision's name moves. */
void repository_watch(Run *run, git_repository *repository, const char *revision);

/* What the last libgit2 call on this thread ran into. */
const char *git_cause(Arena *arena, int error);

#endif
