#include "formats/base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

/* One byte always stays spare, for buffer_string's NUL. */
static bool make_room(Buffer *buffer, size_t extra) {
    if (buffer->failed || extra > SIZE_MAX / 4 - buffer->size)
        return false;
    if (extra < buffer->capacity - buffer->size)
        return true;
    size_t capacity = MAX(buffer->size + extra + 1, MAX(buffer->capacity * 2, 64));
    char *data = buffer->resize
                     ? buffer->resize(buffer->owner, buffer->data, buffer->capacity, capacity)
                     : realloc(buffer->data, capacity);
    if (!data)
        return false;
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void *buffer_extend(Buffer *buffer, size_t size) {
    if (!make_room(buffer, size)) {
        buffer->failed = true;
        return NULL;
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void buffer_append(Buffer *buffer, const void *bytes, size_t size) {
    void *room = buffer_extend(buffer, size);
    if (room && size)
        memcpy(room, bytes, size);
}

void buffer_add(Buffer *buffer, Slice text) {
    buffer_append(buffer, text.data, text.size);
}

void buffer_add_string(Buffer *buffer, const char *string) {
    buffer_add(buffer, slice_of(string));
}

void buffer_add_byte(Buffer *buffer, char byte) {
    if (buffer->size + 1 < buffer->capacity && !buffer->failed)
        buffer->data[buffer->size++] = byte;
    else
        buffer_append(buffer, &byte, 1);
}

void buffer_add_repeated(Buffer *buffer, char byte, size_t count) {
    void *room = buffer_extend(buffer, count);
    if (room)
        memset(room, byte, count);
}

void buffer_add_number(Buffer *buffer, uint64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while (number /= 10);
    buffer_append(buffer, digits + start, sizeof digits - start);
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char short_text[256];
    int size = vsnprintf(short_text, sizeof short_text, format, arguments);
    char *room = buffer_extend(buffer, size < 0 ? SIZE_MAX : (size_t)size);
    if (room && (size_t)size < sizeof short_text)
        memcpy(room, short_text, (size_t)size + 1);
    else if (room)
        (void)vsnprintf(room, (size_t)size + 1, format, again);
    va_end(again);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(Buffer *buffer) {
    if (!buffer->data)
        return "";
    buffer->data[buffer->size] = '\0';
    return buffer->data;
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
