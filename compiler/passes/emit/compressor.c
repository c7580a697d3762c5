#define ZDICT_STATIC_LINKING_ONLY
#include "compiler/passes/emit/compressor.h"

#include "formats/base/hash.h"

#include <zdict.h>
#include <zstd_errors.h>

#define COMPRESSION_LEVEL 3
#define MAX_DICTIONARY_SIZE (256U << 10)
#define MIN_DICTIONARY_SIZE 1024U
#define SAMPLED_TEXT (8U << 20) /* from this much on, a part of the frames is sampled */
#define SAMPLE_SIZE 4096U
#define OPENING_SIZE 64U
#define TRAINING_MEMORY (16U << 20)
#define LOADING_MEMORY (4U << 20) /* for the largest dictionary and its tables */

/* zstd 1.5 crashes if an allocation fails while it trains or loads a dictionary. */
static void require_room(const Arena *arena, size_t size) {
    Arena probe = {.escape = arena->escape};
    arena_allocate_raw(&probe, size);
    arena_free(&probe);
}

#ifdef HAVE_ZDICT_FASTCOVER
#define TRAINER "fastCover"
#else
#define TRAINER "default"
#endif

static size_t train(void *dictionary, size_t capacity, const Buffer *samples, const size_t *sizes,
                    unsigned count) {
#ifdef HAVE_ZDICT_FASTCOVER /* six times faster than the stable call, and as good */
    ZDICT_fastCover_params_t parameters = {.k = 200, .d = 8, .f = 19, .accel = 4};
    parameters.zParams.compressionLevel = COMPRESSION_LEVEL;
    return ZDICT_trainFromBuffer_fastCover(dictionary, capacity, samples->data, sizes, count,
                                           parameters);
#else
    return ZDICT_trainFromBuffer(dictionary, capacity, samples->data, sizes, count);
#endif
}

typedef struct {
    uint64_t hash;
    Slice text;
} Sample;

typedef ARRAY(Sample) Samples;

static int compare_samples(const void *left, const void *right) {
    const Sample *a = left, *b = right;
    return a->hash != b->hash ? ORDER(a->hash, b->hash) : slice_compare(a->text, b->text);
}

static size_t power_of_two_below(size_t size) {
    size_t power = 1;
    while (power <= size / 2)
        power *= 2;
    return power;
}

/* A new dictionary changes every frame. So samples are chosen and ordered by how they open, and
 * sizes go in powers of two: in a large library, most edits then leave the dictionary as it is. */
static Samples choose_samples(const Compressor *c, Arena *arena, size_t prose_size) {
    size_t one_in = power_of_two_below(2 * prose_size / SAMPLED_TEXT);
    Samples samples = {0};
    FOR_EACH (const Slice, text, c->prose) {
        uint64_t hash = hash_bytes(text->data, MIN(text->size, OPENING_SIZE));
        if (hash % one_in == 0)
            PUSH(arena, samples, (Sample){hash, slice_range(*text, 0, SAMPLE_SIZE)});
    }
    SORT(samples, compare_samples);
    return samples;
}

static Slice dictionary_from(Worker *worker, Samples samples, size_t capacity) {
    Buffer texts = arena_buffer(&worker->scratch);
    size_t *sizes = NEW_ARRAY(&worker->scratch, size_t, samples.count);
    for (uint32_t i = 0; i < samples.count; i++) {
        buffer_add(&texts, samples.items[i].text);
        sizes[i] = samples.items[i].text.size;
    }
    char *dictionary = arena_allocate(&worker->arena, capacity, 1);
    require_room(&worker->arena, TRAINING_MEMORY);
    size_t size = train(dictionary, capacity, &texts, sizes, samples.count);
    /* Going on without one would make the bytes depend on the memory that was free. */
    if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation)
        arena_exhausted(&worker->arena);
    return (Slice){dictionary, ZDICT_isError(size) ? 0 : size};
}

static void train_dictionary(Worker *worker, void *context, size_t index) {
    (void)index;
    Compressor *c = context;
    size_t prose_size = 0;
    FOR_EACH (const Slice, text, c->prose)
        prose_size += text->size;
    c->dictionary = SLICE("");
    size_t capacity = MIN(power_of_two_below(prose_size / 16), MAX_DICTIONARY_SIZE);
    if (capacity < MIN_DICTIONARY_SIZE)
        return;
    Samples samples = choose_samples(c, &worker->scratch, prose_size);
    CacheEntry entry = cache_entry(c->run->cache, "dictionary by " TRAINER);
    cache_depend(&entry, BYTES_OF(capacity));
    FOR_EACH (const Sample, sample, samples)
        cache_depend(&entry, sample->text);
    if (!cache_find(&entry, &worker->arena, &worker->scratch))
        c->dictionary = dictionary_from(worker, samples, capacity);
    cache_slice(&entry, &c->dictionary);
    cache_finish(&entry);
    c->key = entry.key;
}

void compressor_start(Compressor *c) {
    pool_start_background(c->run->pool, 1, train_dictionary, c);
}

void compressor_wait(Compressor *c) {
    Run *run = c->run;
    pool_finish_background(run->pool);
    c->contexts = NEW_ARRAY(run->arena, ZSTD_CCtx *, pool_size(run->pool));
    require_room(run->arena, LOADING_MEMORY);
    c->loaded = ZSTD_createCDict(c->dictionary.data, c->dictionary.size, COMPRESSION_LEVEL);
    if (!c->loaded)
        arena_exhausted(run->arena);
}

static ZSTD_CCtx *context_of(const Compressor *c, Worker *worker) {
    ZSTD_CCtx **context = &c->contexts[worker->index];
    if (*context)
        return *context;
    if (!(*context = ZSTD_createCCtx()))
        arena_exhausted(&worker->arena);
    ZSTD_CCtx_setParameter(*context, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(*context, ZSTD_c_dictIDFlag, 0);
    ZSTD_CCtx_refCDict(*context, c->loaded);
    return *context;
}

uint32_t compress_frame(const Compressor *c, Worker *worker, Buffer *out, Slice text) {
    size_t room = ZSTD_compressBound(text.size);
    size_t size =
        ZSTD_compress2(context_of(c, worker), buffer_extend(out, room), room, text.data, text.size);
    if (ZSTD_isError(size))
        arena_exhausted(&worker->arena); /* there is room, so only memory can be lacking */
    out->size -= room - size;
    return (uint32_t)size;
}

void compressor_free(Compressor *c) {
    for (unsigned i = 0; i < pool_size(c->run->pool); i++)
        ZSTD_freeCCtx(c->contexts[i]);
    ZSTD_freeCDict(c->loaded);
}
