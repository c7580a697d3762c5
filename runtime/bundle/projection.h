/* An atom's body at each level, without the comments that speak to the compiler. */
#ifndef RUNTIME_BUNDLE_PROJECTION_H
#define RUNTIME_BUNDLE_PROJECTION_H

#include "runtime/artifact/text.h"

/* Adds no trailing space. A summary is one line. */
void projection_add(skillrt_context *context, Buffer *out, const FileRecord *file, uint32_t atom,
                    skillrt_level level);

/* Adds text with each run of white space as one space. */
void add_one_line(Buffer *out, Slice text);

#endif
