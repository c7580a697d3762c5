#include "runtime/artifact/context.h"

#include "runtime/artifact/text.h"
#include "runtime/bundle/hydrator.h"
#include "runtime/search/search.h"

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
    bool has_detail = context->message.size > 0 && !context->message.failed;
    return has_detail ? context->message.data : skillrt_strerror(context->status);
}

skillrt_status skillrt_context_new(const skillrt_library *library, skillrt_context **context) {
    if (!library || !context)
        return SKILLRT_INVALID;
    size_t blocks = library->sections[SECTION_BLOCK_HASHES].size / sizeof(uint32_t);
    *context = calloc(1, sizeof **context + blocks / 8 + 1);
    if (!*context)
        return SKILLRT_NO_MEMORY;
    (*context)->library = library;
    return SKILLRT_OK;
}

void skillrt_context_free(skillrt_context *context) {
    if (!context)
        return;
    decoder_free(context->decoder);
    searcher_free(context->searcher);
    hydrator_free(context->hydrator);
    buffer_free(&context->message);
    buffer_free(&context->id);
    buffer_free(&context->read);
    buffer_free(&context->lookup);
    free(context);
}

void context_begin(skillrt_context *context) {
    context->status = SKILLRT_OK;
    buffer_clear(&context->message);
}

skillrt_status context_finish(skillrt_context *context) {
    buffer_string(&context->message);
    return context->status;
}

bool context_fail(skillrt_context *context, skillrt_status status, const char *format, ...) {
    if (context_ok(context)) {
        context->status = status;
        va_list arguments;
        va_start(arguments, format);
        buffer_vformat(&context->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool context_damaged(skillrt_context *context, Section section) {
    return context_fail(context, SKILLRT_DAMAGED, "the artifact is damaged, in its section '%s'",
                        known_sections[section].key);
}

bool context_out_of_memory(skillrt_context *context) {
    if (context_ok(context))
        context->status = SKILLRT_NO_MEMORY;
    return false;
}

void *context_allocate(skillrt_context *context, size_t count, size_t size) {
    void *memory = calloc(MAX(count, 1), size);
    if (!memory)
        context_out_of_memory(context);
    return memory;
}

const char *context_string(skillrt_context *context, Buffer *buffer) {
    if (buffer->failed)
        context_out_of_memory(context);
    return buffer_string(buffer);
}

static size_t declared_size(skillrt_context *context, const void *theirs) {
    size_t size = 0;
    if (theirs)
        memcpy(&size, theirs, sizeof size);
    if (size > sizeof size && size <= UINT16_MAX)
        return size;
    context_fail(context, SKILLRT_INVALID, "a struct's first field must be set to its size");
    return 0;
}

bool context_import(skillrt_context *context, void *ours, size_t our_size, const void *theirs) {
    memset(ours, 0, our_size);
    size_t their_size = theirs ? declared_size(context, theirs) : 0;
    if (their_size)
        memcpy(ours, theirs, MIN(our_size, their_size));
    for (size_t at = our_size; at < their_size; at++)
        if (((const char *)theirs)[at])
            return context_fail(context, SKILLRT_UNSUPPORTED,
                                "an option is set that libskillrt " SKILLC_VERSION
                                " does not know");
    return context_ok(context);
}

bool context_export(skillrt_context *context, void *theirs, const void *ours, size_t our_size) {
    size_t their_size = declared_size(context, theirs);
    if (!their_size || !context_ok(context))
        return false;
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, MIN(our_size, their_size));
    memcpy(theirs, &their_size, sizeof their_size);
    return true;
}
