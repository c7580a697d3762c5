/* The text of a skill, file or atom at each level of detail. */
#ifndef RUNTIME_BUNDLE_READ_H
#define RUNTIME_BUNDLE_READ_H

#include "runtime/artifact/text.h"

/* What skillrt_read gives. */
void ref_add_text(Cursor *cursor, Buffer *out, skillrt_ref ref, skillrt_level level);

/* An atom's body, without trailing space or the comments that speak to the compiler. A summary is
 * one line. */
void body_add(Cursor *cursor, Buffer *out, const FileRecord *file, uint32_t atom,
              skillrt_level level);

/* Adds text with each run of white space as one space. */
void add_one_line(Buffer *out, Slice text);

#endif
