/* What a skill's frontmatter says that it needs of the machine. */
#ifndef RUNTIME_BUNDLE_NEEDS_H
#define RUNTIME_BUNDLE_NEEDS_H

#include "runtime/artifact/records.h"

/* Adds "Python 3.11; programs: git, jq; variables: TOKEN", or nothing. */
void needs_add(Cursor *cursor, Buffer *out, Buffer *scratch, uint32_t skill);

#endif
