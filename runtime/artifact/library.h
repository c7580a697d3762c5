/* An open artifact: where each of its sections lies. */
#ifndef RUNTIME_ARTIFACT_LIBRARY_H
#define RUNTIME_ARTIFACT_LIBRARY_H

#include "formats/artifact/layout.h"
#include "formats/base/buffer.h"
#include "runtime/skillrt.h"

/* Lies inside the file and is aligned to 16; an absent section is empty. Unless read through
 * records.h, its contents may be anything. */
typedef struct {
    const char *data;
    size_t size;
    uint32_t first_block;
} SectionView;

/* Set at most once, by any thread. */
typedef _Atomic(void *) Slot;

struct skillrt_library {
    Slice bytes;
    enum {
        BYTES_BORROWED,
        BYTES_MAPPED,
        BYTES_ALLOCATED
    } ownership;
    Trailer trailer;
    const Manifest *manifest;
    const SectionRecord *directory; /* manifest->section_count of them */
    SectionView sections[SECTION_COUNT];
    uint32_t skill_count, file_count, atom_count, edge_count;
    Slot atom_blocks; /* a Slot for each, with its records and headings once they are unpacked */
};

/* Format 1 has their records as they are. */
static inline bool library_packs_atoms(const skillrt_library *library) {
    return library->trailer.major > 1;
}

void library_free_atoms(skillrt_library *library);

/* Fills in everything from `bytes`, in constant time. If those are mapped, `trailer` is read
 * already. */
skillrt_status library_locate_sections(skillrt_library *library, skillrt_error *error);

/* Writes the message, if `error` is not NULL, and returns the status. */
skillrt_status open_failure(skillrt_error *error, skillrt_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
