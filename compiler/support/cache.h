/*
 * Results kept on disk between builds, each in a file named by the hash of all that went into it.
 *
 * A result is described once, by a function that passes each of its parts to cache_transfer. That
 * function loads on a hit, saves on a miss, and does nothing where there is no cache:
 *
 *     CacheEntry entry = cache_entry(cache, "kind");
 *     cache_depend(&entry, input);
 *     if (!cache_find(&entry, arena, scratch))
 *         compute(&result);
 *     CACHE_ARRAY(&entry, result.numbers);
 *     cache_finish(&entry);
 *
 * Any number of threads and processes may share a cache. An entry that is damaged is a miss.
 */
#ifndef COMPILER_SUPPORT_CACHE_H
#define COMPILER_SUPPORT_CACHE_H

#include "compiler/support/arena.h"

typedef struct Cache Cache;

typedef struct {
    uint64_t low, high;
} CacheKey;

typedef struct {
    Cache *cache; /* or NULL */
    CacheKey key;
    Arena *scratch;
    bool is_hit;
    Slice unread; /* of a hit */
    Buffer out;   /* of a miss */
} CacheEntry;

/* Makes the folder if need be. A cache that cannot be written is still read. */
Cache *cache_open(Arena *arena, const char *folder);

/* The one that holds the entries. */
const char *cache_folder(const Cache *cache);

/* Removes old entries until at most `limit` bytes are left. Returns 0, or the errno value of the
 * first write that failed. */
int cache_close(Cache *cache, Arena *arena, uint64_t limit);

/* The key begins with the kind and the version of the compiler. */
CacheEntry cache_entry(Cache *cache, const char *kind);
void cache_depend(CacheEntry *entry, Slice input);

/* What a hit loads lives in `arena`. */
bool cache_find(CacheEntry *entry, Arena *arena, Arena *scratch);

/* On a hit, returns where the next `size` bytes were loaded. Otherwise returns `bytes`. */
void *cache_transfer(CacheEntry *entry, const void *bytes, size_t size);
void cache_value(CacheEntry *entry, void *value, size_t size);
void cache_slice(CacheEntry *entry, Slice *slice);

void cache_finish(CacheEntry *entry);

/* Many small results, numbered, in one entry: a file for each would cost more than it saves. Each
 * row has a key of its own, and a row under another key is a miss. All of these take NULL, which is
 * what cache_table_open gives where there is no cache. */
typedef struct CacheTable CacheTable;

CacheTable *cache_table_open(CacheEntry entry, Arena *arena, uint32_t rows);

/* Another, of as many rows, that depends on the same. */
CacheTable *cache_table_beside(const CacheTable *table, Arena *arena, const char *kind);

/* As cache_depend, for the key of a row. */
CacheKey cache_key_with(CacheKey key, Slice input);

/* Any thread may use a row that no other does. The bytes are aligned to 8; a miss has NULL data. */
Slice cache_row(const CacheTable *table, size_t row, CacheKey key);

/* The bytes must last until the table is closed. */
void cache_set_row(CacheTable *table, size_t row, CacheKey key, Slice bytes);

void cache_table_close(CacheTable *table, Arena *scratch);

#define BYTES_OF(value) ((Slice){(const char *)&(value), sizeof(value)})
#define CACHE_VALUE(entry, value) cache_value(entry, &(value), sizeof(value))

/* For an ARRAY whose items hold no pointer, or whose pointers are transferred after it. A loaded
 * one lies inside the entry, so it must be copied, with KEEP, before it grows. */
#define CACHE_ARRAY(entry, array)                                                                  \
    (CACHE_VALUE(entry, (array).count),                                                            \
     (array).capacity = (entry)->is_hit ? (array).count : (array).capacity,                        \
     (array).items = cache_transfer(entry, (array).items, (array).count * sizeof *(array).items))

#endif
