/* Packs the records of atoms, with their headings, into compressed blocks. */
#include "compiler/passes/emit/compressor.h"
#include "compiler/passes/emit/emit.h"
#include "formats/artifact/atom_block.h"

typedef struct {
    const Artifact *artifact;
    ARRAY(const Atom *) firsts; /* of each block */
    const Library *library;
    Slice *packed; /* for each block */
    CacheTable *known;
} Blocks;

bool has_long_heading(const Atom *atom) {
    return atom->heading.size + atom->fragment.size + 2 > MAX_BLOCK_HEADING;
}

static void add_heading(Buffer *out, const Atom *atom) {
    buffer_add(out, atom->heading);
    if (atom->fragment.size)
        buffer_add_byte(out, '\0');
    buffer_add(out, atom->fragment);
}

Slice heading_and_fragment(Arena *arena, const Atom *atom) {
    Buffer both = arena_buffer(arena);
    add_heading(&both, atom);
    return buffer_slice(&both);
}

static AtomRecord atom_record(const Atom *atom) {
    const File *file = atom->file;
    uint32_t position = (uint32_t)(atom - file->atoms.items);
    return (AtomRecord){
        .offset = atom->start,
        .line = file_line_at(file, atom->start),
        .body = (atom->body - atom->start) & MAX_ATOM_PREFIX,
        .tokens = atom->tokens & MAX_ATOM_TOKENS,
        .hash = atom->hash,
        .parent = (uint16_t)(atom->parent == NONE ? 0 : position - atom->parent),
        .part = (uint16_t)atom->part,
        .core = atom->core_size & MAX_CORE_SIZE,
        .summary_start = atom->summary_start & MAX_SUMMARY_START,
        .summary_size = (uint8_t)atom->summary_size,
        .level = atom->level & 7U,
        .has_fragment = atom->fragment.size > 0,
        .is_counterexample = atom->is_counterexample,
        .kind = (uint8_t)atom->kind,
        .flags = (uint8_t)atom->flags,
    };
}

/* In the library; NULL after the last. */
static const Atom *next_atom(const Library *library, const Atom *atom) {
    if (atom != &LAST(atom->file->atoms))
        return atom + 1;
    for (uint32_t i = atom->file->index + 1; i < library->files.count; i++)
        if (library->files.items[i]->atoms.count)
            return library->files.items[i]->atoms.items;
    return NULL;
}

static Slice compress_block(const Blocks *blocks, Worker *worker, size_t index, Slice block) {
    CacheKey key = cache_key_with((CacheKey){0}, block);
    Slice packed = cache_row(blocks->known, index, key);
    if (packed.data)
        return packed;
    Buffer out = arena_buffer(&worker->scratch);
    compress_frame(blocks->artifact->compressor, worker, &out, block);
    packed = (Slice){arena_copy(&worker->arena, out.data, out.size), out.size};
    cache_set_row(blocks->known, index, key, packed);
    return packed;
}

static void pack_block(Worker *worker, void *context, size_t index) {
    const Blocks *blocks = context;
    Arena *scratch = &worker->scratch;
    AtomRecord records[BLOCK_ATOMS];
    size_t count = 0;
    Buffer block = arena_buffer(scratch), headings = arena_buffer(scratch);
    for (const Atom *atom = blocks->firsts.items[index]; atom && count < BLOCK_ATOMS;
         atom = next_atom(blocks->library, atom), count++) {
        records[count] = atom_record(atom);
        if (has_long_heading(atom)) {
            records[count].heading =
                map_get(&blocks->artifact->string_refs, heading_and_fragment(scratch, atom));
        } else {
            add_heading(&headings, atom);
            buffer_add_byte(&headings, '\0');
        }
    }
    atoms_to_columns(buffer_extend(&block, count * sizeof *records), records, count);
    buffer_add(&block, buffer_slice(&headings));
    blocks->packed[index] = compress_block(blocks, worker, index, buffer_slice(&block));
}

void emit_atoms(Run *run, const Library *library, Artifact *artifact) {
    Blocks blocks = {artifact, .library = library};
    FOR_EACH (File *, each, library->files) {
        const File *file = *each;
        for (uint32_t i = -file->first_atom % BLOCK_ATOMS; i < file->atoms.count; i += BLOCK_ATOMS)
            PUSH(run->arena, blocks.firsts, &file->atoms.items[i]);
    }
    uint32_t count = blocks.firsts.count, *starts = NEW_ARRAY(run->arena, uint32_t, count + 1);
    blocks.packed = NEW_ARRAY(run->arena, Slice, count);
    compressor_wait(artifact->compressor);
    CacheEntry entry = cache_entry(run->cache, "atom blocks");
    cache_depend(&entry, BYTES_OF(artifact->compressor->key));
    blocks.known = cache_table_open(entry, run->arena, count);
    pool_run(run->pool, count, pack_block, &blocks);
    cache_table_close(blocks.known, &run->worker->scratch);
    size_t size = 0;
    for (uint32_t i = 0; i < count; i++)
        starts[i + 1] = (uint32_t)(size += blocks.packed[i].size);
    artifact->pieces[SECTION_ATOM_BLOCKS] = (Pieces){blocks.packed, count, count};
    artifact->sections[SECTION_ATOM_BLOCKS] = (Slice){"", size};
    artifact->sections[SECTION_ATOM_STARTS] = SECTION_OF(starts, count + 1);
    artifact->manifest.atom_count = (uint32_t)library->atom_count;
}
