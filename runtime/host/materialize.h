/*
 * Puts skills' files on disk, where an agent can run them: at FOLDER/VERSION/ID. Each version of
 * the library has a folder of its own, so that a new artifact never changes a running script.
 * Nothing is overwritten. The Python and Node packages compile this too, so it prints nothing.
 *
 * `notes` gets a line for each file that was changed on disk, and for the cause of a SKILLRT_IO.
 */
#ifndef RUNTIME_HOST_MATERIALIZE_H
#define RUNTIME_HOST_MATERIALIZE_H

#include "formats/base/buffer.h"
#include "runtime/skillrt.h"

/* An agent works in another folder than its host. Follows no link. False with errno set. */
bool add_absolute_path(Buffer *out, const char *path);

/* As skillrt_read. Unless `folder` is NULL, it writes the files of that skill and of those that it
 * needs, as far as `view` (which may be NULL) shows them, fills in Markdown's placeholders, and
 * adds FOLDER/VERSION to `root`. */
skillrt_status materialize_read(skillrt_context *context, const skillrt_query *view,
                                skillrt_ref ref, skillrt_level level, const char *folder,
                                Slice *text, Buffer *root, Buffer *notes);

/* As skillrt_bundle. Unless `folder` is NULL, it writes the files that the text may call for. */
skillrt_status materialize_bundle(skillrt_context *context, const skillrt_query *query,
                                  skillrt_budget budget, const char *folder,
                                  const skillrt_brief **brief, Buffer *notes);

#endif
