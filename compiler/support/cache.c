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
#define MAX_LEDGER_SIZE 256U /* so every thirtieth build finds what was copied in */

struct Cache {
    const char *folder;
    CacheKey version;
    atomic_int error;
    atomic_uint_least64_t growth; /* in bytes */
};

CacheKey cache_key_with(CacheKey key, Slice input) {
    XXH128_hash_t own = XXH3_128bits(input.data, input.size);
    uint64_t both[] = {key.low, key.high, own.low64, own.high64};
    XXH128_hash_t chained = XXH3_128bits(both, sizeof both);
    return (CacheKey){chained.low64, chained.high64};
}

void cache_depend(CacheEntry *entry, Slice input) {
    if (entry->cache)
        entry->key = cache_key_with(entry->key, input);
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

const char *cache_folder(const Cache *cache) {
    return cache->folder;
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

bool cache_find(CacheEntry *entry, Arena *arena, Arena *scratch) {
    if (!entry->cache)
        return false;
    entry->scratch = scratch;
    entry->out = arena_buffer(scratch);
    const char *path = path_of(entry);
    Slice bytes;
    uint64_t sum;
    struct stat status;
    if (read_file_and_status(arena, path, MAX_ENTRY_SIZE, &bytes, &status) != 0 ||
        bytes.size < sizeof sum)
        return false;
    entry->unread = slice_range(bytes, 0, bytes.size - sizeof sum);
    memcpy(&sum, bytes.data + entry->unread.size, sizeof sum);
    entry->is_hit = sum == checksum(entry, entry->unread);
    /* Its time is that of its last use, to within a day, which spares most hits a write. */
    if (entry->is_hit && status.st_mtime < time(NULL) - DAY)
        (void)utimensat(AT_FDCWD, path, NULL, 0);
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
    atomic_fetch_add(&entry->cache->growth, entry->out.size);
}

typedef struct {
    CacheKey key;
    Slice bytes;
} Row;

struct CacheTable {
    CacheEntry entry;
    ARRAY(Row) rows;
    atomic_bool has_changed;
};

static void transfer_rows(CacheTable *table) {
    FOR_EACH (Row, row, table->rows) {
        CACHE_VALUE(&table->entry, row->key);
        cache_slice(&table->entry, &row->bytes);
    }
}

CacheTable *cache_table_open(CacheEntry entry, Arena *arena, uint32_t rows) {
    if (!entry.cache)
        return NULL;
    CacheTable *table = NEW(arena, CacheTable);
    table->entry = entry;
    table->rows.items = NEW_ARRAY(arena, Row, table->rows.count = rows);
    cache_depend(&table->entry, BYTES_OF(rows));
    if (cache_find(&table->entry, arena, arena))
        transfer_rows(table);
    return table;
}

CacheTable *cache_table_beside(const CacheTable *table, Arena *arena, const char *kind) {
    if (!table)
        return NULL;
    CacheEntry entry = cache_entry(table->entry.cache, kind);
    cache_depend(&entry, BYTES_OF(table->entry.key));
    return cache_table_open(entry, arena, table->rows.count);
}

Slice cache_row(const CacheTable *table, size_t row, CacheKey key) {
    const Row *found = table ? &table->rows.items[row] : NULL;
    return found && found->key.low == key.low && found->key.high == key.high ? found->bytes
                                                                             : (Slice){0};
}

void cache_set_row(CacheTable *table, size_t row, CacheKey key, Slice bytes) {
    Slice old = cache_row(table, row, key);
    if (!table || (old.data && slice_equal(old, bytes)))
        return;
    table->rows.items[row] = (Row){key, bytes};
    atomic_store(&table->has_changed, true);
}

void cache_table_close(CacheTable *table, Arena *scratch) {
    if (!table || !atomic_load(&table->has_changed))
        return;
    table->entry =
        (CacheEntry){table->entry.cache, table->entry.key, scratch, .out = arena_buffer(scratch)};
    transfer_rows(table);
    cache_finish(&table->entry);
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

/* Returns the size of what is left. */
static uint64_t sweep(const Cache *cache, Arena *arena, uint64_t limit) {
    DIR *directory = opendir(cache->folder);
    ARRAY(Stored) all = {0};
    struct stat status;
    for (const struct dirent *item; directory && (item = readdir(directory));)
        if (strspn(item->d_name, "0123456789abcdef") == KEY_DIGITS &&
            fstatat(dirfd(directory), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            PUSH(arena, all,
                 (Stored){arena_string(arena, slice_of(item->d_name)), (uint64_t)status.st_size,
                          status.st_mtime});
    SORT(all, compare_newest_first);
    uint64_t total = 0, left = 0;
    FOR_EACH (const Stored, stored, all)
        if ((total += stored->size) > limit)
            (void)unlinkat(dirfd(directory), stored->name, 0);
        else
            left = total;
    if (directory)
        closedir(directory);
    return left;
}

/* To look at every entry takes a tenth of a rebuild. So a ledger holds the size that the last sweep
 * left, and then what each build has added. False if that says too little, or too much. */
static bool fits_by_ledger(Arena *arena, const char *path, uint64_t growth, uint64_t limit) {
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    int error = write_all(descriptor, BYTES_OF(growth));
    close(descriptor);
    Slice ledger;
    if (error || read_file(arena, path, MAX_LEDGER_SIZE, &ledger) != 0 ||
        ledger.size % sizeof growth)
        return false;
    for (size_t at = 0; at < ledger.size; at += sizeof growth, limit -= growth) {
        memcpy(&growth, ledger.data + at, sizeof growth);
        if (growth > limit)
            return false;
    }
    return true;
}

int cache_close(Cache *cache, Arena *arena, uint64_t limit) {
    const char *ledger = path_join(arena, slice_of(cache->folder), SLICE("ledger"));
    uint64_t growth = atomic_load(&cache->growth);
    if (growth && !fits_by_ledger(arena, ledger, growth, limit)) {
        uint64_t size = sweep(cache, arena, limit);
        write_whole(cache, arena, ledger, BYTES_OF(size));
    }
    return atomic_load(&cache->error);
}
