#include "runtime/api/context.h"

#include <stdlib.h>

const char *skillrt_version(void) {
    return SKILLC_VERSION;
}

const char *skillrt_strerror(skillrt_status status) {
    switch (status) {
    case SKILLRT_OK: return "success";
    case SKILLRT_INVALID: return "invalid argument";
    case SKILLRT_NO_MEMORY: return "out of memory";
    case SKILLRT_IO: return "cannot read the artifact";
    case SKILLRT_NOT_ARTIFACT: return "not a skillc artifact";
    case SKILLRT_UNSUPPORTED: return "this reader does not support the artifact";
    case SKILLRT_DAMAGED: return "the artifact is damaged";
    case SKILLRT_NOT_FOUND: return "no such id";
    case SKILLRT_AMBIGUOUS: return "several skills have that name";
    }
    return "unknown status";
}

const char *skillrt_message(const skillrt_context *context) {
    const Cursor *cursor = context->cursor;
    bool has_detail = cursor->message.size > 0 && !cursor->message.failed;
    return has_detail ? cursor->message.data : skillrt_strerror(cursor->status);
}

skillrt_status skillrt_context_new(const skillrt_library *library, skillrt_context **context) {
    if (!library || !context)
        return SKILLRT_INVALID;
    *context = calloc(1, sizeof **context);
    if (*context && ((*context)->cursor = cursor_new(library)))
        return SKILLRT_OK;
    free(*context);
    *context = NULL;
    return SKILLRT_NO_MEMORY;
}

void skillrt_context_free(skillrt_context *context) {
    if (!context)
        return;
    bundler_free(context->bundler);
    searcher_free(context->searcher);
    cursor_free(context->cursor);
    buffer_free(&context->id);
    buffer_free(&context->read);
    buffer_free(&context->expanded);
    buffer_free(&context->hits);
    free(context);
}

Cursor *call_begin(skillrt_context *context) {
    context->cursor->status = SKILLRT_OK;
    buffer_clear(&context->cursor->message);
    return context->cursor;
}

skillrt_status call_finish(Cursor *cursor) {
    buffer_string(&cursor->message);
    return cursor->status;
}

static size_t declared_size(Cursor *cursor, const void *theirs) {
    size_t size = 0;
    if (theirs)
        memcpy(&size, theirs, sizeof size);
    if (size > sizeof size && size <= UINT16_MAX)
        return size;
    cursor_fail(cursor, SKILLRT_INVALID, "a struct's first field must be set to its size");
    return 0;
}

bool struct_import(Cursor *cursor, void *ours, size_t our_size, const void *theirs) {
    memset(ours, 0, our_size);
    size_t their_size = theirs ? declared_size(cursor, theirs) : 0;
    if (their_size)
        memcpy(ours, theirs, MIN(our_size, their_size));
    for (size_t at = our_size; at < their_size; at++)
        if (((const char *)theirs)[at])
            return cursor_fail(cursor, SKILLRT_UNSUPPORTED,
                               "an option is set that libskillrt " SKILLC_VERSION " does not know");
    return cursor_ok(cursor);
}

bool struct_export(Cursor *cursor, void *theirs, const void *ours, size_t our_size) {
    size_t their_size = declared_size(cursor, theirs);
    if (!their_size || !cursor_ok(cursor))
        return false;
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, MIN(our_size, their_size));
    memcpy(theirs, &their_size, sizeof their_size);
    return true;
}
