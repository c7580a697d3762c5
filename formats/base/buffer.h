/* A growing run of bytes. Failure to grow is sticky, so a writer checks once, at the end. */
#ifndef FORMATS_BASE_BUFFER_H
#define FORMATS_BASE_BUFFER_H

#include "formats/base/slice.h"

#include <stdarg.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at)
#endif

/* A zeroed Buffer is empty and lives on the heap. */
typedef struct {
    char *data;
    size_t size, capacity;
    bool failed;
    /* Set these to take memory from elsewhere; such a buffer is not passed to buffer_free. */
    void *(*resize)(void *owner, void *data, size_t old_size, size_t new_size);
    void *owner;
} Buffer;

/* Adds `size` uninitialised bytes and returns them, or NULL if the buffer cannot grow. */
void *buffer_extend(Buffer *buffer, size_t size);
void buffer_append(Buffer *buffer, const void *bytes, size_t size);
void buffer_add(Buffer *buffer, Slice text);
void buffer_add_string(Buffer *buffer, const char *string);
void buffer_add_byte(Buffer *buffer, char byte);
void buffer_add_repeated(Buffer *buffer, char byte, size_t count);
void buffer_add_number(Buffer *buffer, uint64_t number);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* The contents, NUL-terminated; valid until the next change. */
const char *buffer_string(Buffer *buffer);
void buffer_free(Buffer *buffer);

static inline Slice buffer_slice(const Buffer *buffer) {
    return (Slice){buffer->data, buffer->size};
}

/* Empties the buffer and keeps its memory. */
static inline Buffer *buffer_clear(Buffer *buffer) {
    buffer->size = 0;
    buffer->failed = false;
    return buffer;
}

#endif
