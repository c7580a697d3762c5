#include "compiler/model/diagnostic.h"

static Diagnostic *add(Worker *worker, Diagnostic finding) {
    finding.earlier = worker->diagnostics;
    return worker->diagnostics = arena_copy(&worker->arena, &finding, sizeof finding);
}

Diagnostic *report(Worker *worker, Code code, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&worker->arena, format, arguments);
    va_end(arguments);
    return add(worker, (Diagnostic){.code = code,
                                    .skill = place.file->skill,
                                    .path = place.file->path,
                                    .place = place,
                                    .message = message});
}

Diagnostic *report_path(Worker *worker, Code code, Skill *skill, const char *path,
                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&worker->arena, format, arguments);
    va_end(arguments);
    return add(worker,
               (Diagnostic){.code = code, .skill = skill, .path = path, .message = message});
}

void add_help(Worker *worker, Diagnostic *diagnostic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic->help = arena_vformat(&worker->arena, format, arguments);
    va_end(arguments);
}

void add_note(Worker *worker, Diagnostic *diagnostic, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Note note = {place, .message = arena_vformat(&worker->arena, format, arguments)};
    va_end(arguments);
    PUSH(&worker->arena, diagnostic->notes, note);
}

bool code_at_place(Worker *worker, Place place, Slice name, Code *code) {
    if (code_from_name(name, code))
        return true;
    Diagnostic *diagnostic =
        report(worker, CODE_UNKNOWN_CODE, place, "no check has the code '%.*s'", SLICE_ARGS(name));
    Slice guess = code_guess(name);
    if (guess.size)
        add_help(worker, diagnostic, "did you mean '%.*s'?", SLICE_ARGS(guess));
    else
        add_help(worker, diagnostic, "`skillc explain` lists the codes");
    return false;
}
