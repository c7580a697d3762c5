/*
 * Finds the sections of an artifact.
 *
 * LMDB trusts its file, and crashes on a bad page. To vouch for an artifact's one leaf page, a
 * reader has to walk it with bounds checks; and having done so it knows all that LMDB could tell
 * it. So the runtime does not link LMDB at all.
 */
#include "formats/artifact/atom_block.h"
#include "formats/artifact/lmdb_layout.h"
#include "formats/base/hash.h"
#include "runtime/artifact/library.h"

#include <inttypes.h>
#include <stdio.h>

#define MIN_PAGE_SIZE 512U
#define MAX_PAGE_SIZE 65536U

skillrt_status open_failure(skillrt_error *error, skillrt_status status, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return status;
}

static skillrt_status damaged(skillrt_error *error, const char *what) {
    return open_failure(error, SKILLRT_DAMAGED, "it is damaged: %s", what);
}

static skillrt_status explain_missing_trailer(Slice bytes, skillrt_error *error) {
    if (bytes.size == 0)
        return open_failure(error, SKILLRT_NOT_ARTIFACT, "it is empty");
    if (slice_starts_with(bytes, SLICE("version https://git-lfs")))
        return open_failure(error, SKILLRT_NOT_ARTIFACT,
                            "it is a Git LFS pointer; `git lfs pull` fetches the artifact");
    if (!slice_starts_with(slice_from(bytes, sizeof(PageHeader)), SLICE(LMDB_MAGIC)))
        return open_failure(error, SKILLRT_NOT_ARTIFACT, "it is not a skillc artifact");
    uint32_t page_size = 0;
    if (bytes.size >= sizeof(MetaPage))
        memcpy(&page_size, bytes.data + offsetof(MetaPage, free.page_size), sizeof page_size);
    Slice tree = slice_range(bytes, 0, (size_t)MIN(page_size, MAX_PAGE_SIZE) * TREE_PAGES);
    bool whole_pages = page_size && bytes.size % page_size == 0 && bytes.size > page_size;
    if (!whole_pages || slice_contains(tree, slice_of(known_sections[SECTION_BLOCK_HASHES].key)))
        return damaged(error, "its end is missing, as after a broken download or copy");
    return open_failure(error, SKILLRT_NOT_ARTIFACT,
                        "it is another program's LMDB file, not a skillc artifact");
}

static skillrt_status read_trailer(skillrt_library *library, skillrt_error *error) {
    Slice bytes = library->bytes;
    Trailer *trailer = &library->trailer;
    if (library->ownership != BYTES_MAPPED && bytes.size >= sizeof *trailer)
        memcpy(trailer, bytes.data + bytes.size - sizeof *trailer, sizeof *trailer);
    if (memcmp(trailer->magic, FORMAT_MAGIC, sizeof trailer->magic) != 0)
        return explain_missing_trailer(bytes, error);
    if (trailer->major > FORMAT_MAJOR)
        return open_failure(error, SKILLRT_UNSUPPORTED,
                            "it has format %u, and this reader knows format %d; upgrade it",
                            trailer->major, FORMAT_MAJOR);
    if (trailer->file_size != bytes.size)
        return open_failure(error, SKILLRT_DAMAGED,
                            "it is damaged: it has %zu bytes, and was written with %" PRIu64,
                            bytes.size, trailer->file_size);
    size_t page_size = trailer->page_size;
    if (trailer->major == 0 || page_size < MIN_PAGE_SIZE || page_size > MAX_PAGE_SIZE ||
        page_size % MIN_PAGE_SIZE || page_size * TREE_PAGES > bytes.size - sizeof *trailer ||
        hash_bytes(bytes.data, page_size * TREE_PAGES) != trailer->tree_hash)
        return damaged(error, "its first pages do not match their checksum");
    return SKILLRT_OK;
}

/* The key of the node at `offset` in the leaf; empty unless that is a node with pages of its own.
 */
static Slice node_key(Slice leaf, size_t offset, NodeHeader *node) {
    if (offset + sizeof *node > leaf.size)
        return (Slice){0};
    memcpy(node, leaf.data + offset, sizeof *node);
    offset += sizeof *node;
    bool fits = offset + node->key_size + sizeof(uint64_t) <= leaf.size;
    return fits && node->flags == LMDB_OVERFLOW_NODE ? (Slice){leaf.data + offset, node->key_size}
                                                     : (Slice){0};
}

/* The value whose page number follows a node's key, if it lies inside the file. */
static Slice node_value(const skillrt_library *library, Slice key, uint32_t size) {
    uint64_t page;
    memcpy(&page, key.data + key.size, sizeof page);
    uint64_t start = page * library->trailer.page_size + sizeof(PageHeader);
    if (page > UINT32_MAX || start + size > library->bytes.size - sizeof(Trailer))
        return (Slice){0};
    return (Slice){library->bytes.data + start, size};
}

/* NULL data if the key is absent. The leaf's offsets are in the order of their keys. */
static Slice find_value(const skillrt_library *library, Slice wanted) {
    size_t page_size = library->trailer.page_size;
    Slice leaf = {library->bytes.data + LEAF_PAGE * page_size, page_size};
    PageHeader header;
    memcpy(&header, leaf.data, sizeof header);
    uint16_t offset;
    size_t low = sizeof header / sizeof offset, high = MIN(header.lower, page_size) / sizeof offset;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        memcpy(&offset, leaf.data + middle * sizeof offset, sizeof offset);
        NodeHeader node = {0};
        Slice key = node_key(leaf, offset, &node);
        int order = slice_compare(key, wanted);
        if (order == 0 && key.data)
            return node_value(library, key, node.value_size);
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return (Slice){0};
}

static skillrt_status read_manifest(skillrt_library *library, skillrt_error *error) {
    Slice value = find_value(library, SLICE(MANIFEST_KEY));
    if (value.size < sizeof(Manifest) ||
        hash_bytes(value.data, value.size) != library->trailer.manifest_hash)
        return damaged(error, "its manifest does not match its checksum");
    library->manifest = (const Manifest *)value.data;
    library->directory = (const SectionRecord *)(library->manifest + 1);
    if (library->manifest->section_count > (value.size - sizeof(Manifest)) / sizeof(SectionRecord))
        return damaged(error, "its manifest is too short");
    return SKILLRT_OK;
}

static bool is_well_formed(const SectionRecord *record) {
    size_t size = 0;
    while (size < sizeof record->key &&
           (ascii_is_alnum(record->key[size]) || record->key[size] == '-'))
        size++;
    return size > 0 && size < sizeof record->key && record->key[size] == '\0';
}

/* SECTION_COUNT if it is unknown. skillc writes them in order, so it seldom lies far from `place`.
 */
static size_t find_section(const SectionRecord *record, size_t place) {
    for (size_t i = place; i < place + SECTION_COUNT; i++)
        if (memcmp(known_sections[i % SECTION_COUNT].key, record->key, sizeof record->key) == 0)
            return i % SECTION_COUNT;
    return SECTION_COUNT;
}

static skillrt_status locate(skillrt_library *library, const SectionRecord *record,
                             skillrt_error *error) {
    if (!is_well_formed(record))
        return damaged(error, "a section has no proper name");
    size_t section = find_section(record, (size_t)(record - library->directory));
    if (section == SECTION_COUNT && (record->flags & SECTION_REQUIRED))
        return open_failure(
            error, SKILLRT_UNSUPPORTED,
            "it needs the section '%s', which this reader does not know; upgrade it", record->key);
    if (section == SECTION_COUNT)
        return SKILLRT_OK;
    Slice value = find_value(library, slice_of(record->key));
    if (!value.data || record->size > MIN(value.size, MAX_SECTION_SIZE))
        return damaged(error, "a section lies outside the file");
    library->sections[section] = (SectionView){value.data, record->size, record->first_block};
    return SKILLRT_OK;
}

static bool is_usable(const skillrt_library *library, Section section) {
    const SectionView *view = &library->sections[section];
    uint32_t flags = known_sections[section].flags;
    bool is_of_other_format = library_packs_atoms(library) ? section == SECTION_ATOMS
                                                           : section == SECTION_ATOM_STARTS ||
                                                                 section == SECTION_ATOM_BLOCKS;
    if (!view->data)
        return is_of_other_format || !(flags & SECTION_REQUIRED);
    uint64_t blocks = (view->size + GUARD_BLOCK_SIZE - 1) / GUARD_BLOCK_SIZE;
    uint64_t hashes = library->sections[SECTION_BLOCK_HASHES].size / sizeof(uint32_t);
    return !(flags & SECTION_GUARDED) || view->first_block + blocks <= hashes;
}

static uint32_t count_records(const skillrt_library *library, Section section, size_t size) {
    return (uint32_t)(library->sections[section].size / size);
}

/* The manifest's word is not taken for more than the blocks can hold. */
static uint32_t count_atoms(const skillrt_library *library) {
    if (!library_packs_atoms(library) || !library->manifest)
        return count_records(library, SECTION_ATOMS, sizeof(AtomRecord));
    uint64_t blocks = count_records(library, SECTION_ATOM_STARTS, sizeof(uint32_t));
    return (uint32_t)MIN(library->manifest->atom_count, blocks * BLOCK_ATOMS);
}

skillrt_status library_locate_sections(skillrt_library *library, skillrt_error *error) {
    skillrt_status status = read_trailer(library, error);
    if (status == SKILLRT_OK)
        status = read_manifest(library, error);
    for (uint32_t i = 0; status == SKILLRT_OK && i < library->manifest->section_count; i++)
        status = locate(library, &library->directory[i], error);
    for (Section section = 0; status == SKILLRT_OK && section < SECTION_COUNT; section++)
        if (!is_usable(library, section))
            status = damaged(error, "a section is missing");
    library->skill_count = count_records(library, SECTION_SKILLS, sizeof(SkillRecord));
    library->file_count = count_records(library, SECTION_FILES, sizeof(FileRecord));
    library->atom_count = count_atoms(library);
    library->edge_count = count_records(library, SECTION_EDGES, sizeof(EdgeRecord));
    return status;
}
