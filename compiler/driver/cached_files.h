/* What the cache keeps of a unit: the structure, atoms and digest of each of its files. */
#ifndef COMPILER_DRIVER_CACHED_FILES_H
#define COMPILER_DRIVER_CACHED_FILES_H

#include "compiler/model/unit.h"
#include "compiler/support/cache.h"

/* Both take a skill whose files are read and decoded. */
void cache_depend_on_files(CacheEntry *entry, const Skill *skill);
void cache_file(CacheEntry *entry, File *file);

/* Takes a skill that is compiled, with the files that it has adopted. */
void cache_atom_edges(CacheEntry *entry, File *file);

#endif
