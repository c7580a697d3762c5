/* Decodes stored text. Faults are recorded in the cursor. */
#ifndef RUNTIME_ARTIFACT_TEXT_H
#define RUNTIME_ARTIFACT_TEXT_H

#include "runtime/artifact/records.h"

/* Adds bytes [start, end) of a blob. */
void blob_add(Cursor *cursor, Buffer *out, Blob blob, uint32_t start, uint32_t end);

/* Adds a file's bytes as they were saved. */
void file_add_original(Cursor *cursor, Buffer *out, const FileRecord *file);

/* Adds a skill's frontmatter, as JSON. */
void frontmatter_add(Cursor *cursor, Buffer *out, const SkillRecord *skill);

/* The offset in its file's text at which an atom ends. */
uint32_t atom_end(Cursor *cursor, const FileRecord *file, uint32_t atom);

/* The content of the frame at those offsets of a section, until the next call; empty on a fault. */
Slice decode_frame_between(Cursor *cursor, Section section, uint32_t start, uint32_t end);

void decoder_free(Decoder *decoder);

#endif
