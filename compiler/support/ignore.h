/*
 * git's ignore rules. libgit2 has them too, but forgets a `!` rule that undoes one from another
 * file, and so would leave out files that git would commit.
 */
#ifndef COMPILER_SUPPORT_IGNORE_H
#define COMPILER_SUPPORT_IGNORE_H

#include "compiler/support/arena.h"

/* A list, the rule that decides first at its head. NULL is the empty one. */
typedef struct IgnoreRule IgnoreRule;

/* Puts an ignore file's rules before `outer`. They apply under `folder`, which is absolute. */
const IgnoreRule *ignore_rules_add(Arena *arena, const IgnoreRule *outer, Slice folder, Slice text,
                                   bool caseless);

/* Judges an absolute path by itself: whether a folder above it is ignored is for the caller. */
bool ignore_rules_match(const IgnoreRule *rules, Slice path, bool is_folder);

#endif
