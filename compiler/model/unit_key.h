/* The key under which the cache keeps what is worked out from one compiled skill. */
#ifndef COMPILER_MODEL_UNIT_KEY_H
#define COMPILER_MODEL_UNIT_KEY_H

#include "compiler/model/unit.h"
#include "compiler/support/cache.h"

/* It takes the skill's name and files, and not where it lies. */
static inline void cache_depend_on_skill(CacheEntry *entry, const Skill *skill) {
    cache_depend(entry, skill->name);
    cache_depend(entry, skill->folder);
    FOR_EACH (File *const, file, skill->files) {
        cache_depend(entry, slice_of((*file)->local_path));
        cache_depend(entry, BYTES_OF((*file)->flags));
        cache_depend(entry, BYTES_OF((*file)->sha256));
    }
}

#endif
