/*
 * Writes the sections as an LMDB file, and seals that with the trailer.
 *
 * What LMDB itself writes depends on its version and on the machine's page size. A tree of one
 * leaf is simple, so it is laid out here, as a list of pieces that point at the sections.
 */
#include "compiler/passes/emit/emit.h"
#include "compiler/support/disk.h"
#include "formats/artifact/lmdb_layout.h"
#include "formats/base/hash.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define LMDB_PAGE_SIZE ((size_t)4096)
#define COMPARED_BLOCK_SIZE (32U << 10)

typedef struct {
    const char *key;
    uint64_t first_page;
    uint32_t size; /* with its padding */
} Value;

typedef struct {
    ARRAY(Slice) pieces; /* of the file, in order */
    ARRAY(Value) values;
    uint64_t page_count;
} Container;

/* A node takes an offset, a header, a key and a page number. */
_Static_assert((SECTION_COUNT + 1) * (2 + sizeof(NodeHeader) + sizeof known_sections->key + 8) <=
                   LMDB_PAGE_SIZE - sizeof(PageHeader),
               "all keys must fit in one leaf");

static size_t block_count(Slice section) {
    return (section.size + GUARD_BLOCK_SIZE - 1) / GUARD_BLOCK_SIZE;
}

static bool is_guarded(Section section) {
    return known_sections[section].flags & SECTION_GUARDED;
}

static void hash_blocks(Run *run, Artifact *artifact) {
    Buffer hashes = arena_buffer(run->arena);
    for (Section section = 0; section < SECTION_COUNT; section++)
        for (size_t i = 0; is_guarded(section) && i < block_count(artifact->sections[section]);
             i++) {
            Slice block = slice_range(artifact->sections[section], i * GUARD_BLOCK_SIZE,
                                      (i + 1) * GUARD_BLOCK_SIZE);
            uint32_t hash = (uint32_t)hash_bytes(block.data, block.size);
            buffer_append(&hashes, &hash, sizeof hash);
        }
    artifact->sections[SECTION_BLOCK_HASHES] = buffer_slice(&hashes);
}

static Slice make_manifest(Run *run, Artifact *artifact) {
    Buffer manifest = arena_buffer(run->arena);
    buffer_extend(&manifest, sizeof artifact->manifest);
    uint32_t blocks = 0;
    for (Section section = 0; section < SECTION_COUNT; section++) {
        if (!artifact->sections[section].data)
            continue;
        SectionRecord record = known_sections[section];
        record.size = artifact->sections[section].size;
        if (is_guarded(section)) {
            record.first_block = blocks;
            blocks += (uint32_t)block_count(artifact->sections[section]);
        }
        buffer_append(&manifest, &record, sizeof record);
        artifact->manifest.section_count++;
    }
    memcpy(manifest.data, &artifact->manifest, sizeof artifact->manifest);
    return buffer_slice(&manifest);
}

/* Each value fills pages of its own, so that it is aligned. Returns the padding. */
static Slice add_value(Arena *arena, Container *container, const char *key, const Slice *pieces,
                       size_t count) {
    static const char zeros[LMDB_PAGE_SIZE] = {0};
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += pieces[i].size;
    size_t pages = (sizeof(PageHeader) + size + LMDB_PAGE_SIZE - 1) / LMDB_PAGE_SIZE;
    Value value = {key, container->page_count,
                   (uint32_t)(pages * LMDB_PAGE_SIZE - sizeof(PageHeader))};
    PageHeader header = {value.first_page, .flags = LMDB_OVERFLOW, .page_count = (uint32_t)pages};
    Slice padding = {zeros, value.size - size};
    PUSH(arena, container->pieces,
         (Slice){arena_copy(arena, &header, sizeof header), sizeof header});
    for (size_t i = 0; i < count; i++)
        PUSH(arena, container->pieces, pieces[i]);
    PUSH(arena, container->pieces, padding);
    PUSH(arena, container->values, value);
    container->page_count += pages;
    return padding;
}

static void fill_meta_page(char *page, uint64_t number, const Container *container) {
    MetaPage meta = {
        .header = {number, .flags = LMDB_META},
        .version = LMDB_DATA_VERSION,
        .map_size = container->page_count * LMDB_PAGE_SIZE,
        .free = {LMDB_PAGE_SIZE, LMDB_INTEGER_KEYS, .root = UINT64_MAX},
        .main = {.depth = 1,
                 .leaf_pages = 1,
                 .overflow_pages = container->page_count - TREE_PAGES,
                 .entries = container->values.count,
                 .root = LEAF_PAGE},
        .last_page = container->page_count - 1,
        .transaction = number,
    };
    memcpy(meta.magic, LMDB_MAGIC, sizeof meta.magic);
    memcpy(page, &meta, sizeof meta);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const Value *)a)->key, ((const Value *)b)->key);
}

/* The offsets grow from the front in the order of the keys, and the nodes from the back. */
static void fill_leaf(char *page, Container *container) {
    array_sort(container->values.items, container->values.count, sizeof(Value), compare_keys);
    PageHeader header = {LEAF_PAGE, .flags = LMDB_LEAF, .lower = sizeof header,
                         .upper = LMDB_PAGE_SIZE};
    FOR_EACH (const Value, value, container->values) {
        NodeHeader node = {value->size, LMDB_OVERFLOW_NODE, (uint16_t)strlen(value->key)};
        size_t size = sizeof node + node.key_size + sizeof value->first_page;
        header.upper -= (uint16_t)(size + size % 2);
        char *at = page + header.upper;
        memcpy(at, &node, sizeof node);
        memcpy(at + sizeof node, value->key, node.key_size);
        memcpy(at + sizeof node + node.key_size, &value->first_page, sizeof value->first_page);
        memcpy(page + header.lower, &header.upper, sizeof header.upper);
        header.lower += sizeof header.upper;
    }
    memcpy(page, &header, sizeof header);
}

static Container lay_out(Arena *arena, Artifact *artifact, Slice manifest) {
    Container container = {.page_count = TREE_PAGES};
    char *tree = NEW_ARRAY(arena, char, TREE_PAGES *LMDB_PAGE_SIZE);
    PUSH(arena, container.pieces, (Slice){tree, TREE_PAGES * LMDB_PAGE_SIZE});
    Slice padded_manifest[] = {manifest, add_value(arena, &container, MANIFEST_KEY, &manifest, 1)};
    for (Section section = 0; section < SECTION_COUNT; section++) {
        const char *key = known_sections[section].key;
        Pieces pieces = artifact->pieces[section];
        if (pieces.count)
            add_value(arena, &container, key, pieces.items, pieces.count);
        else if (artifact->sections[section].data)
            add_value(arena, &container, key, &artifact->sections[section], 1);
    }
    fill_meta_page(tree, 0, &container);
    fill_meta_page(tree + LMDB_PAGE_SIZE, 1, &container);
    fill_leaf(tree + LEAF_PAGE * LMDB_PAGE_SIZE, &container);

    Trailer *trailer = NEW(arena, Trailer);
    *trailer = (Trailer){
        .major = FORMAT_MAJOR,
        .minor = FORMAT_MINOR,
        .page_size = LMDB_PAGE_SIZE,
        .file_size = container.page_count * LMDB_PAGE_SIZE + sizeof *trailer,
        .tree_hash = hash_bytes(tree, TREE_PAGES * LMDB_PAGE_SIZE),
        .manifest_hash = hash_slices(padded_manifest, COUNT_OF(padded_manifest)),
    };
    memcpy(trailer->magic, FORMAT_MAGIC, sizeof trailer->magic);
    PUSH(arena, container.pieces, (Slice){(char *)trailer, offsetof(Trailer, file_hash)});
    trailer->file_hash = hash_slices(container.pieces.items, container.pieces.count);
    container.pieces.items[container.pieces.count - 1].size = sizeof *trailer;
    artifact->size = trailer->file_size;
    return container;
}

static bool sections_fit(Run *run, Artifact *artifact) {
    for (Section section = 0; section < SECTION_COUNT; section++)
        if (artifact->sections[section].size > MAX_SECTION_SIZE)
            run_fail(run, EXIT_BAD_INPUT,
                     "the artifact's section '%s' would take %zu bytes, and the limit is "
                     "%u; exclude large files, or split the library",
                     known_sections[section].key, artifact->sections[section].size,
                     MAX_SECTION_SIZE);
    return run->status == EXIT_OK;
}

static bool files_are_equal(int first, int second) {
    char blocks[2][COMPARED_BLOCK_SIZE];
    for (off_t at = 0;;) {
        ssize_t size = pread(first, blocks[0], COMPARED_BLOCK_SIZE, at);
        if (size < 0 || pread(second, blocks[1], COMPARED_BLOCK_SIZE, at) != size ||
            memcmp(blocks[0], blocks[1], (size_t)size) != 0)
            return false;
        if (size == 0)
            return true;
        at += size;
    }
}

static bool changes_nothing(const Replacement *output) {
    int old = open(output->path, O_RDONLY | O_CLOEXEC);
    if (old < 0)
        return false;
    bool is_same = files_are_equal(old, output->descriptor);
    close(old);
    return is_same;
}

/* The rename makes the output's folder newer than the output. Where that folder is an input, make
 * would then build for ever, so the output's time is set once more. */
static int publish(const Run *run, Replacement *output, int error) {
    if (!error && run->options.keep_mtime && changes_nothing(output)) {
        replacement_cancel(output);
        return 0;
    }
    error = replacement_finish(output, error);
    if (!error)
        (void)utimensat(AT_FDCWD, output->path, NULL, 0);
    return error;
}

void write_artifact(Run *run, Artifact *artifact) {
    if (!sections_fit(run, artifact))
        return;
    hash_blocks(run, artifact);
    Container container = lay_out(run->arena, artifact, make_manifest(run, artifact));
    Replacement output;
    int error = replacement_begin(run->arena, &output, run->options.output, 0666);
    for (uint32_t i = 0; !error && i < container.pieces.count; i++)
        error = write_all(output.descriptor, container.pieces.items[i]);
    error = publish(run, &output, error);
    if (error)
        run_fail(run, EXIT_IO, "cannot write %s: %s", run->options.output, strerror(error));
}
