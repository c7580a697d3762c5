/*
 * Unpacks each block of atoms when it is first read.
 *
 * Headings must last as long as the library, so it keeps the blocks, for all its contexts. Threads
 * may unpack the same block at once: the first to finish publishes it, and it never changes again.
 */
#include "formats/artifact/atom_block.h"
#include "runtime/artifact/text.h"

#include <stdatomic.h>
#include <stdlib.h>

/* In an unpacked record: the rest of `heading` is how far after the record its heading stands. */
#define IN_BLOCK 0x80000000U

static size_t block_count(const skillrt_library *library) {
    return ((size_t)library->atom_count + BLOCK_ATOMS - 1) / BLOCK_ATOMS;
}

/* Returns what the slot holds in the end. */
static void *publish(Slot *slot, void *ours) {
    void *theirs = NULL;
    if (!ours || atomic_compare_exchange_strong(slot, &theirs, ours))
        return ours;
    free(ours);
    return theirs;
}

static bool point_at_headings(AtomRecord *records, size_t count, Slice headings) {
    for (AtomRecord *record = records; record < records + count; record++) {
        if (record->heading & IN_BLOCK)
            return false;
        if (record->heading)
            continue;
        record->heading = IN_BLOCK | (uint32_t)(headings.data - (const char *)record);
        for (unsigned i = 0; i < 1U + record->has_fragment; i++) {
            size_t size = slice_find_byte(headings, '\0');
            if (size == headings.size)
                return false;
            headings = slice_from(headings, size + 1);
        }
    }
    return true;
}

/* NULL on a fault. */
static AtomRecord *unpack(Cursor *cursor, uint32_t block) {
    size_t count = MIN(cursor->library->atom_count - block * BLOCK_ATOMS, BLOCK_ATOMS);
    size_t records_size = count * sizeof(AtomRecord);
    Slice stored = decode_frame_between(cursor, SECTION_ATOM_BLOCKS,
                                        number_at(cursor, SECTION_ATOM_STARTS, block),
                                        number_at(cursor, SECTION_ATOM_STARTS, block + 1));
    AtomRecord *records =
        stored.size < records_size ? NULL : cursor_allocate(cursor, stored.size, 1);
    if (records) {
        Slice headings = slice_from(stored, records_size);
        headings.data = memcpy(records + count, headings.data, headings.size);
        atoms_from_columns(records, (const uint8_t *)stored.data, count);
        if (point_at_headings(records, count, headings))
            return records;
    }
    free(records);
    return NULL;
}

const AtomRecord *unpacked_atom(Cursor *cursor, uint32_t index) {
    Slot *table = (Slot *)&cursor->library->atom_blocks, *blocks = atomic_load(table);
    if (index >= cursor->library->atom_count)
        return NULL;
    if (!blocks)
        blocks =
            publish(table, cursor_allocate(cursor, block_count(cursor->library), sizeof *blocks));
    if (!blocks)
        return NULL;
    const AtomRecord *records = atomic_load(&blocks[index / BLOCK_ATOMS]);
    if (!records)
        records = publish(&blocks[index / BLOCK_ATOMS], unpack(cursor, index / BLOCK_ATOMS));
    return records ? &records[index % BLOCK_ATOMS] : NULL;
}

static Slice string_after(Cursor *cursor, const AtomRecord *atom, size_t distance) {
    if (library_packs_atoms(cursor->library) && (atom->heading & IN_BLOCK))
        return slice_of((const char *)atom + (atom->heading - IN_BLOCK) + distance);
    return string_at(cursor, atom->heading + (uint32_t)distance);
}

Slice atom_heading(Cursor *cursor, const AtomRecord *atom) {
    return string_after(cursor, atom, 0);
}

Slice atom_fragment(Cursor *cursor, const AtomRecord *atom) {
    return atom->has_fragment ? string_after(cursor, atom, atom_heading(cursor, atom).size + 1)
                              : (Slice){0};
}

void library_free_atoms(skillrt_library *library) {
    Slot *blocks = atomic_load(&library->atom_blocks);
    for (size_t i = 0; blocks && i < block_count(library); i++)
        free(atomic_load(&blocks[i]));
    free((void *)blocks);
}
