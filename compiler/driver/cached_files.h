/* What the cache keeps of a unit: the structure, atoms and digest of each of its files. */
#ifndef COMPILER_DRIVER_CACHED_FILES_H
#define COMPILER_DRIVER_CACHED_FILES_H

#include "compiler/model/unit.h"
#include "compiler/support/cache.h"

/* Takes a file that is read and decoded. */
void cache_file(CacheEntry *entry, File *file);

/* After cache_file, for all the files of its skill. */
void cache_atom_edges(CacheEntry *entry, File *file);

#endif
