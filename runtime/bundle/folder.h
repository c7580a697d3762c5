/* Where a skill's files lie, when the host has put the library's on disk under `root`. */
#ifndef RUNTIME_BUNDLE_FOLDER_H
#define RUNTIME_BUNDLE_FOLDER_H

#include "runtime/artifact/records.h"

/* Adds text with its placeholders filled in, so that its commands can be run. They are left alone
 * where the path holds something that a shell would act on even inside quotes. */
void folder_fill_in(Cursor *cursor, Buffer *out, Slice text, const char *root, uint32_t skill);

/* Adds the skill's folder, unless SKILL.md is all that it has; and what the placeholders stand for,
 * if they are left alone. */
void folder_add_note(Cursor *cursor, Buffer *out, const char *root, uint32_t skill);

#endif
