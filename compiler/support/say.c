#include "compiler/support/say.h"

#include "runtime/host/escape.h"

#include <stdio.h>

void say(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(arena, format, arguments);
    va_end(arguments);
    Buffer line = arena_buffer(arena);
    escape_terminal(&line, slice_of(message));
    fprintf(stderr, "%s\n", buffer_string(&line));
}
