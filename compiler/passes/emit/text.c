/* Cuts each distinct file into small frames, and compresses them with one trained dictionary. */
#include "compiler/passes/emit/emit.h"

#define ZDICT_STATIC_LINKING_ONLY
#include "compiler/support/cache.h"
#include "compiler/support/heap.h"
#include "formats/base/hash.h"
#include <zdict.h>
#include <zstd.h>
#include <zstd_errors.h>

#define COMPRESSION_LEVEL 3
/* Atoms are grouped into frames up to these sizes. One of SKILL.md decodes in a few microseconds;
 * references are read less often, and larger frames make them a tenth smaller. */
#define ENTRY_FRAME_SIZE 4096U
#define REFERENCE_FRAME_SIZE 16384U
#define MAX_DICTIONARY_SIZE (256U << 10)
#define MIN_DICTIONARY_SIZE 1024U
#define SAMPLED_TEXT (8U << 20) /* from this much on, a part of the frames is sampled */
#define TRAINING_MEMORY (16U << 20)
#define LOADING_MEMORY (4U << 20) /* for the largest dictionary and its tables */
#define LARGE_ASSET_SIZE (1U << 20)
#define BATCH_SIZE (256U << 10) /* of the text that one job compresses */

typedef struct {
    Slice text;
    uint32_t start; /* in its blob */
    uint32_t packed_size;
    bool is_markdown;
    bool is_read_last; /* of a large asset, so that it and its packed form are never both whole */
} Frame;

/* Frames of one skill, so that an edit changes no other skill's batches. */
typedef struct {
    Range frames;
    size_t size;
    Slice packed;
} Batch;

typedef struct Packer {
    Run *run;
    const Library *library;
    Artifact *artifact;
    ARRAY(Frame) frames;
    ARRAY(Batch) batches;
    bool opens_batch; /* the next frame does */
    size_t markdown_size;
    CacheKey dictionary_key;
    Slice trained;
    ZSTD_CDict *dictionary;
    ZSTD_CCtx **compressors; /* one for each worker */
    Arena *outputs;          /* likewise; released once the batches are joined */
} Packer;

static void add_frames(Packer *p, Slice blob, uint32_t start, uint32_t end, bool is_markdown) {
    for (uint32_t size; start < end; start += size) {
        size = MIN(end - start, MAX_FRAME_SIZE);
        if (p->opens_batch || LAST(p->batches).size >= BATCH_SIZE)
            PUSH(p->run->arena, p->batches, (Batch){.frames = {p->frames.count, 0}});
        p->opens_batch = false;
        LAST(p->batches).frames.count++;
        LAST(p->batches).size += size;
        p->markdown_size += is_markdown ? size : 0;
        PUSH(p->run->arena, p->frames,
             (Frame){slice_range(blob, start, start + size), start, .is_markdown = is_markdown,
                     .is_read_last = !is_markdown && blob.size > LARGE_ASSET_SIZE});
    }
}

static Blob blob_since(const Packer *p, uint32_t first_frame, Slice bytes) {
    return (Blob){{first_frame, p->frames.count - first_frame}, (uint32_t)bytes.size};
}

static void cut_file(Packer *p, File *file) {
    uint32_t first = p->frames.count, start = 0;
    uint32_t frame_size = file_is_entry(file) ? ENTRY_FRAME_SIZE : REFERENCE_FRAME_SIZE;
    FOR_EACH (const Atom, atom, file->atoms)
        if (atom->end - start > frame_size && atom->start > start) {
            add_frames(p, file->text, start, atom->start, true);
            start = atom->start;
        }
    add_frames(p, file->text, start, (uint32_t)file->text.size, file_is_markdown(file));
    p->artifact->texts[file->index] = p->artifact->originals[file->index] =
        blob_since(p, first, file->text);
    if (file->text_gives_bytes)
        return;
    first = p->frames.count;
    add_frames(p, file->bytes, 0, (uint32_t)file->bytes.size, false);
    p->artifact->originals[file->index] = blob_since(p, first, file->bytes);
}

static void cut_files(Packer *p) {
    Run *run = p->run;
    const Library *library = p->library;
    Artifact *artifact = p->artifact;
    Map seen[2] = {{0}}; /* digests to files; the same bytes give other text if they are Markdown */
    FOR_EACH (File *, each, library->files) {
        File *file = *each;
        Slice digest = {(const char *)file->sha256, sizeof file->sha256};
        uint32_t *twin = map_at(run->arena, &seen[file_is_markdown(file)], digest);
        p->opens_batch |= file_is_entry(file);
        if (*twin == NONE) {
            *twin = file->index;
            cut_file(p, file);
        }
        artifact->texts[file->index] = artifact->texts[*twin];
        artifact->originals[file->index] = artifact->originals[*twin];
    }
}

/* Few callers ask for it, so it is compressed, unlike the other strings. */
static void cut_frontmatter(Packer *p) {
    Run *run = p->run;
    const Library *library = p->library;
    Artifact *artifact = p->artifact;
    Buffer json = arena_buffer(run->arena);
    FOR_EACH (Skill *, skill, library->skills) {
        uint32_t start = (uint32_t)json.size;
        yaml_add_json(&json, (*skill)->frontmatter);
        artifact->frontmatters[(*skill)->index] = (Range){start, (uint32_t)json.size - start};
    }
    if (json.failed || json.size > MAX_SECTION_SIZE)
        arena_exhausted(run->arena);
    p->opens_batch = true;
    uint32_t first = p->frames.count, size = (uint32_t)json.size;
    for (uint32_t at = 0; at < size; at += REFERENCE_FRAME_SIZE)
        add_frames(p, buffer_slice(&json), at, MIN(at + REFERENCE_FRAME_SIZE, size), false);
    artifact->manifest.frontmatter = blob_since(p, first, buffer_slice(&json));
}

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
    ZDICT_fastCover_params_t parameters = {.k = 500, .d = 8, .f = 19, .accel = 4};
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

static int compare_samples(const void *a, const void *b) {
    return ORDER(((const Sample *)a)->hash, ((const Sample *)b)->hash);
}

static size_t power_of_two_below(size_t size) {
    size_t power = 1;
    while (power <= size / 2)
        power *= 2;
    return power;
}

/* A new dictionary changes every frame. So samples are chosen and ordered by their own hashes, and
 * sizes go in powers of two: in a large library, most edits then leave the dictionary as it is. */
static Samples choose_samples(const Packer *p, Arena *arena) {
    size_t one_in = power_of_two_below(2 * p->markdown_size / SAMPLED_TEXT);
    Samples samples = {0};
    FOR_EACH (const Frame, frame, p->frames) {
        Slice text = slice_range(frame->text, 0, ENTRY_FRAME_SIZE);
        uint64_t hash = frame->is_markdown ? hash_bytes(text.data, text.size) : 0;
        if (frame->is_markdown && hash % one_in == 0)
            PUSH(arena, samples, (Sample){hash, text});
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

/* The dictionary stays empty if there is too little text to learn from. */
static void train_dictionary(Worker *worker, void *context, size_t index) {
    (void)index;
    Packer *p = context;
    size_t capacity = MIN(power_of_two_below(p->markdown_size / 16), MAX_DICTIONARY_SIZE);
    if (capacity < MIN_DICTIONARY_SIZE)
        return;
    Samples samples = choose_samples(p, &worker->scratch);
    CacheEntry entry = cache_entry(p->run->cache, "dictionary by " TRAINER);
    cache_depend(&entry, BYTES_OF(capacity));
    FOR_EACH (const Sample, sample, samples)
        cache_depend(&entry, sample->text);
    if (!cache_find(&entry, &worker->arena, &worker->scratch))
        p->trained = dictionary_from(worker, samples, capacity);
    cache_slice(&entry, &p->trained);
    cache_finish(&entry);
    p->dictionary_key = entry.key;
}

void cut_text(Run *run, const Library *library, Artifact *artifact) {
    Packer *p = artifact->packer = NEW(run->arena, Packer);
    *p = (Packer){run, library, artifact, .trained = SLICE("")};
    artifact->texts = NEW_ARRAY(run->arena, Blob, library->files.count);
    artifact->originals = NEW_ARRAY(run->arena, Blob, library->files.count);
    artifact->frontmatters = NEW_ARRAY(run->arena, Range, library->skills.count);
    cut_files(p);
    cut_frontmatter(p);
    pool_start_background(run->pool, 1, train_dictionary, p);
}

static ZSTD_CCtx *new_compressor(const ZSTD_CDict *dictionary) {
    ZSTD_CCtx *compressor = ZSTD_createCCtx();
    if (compressor) {
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_checksumFlag, 1);
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_dictIDFlag, 0);
        ZSTD_CCtx_refCDict(compressor, dictionary);
    }
    return compressor;
}

static void compress_frames(Packer *p, Worker *worker, Batch *batch) {
    ZSTD_CCtx **compressor = &p->compressors[worker->index];
    if (!*compressor && !(*compressor = new_compressor(p->dictionary)))
        arena_exhausted(&worker->arena);
    size_t capacity = ZSTD_compressBound(batch->size) + batch->frames.count * ZSTD_compressBound(0);
    char *packed = arena_allocate_raw(&worker->scratch, capacity);
    size_t used = 0;
    for (uint32_t i = 0; i < batch->frames.count; i++) {
        Frame *frame = &p->frames.items[batch->frames.first + i];
        size_t size = ZSTD_compress2(*compressor, packed + used, capacity - used, frame->text.data,
                                     frame->text.size);
        if (ZSTD_isError(size))
            arena_exhausted(&worker->arena); /* there is room, so only memory can be lacking */
        frame->packed_size = (uint32_t)size;
        used += size;
    }
    batch->packed = (Slice){arena_copy(&p->outputs[worker->index], packed, used), used};
}

static void compress_batch(Worker *worker, void *context, size_t index) {
    Packer *p = context;
    Batch *batch = &p->batches.items[index];
    Frame *frames = &p->frames.items[batch->frames.first];
    Arena *output = &p->outputs[worker->index];
    output->escape = worker->arena.escape;
    CacheEntry entry = cache_entry(p->run->cache, "text");
    cache_depend(&entry, BYTES_OF(p->dictionary_key));
    for (uint32_t i = 0; i < batch->frames.count; i++)
        cache_depend(&entry, frames[i].text);
    if (!cache_find(&entry, output, &worker->scratch))
        compress_frames(p, worker, batch);
    for (uint32_t i = 0; i < batch->frames.count; i++)
        CACHE_VALUE(&entry, frames[i].packed_size);
    cache_slice(&entry, &batch->packed);
    cache_finish(&entry);
    for (uint32_t i = 0; i < batch->frames.count; i++)
        if (frames[i].is_read_last)
            heap_discard(frames[i].text);
}

void start_compression(Run *run, Artifact *artifact) {
    Packer *p = artifact->packer;
    pool_finish_background(run->pool);
    artifact->sections[SECTION_DICTIONARY] = p->trained;
    p->compressors = NEW_ARRAY(run->arena, ZSTD_CCtx *, pool_size(run->pool));
    p->outputs = NEW_ARRAY(run->arena, Arena, pool_size(run->pool));
    require_room(run->arena, LOADING_MEMORY);
    p->dictionary = ZSTD_createCDict(p->trained.data, p->trained.size, COMPRESSION_LEVEL);
    if (!p->dictionary)
        arena_exhausted(run->arena);
    pool_start_background(run->pool, p->batches.count, compress_batch, p);
}

static void join(Packer *p) {
    Run *run = p->run;
    Artifact *artifact = p->artifact;
    FrameRecord *records = NEW_ARRAY(run->arena, FrameRecord, p->frames.count + 1);
    size_t size = 0;
    for (uint32_t i = 0; i < p->frames.count; i++) {
        records[i] = (FrameRecord){(uint32_t)size, p->frames.items[i].start};
        size += p->frames.items[i].packed_size;
    }
    records[p->frames.count].offset = (uint32_t)size;
    artifact->sections[SECTION_FRAMES] =
        (Slice){(char *)records, (p->frames.count + 1) * sizeof *records};
    char *text = arena_allocate_raw(run->arena, size);
    artifact->sections[SECTION_TEXT] = (Slice){text, size};
    FOR_EACH (const Batch, batch, p->batches) {
        memcpy(text + records[batch->frames.first].offset, batch->packed.data, batch->packed.size);
        heap_discard(batch->packed);
    }
    for (unsigned i = 0; i < pool_size(run->pool); i++)
        arena_free(&p->outputs[i]);
}

void finish_compression(Run *run, Artifact *artifact) {
    Packer *p = artifact->packer;
    pool_finish_background(run->pool);
    for (unsigned i = 0; i < pool_size(run->pool); i++)
        ZSTD_freeCCtx(p->compressors[i]);
    ZSTD_freeCDict(p->dictionary);
    join(p);
}
