#include "runtime/artifact/cursor.h"

#include "runtime/artifact/text.h"

#include <stdlib.h>

Cursor *cursor_new(const skillrt_library *library) {
    size_t blocks = library->sections[SECTION_BLOCK_HASHES].size / sizeof(uint32_t);
    Cursor *cursor = calloc(1, sizeof *cursor + blocks / 8 + 1);
    if (cursor)
        cursor->library = library;
    return cursor;
}

void cursor_free(Cursor *cursor) {
    decoder_free(cursor->decoder);
    buffer_free(&cursor->message);
    buffer_free(&cursor->lookup);
    free(cursor);
}

bool cursor_fail(Cursor *cursor, skillrt_status status, const char *format, ...) {
    if (cursor_ok(cursor)) {
        cursor->status = status;
        va_list arguments;
        va_start(arguments, format);
        buffer_vformat(&cursor->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool cursor_damaged(Cursor *cursor, Section section) {
    return cursor_fail(cursor, SKILLRT_DAMAGED, "the artifact is damaged, in its section '%s'",
                       known_sections[section].key);
}

bool cursor_out_of_memory(Cursor *cursor) {
    if (cursor_ok(cursor))
        cursor->status = SKILLRT_NO_MEMORY;
    return false;
}

void cursor_forgive_id(Cursor *cursor) {
    if (cursor->status == SKILLRT_NOT_FOUND || cursor->status == SKILLRT_AMBIGUOUS) {
        cursor->status = SKILLRT_OK;
        buffer_clear(&cursor->message);
    }
}

void *cursor_allocate(Cursor *cursor, size_t count, size_t size) {
    void *memory = calloc(MAX(count, 1), size);
    if (!memory)
        cursor_out_of_memory(cursor);
    return memory;
}

const char *cursor_string(Cursor *cursor, Buffer *buffer) {
    if (buffer->failed)
        cursor_out_of_memory(cursor);
    return buffer_string(buffer);
}
