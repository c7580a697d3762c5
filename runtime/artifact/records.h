/*
 * Checked access to guarded sections. No function returns NULL: on damage, or an index out of
 * range, it records the fault in the cursor and gives an all-zero record or "". The ranges in a
 * returned skill or file lie inside their sections, and an edge's ends exist.
 */
#ifndef RUNTIME_ARTIFACT_RECORDS_H
#define RUNTIME_ARTIFACT_RECORDS_H

#include "runtime/artifact/cursor.h"

/* Bytes of a guarded section, or NULL and a fault. */
const void *guarded_bytes(Cursor *cursor, Section section, size_t offset, size_t size);

/* NUL-terminated. */
Slice string_at(Cursor *cursor, StringRef ref);

const SkillRecord *skill_at(Cursor *cursor, uint32_t index);
const FileRecord *file_at(Cursor *cursor, uint32_t index);
const AtomRecord *atom_at(Cursor *cursor, uint32_t index);
const EdgeRecord *edge_at(Cursor *cursor, uint32_t index);
const MetadataRecord *metadata_at(Cursor *cursor, uint32_t index);
const FrameRecord *frame_at(Cursor *cursor, uint32_t index);

/* These take the record where atom_at gave it, not a copy. They last as long as the library. */
Slice atom_heading(Cursor *cursor, const AtomRecord *atom);
Slice atom_fragment(Cursor *cursor, const AtomRecord *atom); /* empty if it is the heading's slug */

/* For atom_at. NULL if it cannot be had. */
const AtomRecord *unpacked_atom(Cursor *cursor, uint32_t index);

/* An entry of a section of numbers, such as SECTION_NAMES. */
uint32_t number_at(Cursor *cursor, Section section, uint32_t index);

/* The skill of which this one is a copy; else itself. */
uint32_t skill_original(Cursor *cursor, uint32_t skill);

uint32_t file_of_atom(Cursor *cursor, uint32_t atom);

/* The same, sooner, where the files of its skill are known. */
uint32_t file_of_atom_among(Cursor *cursor, Range files, uint32_t atom);

static inline uint32_t range_end(Range range) {
    return range.first + range.count;
}

static inline bool range_holds(Range range, uint32_t index) {
    return index - range.first < range.count;
}

#endif
