/* What the results in the cache may depend on. */
#ifndef COMPILER_MODEL_UNIT_KEY_H
#define COMPILER_MODEL_UNIT_KEY_H

#include "compiler/model/library.h"

/* Sets its `key`, from the files that it has so far. Their heads are parsed. */
void skill_set_key(Cache *cache, Skill *skill);

static inline void cache_depend_on_skill(CacheEntry *entry, const Skill *skill) {
    cache_depend(entry, BYTES_OF(skill->key));
}

/* A table with a row for each skill, for results that also depend on the library's outline: its
 * configuration, its paths and, once the skills are compiled, their names and the flags of their
 * files. So it outlasts an edit to a text, and not a new file. */
CacheTable *open_skill_table(Cache *cache, Arena *arena, const char *kind, const Library *library);

#endif
