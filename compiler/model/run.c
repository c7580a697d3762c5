#include "compiler/model/run.h"

#include <unistd.h>

void run_fail(Run *run, ExitStatus status, const char *format, ...) {
    if (run->failure)
        return;
    va_list arguments;
    va_start(arguments, format);
    run->failure = arena_vformat(run->arena, format, arguments);
    va_end(arguments);
    run->status = status;
}

void run_note(Run *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *note = arena_vformat(run->arena, format, arguments);
    va_end(arguments);
    PUSH(run->arena, run->notes, note);
}

bool run_watch(Run *run, const char *path) {
    if (access(path, F_OK) != 0)
        return false;
    PUSH(run->arena, run->watched, arena_string(run->arena, slice_of(path)));
    return true;
}
