/*
 * The door of the library. Every public function is in this folder: it checks what the caller gave,
 * hands the work to the layers below, and reports the cursor's fault.
 */
#ifndef RUNTIME_API_CONTEXT_H
#define RUNTIME_API_CONTEXT_H

#include "runtime/bundle/bundle.h"

struct skillrt_context {
    Cursor *cursor;
    Searcher *searcher; /* this and the next are made on first use */
    Bundler *bundler;
    Buffer id, read, expanded, hits; /* behind the results of the calls that give these */
};

/* Every public call that takes a context begins and ends with these. */
Cursor *call_begin(skillrt_context *context);
skillrt_status call_finish(Cursor *cursor);

/* Copy a struct that begins with its size from or to a caller, who may know more or fewer fields.
 * A NULL input reads as all defaults. */
bool struct_import(Cursor *cursor, void *ours, size_t our_size, const void *theirs);
bool struct_export(Cursor *cursor, void *theirs, const void *ours, size_t our_size);

#endif
