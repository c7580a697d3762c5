/* Cuts each distinct file into frames, and compresses them skill by skill. */
#include "compiler/passes/emit/compressor.h"
#include "compiler/passes/emit/emit.h"
#include "compiler/support/heap.h"

/* Atoms are grouped into frames up to this size. A bundle reads from all over a file, so smaller
 * frames would make it no quicker, and the artifact larger. */
#define FRAME_SIZE (32U << 10)
#define FRONTMATTER_FRAME_SIZE (16U << 10)
#define BATCH_SIZE (256U << 10) /* of the text that is compressed, and cached, as one piece */
#define SKILLS_BETWEEN_RETURNS 512U

typedef struct {
    Slice text;
    uint32_t start; /* in its blob */
    uint32_t packed_size;
    bool is_read_last; /* so that a large asset and its packed form are never both whole */
} Frame;

typedef struct Packer {
    Run *run;
    const Library *library;
    Artifact *artifact;
    ARRAY(Frame) frames;
    ARRAY(Range) batches;  /* of frames; each is of one skill, so that an edit changes no other's */
    uint32_t *first_batch; /* for each skill, then for the frontmatter, and one more ends */
    size_t room;           /* in the last batch */
} Packer;

static void add_frames(Packer *p, Slice blob, uint32_t start, uint32_t end) {
    Arena *arena = p->run->arena;
    for (uint32_t size; start < end; start += size) {
        size = MIN(end - start, MAX_FRAME_SIZE);
        if (p->room < size) {
            PUSH(arena, p->batches, (Range){p->frames.count, 0});
            p->room = BATCH_SIZE;
        }
        p->room -= size;
        LAST(p->batches).count++;
        PUSH(arena, p->frames, (Frame){slice_range(blob, start, start + size), .start = start});
    }
}

static void begin_batches(Packer *p, uint32_t owner) {
    p->first_batch[owner] = p->batches.count;
    p->room = 0;
}

static Blob blob_since(const Packer *p, uint32_t first_frame, Slice bytes) {
    return (Blob){{first_frame, p->frames.count - first_frame}, (uint32_t)bytes.size};
}

/* Less any frontmatter, so that tuning a description never changes the dictionary. */
static void offer_as_sample(Packer *p, const File *file, const Frame *frame) {
    Slice prose = slice_from(frame->text, file->body - MIN(file->body, frame->start));
    if (prose.size)
        PUSH(p->run->arena, p->artifact->compressor->prose, prose);
}

static void cut_file(Packer *p, File *file) {
    uint32_t first = p->frames.count, start = 0;
    FOR_EACH (const Atom, atom, file->atoms)
        if (atom->end - start > FRAME_SIZE && atom->start > start) {
            add_frames(p, file->text, start, atom->start);
            start = atom->start;
        }
    add_frames(p, file->text, start, (uint32_t)file->text.size);
    for (uint32_t i = first; i < p->frames.count; i++)
        if (file_is_markdown(file))
            offer_as_sample(p, file, &p->frames.items[i]);
        else
            p->frames.items[i].is_read_last = !file->entry->mount && file->text.size > BATCH_SIZE;
    p->artifact->texts[file->index] = p->artifact->originals[file->index] =
        blob_since(p, first, file->text);
    if (file->text_gives_bytes)
        return;
    first = p->frames.count;
    add_frames(p, file->bytes, 0, (uint32_t)file->bytes.size);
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
        uint32_t *twin = map_at(&run->worker->scratch, &seen[file_is_markdown(file)], digest);
        if (file_is_entry(file))
            begin_batches(p, file->skill->index);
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
    begin_batches(p, library->skills.count);
    uint32_t first = p->frames.count, size = (uint32_t)json.size;
    for (uint32_t at = 0; at < size; at += FRONTMATTER_FRAME_SIZE)
        add_frames(p, buffer_slice(&json), at, MIN(at + FRONTMATTER_FRAME_SIZE, size));
    artifact->manifest.frontmatter = blob_since(p, first, buffer_slice(&json));
}

void cut_text(Run *run, const Library *library, Artifact *artifact) {
    uint32_t skills = library->skills.count;
    Packer *p = artifact->packer = NEW(run->arena, Packer);
    *p = (Packer){run, library, artifact,
                  .first_batch = NEW_ARRAY(run->arena, uint32_t, skills + 2)};
    artifact->compressor = NEW(run->arena, Compressor);
    artifact->compressor->run = run;
    artifact->texts = NEW_ARRAY(run->arena, Blob, library->files.count);
    artifact->originals = NEW_ARRAY(run->arena, Blob, library->files.count);
    artifact->frontmatters = NEW_ARRAY(run->arena, Range, skills);
    cut_files(p);
    cut_frontmatter(p);
    begin_batches(p, skills + 1);
    artifact->pieces[SECTION_TEXT] =
        (Pieces){NEW_ARRAY(run->arena, Slice, p->batches.count), .count = p->batches.count};
    compressor_start(artifact->compressor);
}

static Slice compress_batch(const Packer *p, Worker *worker, Range batch) {
    const Compressor *compressor = p->artifact->compressor;
    Frame *frames = &p->frames.items[batch.first];
    Slice packed = {0};
    CacheEntry entry = cache_entry(p->run->cache, "text");
    cache_depend(&entry, BYTES_OF(compressor->key));
    for (uint32_t i = 0; i < batch.count; i++)
        cache_depend(&entry, frames[i].text);
    if (!cache_find(&entry, &worker->arena, &worker->scratch)) {
        Buffer out = arena_buffer(&worker->scratch);
        for (uint32_t i = 0; i < batch.count; i++)
            frames[i].packed_size = compress_frame(compressor, worker, &out, frames[i].text);
        packed = (Slice){arena_copy(&worker->arena, out.data, out.size), out.size};
    }
    for (uint32_t i = 0; i < batch.count; i++)
        CACHE_VALUE(&entry, frames[i].packed_size);
    cache_slice(&entry, &packed);
    cache_finish(&entry);
    for (uint32_t i = 0; i < batch.count; i++)
        if (frames[i].is_read_last)
            heap_discard(frames[i].text);
    return packed;
}

static void compress_batches(const Packer *p, Worker *worker, size_t owner) {
    for (uint32_t i = p->first_batch[owner]; i < p->first_batch[owner + 1]; i++) {
        arena_reset(&worker->scratch);
        p->artifact->pieces[SECTION_TEXT].items[i] = compress_batch(p, worker, p->batches.items[i]);
    }
}

void compress_and_release(Worker *worker, void *artifact, size_t skill) {
    const Packer *p = ((Artifact *)artifact)->packer;
    compress_batches(p, worker, skill);
    skill_release(p->library->skills.items[skill]);
    if (skill % SKILLS_BETWEEN_RETURNS == SKILLS_BETWEEN_RETURNS - 1)
        heap_return_freed();
    if (skill == 0)
        compress_batches(p, worker, p->library->skills.count);
}

void emit_frames(Run *run, Artifact *artifact) {
    const Packer *p = artifact->packer;
    compressor_free(artifact->compressor);
    FrameRecord *records = NEW_ARRAY(run->arena, FrameRecord, p->frames.count + 1);
    size_t size = 0;
    for (uint32_t i = 0; i < p->frames.count; i++) {
        records[i] = (FrameRecord){(uint32_t)size, p->frames.items[i].start};
        size += p->frames.items[i].packed_size;
    }
    records[p->frames.count].offset = (uint32_t)size;
    artifact->sections[SECTION_FRAMES] = SECTION_OF(records, p->frames.count + 1);
    artifact->sections[SECTION_DICTIONARY] = artifact->compressor->dictionary;
    artifact->sections[SECTION_TEXT] = (Slice){"", size};
}
