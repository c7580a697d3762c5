#include "compiler/support/cache.h"

#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler_digest.inc"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <utf8proc.h>
#include <xxhash.h>
#include <yaml.h>
#include <zstd.h>

#define SUBFOLDER "skillc-cache" /* all that is ever removed lies in this */
#define TAG "Signature: 8a477f597d28d172789f06886806bc55\n" /* marks a cache for backup tools */
#define KEY_DIGITS 32
#define MAX_ENTRY_SIZE (1U << 30)
#define ALIGNMENT 8U
#define DAY (24 * 60 * 60)

struct Cache {
    const char *folder;
    CacheKey version;
    atomic_int error;
    atomic_bool has_grown;
};

void cache_depend(CacheEntry *entry, Slice input) {
    if (!entry->cache)
        return;
    XXH128_hash_t own = XXH3_128bits(input.data, input.size);
    uint64_t both[] = {entry->key.low, entry->key.high, own.low64, own.high64};
    XXH128_hash_t chained = XXH3_128bits(both, sizeof both);
    entry->key = (CacheKey){chained.low64, chained.high64};
}

static void note_error(Cache *cache, int error) {
    atomic_compare_exchange_strong(&cache->error, &(int){0}, error);
}

/* Not synced: after a crash the checksum tells. */
static void write_whole(Cache *cache, Arena *arena, const char *path, Slice bytes) {
    char *temporary = arena_format(arena, "%s" TEMPORARY_SUFFIX "XXXXXX", path);
    int descriptor = mkstemp(temporary);
    int error =
        descriptor < 0 || fchmod(descriptor, 0644) != 0 ? errno : write_all(descriptor, bytes);
    if (descriptor >= 0 && close(descriptor) != 0 && !error)
        error = errno;
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error && descriptor >= 0)
        unlink(temporary);
    note_error(cache, error);
}

Cache *cache_open(Arena *arena, const char *folder) {
    Cache *cache = NEW(arena, Cache);
    cache->folder = path_join(arena, slice_of(folder), SLICE(SUBFOLDER));
    CacheEntry entry = {.cache = cache};
    cache_depend(&entry, slice_of(arena_format(arena, "%s %s %s %s %s", COMPILER_DIGEST,
                                               MD4C_VERSION, yaml_get_version_string(),
                                               utf8proc_version(), ZSTD_versionString())));
    cache->version = entry.key;
    note_error(cache, make_folders(arena, slice_of(cache->folder)));
    const char *tag = path_join(arena, slice_of(cache->folder), SLICE("CACHEDIR.TAG"));
    if (access(tag, F_OK) != 0) {
        write_whole(cache, arena, path_join(arena, slice_of(cache->folder), SLICE(".gitignore")),
                    SLICE("*\n"));
        write_whole(cache, arena, tag, SLICE(TAG));
    }
    return cache;
}

CacheEntry cache_entry(Cache *cache, const char *kind) {
    CacheEntry entry = {cache, .key = cache ? cache->version : (CacheKey){0}};
    cache_depend(&entry, slice_of(kind));
    return entry;
}

static const char *path_of(const CacheEntry *entry) {
    return arena_format(entry->scratch, "%s/%016" PRIx64 "%016" PRIx64, entry->cache->folder,
                        entry->key.high, entry->key.low);
}

/* Seeded with the key, so that a file under another's name fails too. */
static uint64_t checksum(const CacheEntry *entry, Slice bytes) {
    return XXH3_64bits_withSeed(bytes.data, bytes.size, entry->key.low);
}

/* The time of an entry is that of its last use, to within a day, which spares most hits a write. */
static void mark_as_used(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_mtime < time(NULL) - DAY)
        (void)utimensat(AT_FDCWD, path, NULL, 0);
}

bool cache_find(CacheEntry *entry, Arena *arena, Arena *scratch) {
    if (!entry->cache)
        return false;
    entry->scratch = scratch;
    entry->out = arena_buffer(scratch);
    const char *path = path_of(entry);
    Slice bytes;
    uint64_t sum;
    if (read_file(arena, path, MAX_ENTRY_SIZE, &bytes) != 0 || bytes.size < sizeof sum)
        return false;
    entry->unread = slice_range(bytes, 0, bytes.size - sizeof sum);
    memcpy(&sum, bytes.data + entry->unread.size, sizeof sum);
    entry->is_hit = sum == checksum(entry, entry->unread);
    if (entry->is_hit)
        mark_as_used(path);
    return entry->is_hit;
}

void *cache_transfer(CacheEntry *entry, const void *bytes, size_t size) {
    size_t padding = -size % ALIGNMENT;
    if (entry->is_hit) {
        bytes = size ? entry->unread.data : NULL;
        entry->unread = slice_from(entry->unread, size + padding);
    } else if (entry->cache && size) {
        buffer_append(&entry->out, bytes, size);
        buffer_append(&entry->out, &(uint64_t){0}, padding);
    }
    return (void *)bytes;
}

void cache_value(CacheEntry *entry, void *value, size_t size) {
    const void *loaded = cache_transfer(entry, value, size);
    if (entry->is_hit)
        memcpy(value, loaded, size);
}

void cache_slice(CacheEntry *entry, Slice *slice) {
    CACHE_VALUE(entry, slice->size);
    const char *data = cache_transfer(entry, slice->data, slice->size);
    if (entry->is_hit)
        slice->data = data ? data : "";
}

void cache_finish(CacheEntry *entry) {
    if (!entry->cache || entry->is_hit || atomic_load(&entry->cache->error))
        return;
    uint64_t sum = checksum(entry, buffer_slice(&entry->out));
    buffer_append(&entry->out, &sum, sizeof sum);
    write_whole(entry->cache, entry->scratch, path_of(entry), buffer_slice(&entry->out));
    atomic_store(&entry->cache->has_grown, true);
}

typedef struct {
    const char *name;
    uint64_t size;
    time_t used;
} Stored;

static int compare_newest_first(const void *left, const void *right) {
    const Stored *a = left, *b = right;
    int order = ORDER(b->used, a->used);
    return order ? order : strcmp(a->name, b->name);
}

int cache_close(Cache *cache, Arena *arena, uint64_t limit) {
    DIR *directory = atomic_load(&cache->has_grown) ? opendir(cache->folder) : NULL;
    ARRAY(Stored) all = {0};
    struct stat status;
    for (const struct dirent *item; directory && (item = readdir(directory));)
        if (strspn(item->d_name, "0123456789abcdef") == KEY_DIGITS &&
            fstatat(dirfd(directory), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            PUSH(arena, all,
                 (Stored){arena_string(arena, slice_of(item->d_name)), (uint64_t)status.st_size,
                          status.st_mtime});
    SORT(all, compare_newest_first);
    uint64_t total = 0;
    FOR_EACH (const Stored, stored, all)
        if ((total += stored->size) > limit)
            (void)unlinkat(dirfd(directory), stored->name, 0);
    if (directory)
        closedir(directory);
    return atomic_load(&cache->error);
}
