/*
 * Atoms are stored in blocks, each one zstd frame: the records by columns, and then the headings.
 *
 * A column is one byte of every record. Offsets and lines are stored as differences, so most
 * columns are nearly all zeros. A record whose `heading` is 0 takes the block's next heading.
 */
#ifndef FORMATS_ARTIFACT_ATOM_BLOCK_H
#define FORMATS_ARTIFACT_ATOM_BLOCK_H

#include "formats/artifact/layout.h"

#define BLOCK_ATOMS 128U       /* the last block may have fewer */
#define MAX_BLOCK_HEADING 256U /* bytes, with the fragment and the NUL after each */

static inline void atoms_to_columns(uint8_t *columns, const AtomRecord *records, size_t count) {
    for (size_t i = 0; i < count; i++) {
        AtomRecord record = records[i];
        record.offset -= i ? records[i - 1].offset : 0;
        record.line -= i ? records[i - 1].line : 0;
        for (size_t byte = 0; byte < sizeof record; byte++)
            columns[byte * count + i] = ((const uint8_t *)&record)[byte];
    }
}

static inline void atoms_from_columns(AtomRecord *records, const uint8_t *columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t byte = 0; byte < sizeof *records; byte++)
            ((uint8_t *)&records[i])[byte] = columns[byte * count + i];
        records[i].offset += i ? records[i - 1].offset : 0;
        records[i].line += i ? records[i - 1].line : 0;
    }
}

#endif
