/* Findings about the source. Passes report them and go on; they are judged and printed later. */
#ifndef COMPILER_MODEL_DIAGNOSTIC_H
#define COMPILER_MODEL_DIAGNOSTIC_H

#include "compiler/model/codes.h"
#include "compiler/model/position.h"
#include "compiler/support/pool.h"

typedef struct {
    Place place; /* its file is NULL for a note about no other place */
    const char *message;
    const char *path; /* of a note about another path as a whole; else NULL */
} Note;

/* A repair that is safe to make without asking. */
typedef struct {
    enum {
        FIX_NONE,
        FIX_REPLACE,
        FIX_RENAME,
        FIX_MAKE_EXECUTABLE,
        FIX_BYTES /* other bytes for the same text: in UTF-8, say, or with other line endings */
    } type;
    Place place; /* the text to replace; or, for the others, just the file */
    Slice text;  /* the replacement, or the file's new name or bytes */
} Fix;

/* What several findings of one code may all come from. A report then tells only this. */
typedef struct {
    const char *message; /* NULL for none; those with the same one share the cause */
    const char *help;    /* NULL for that of the first finding */
    const char *path;    /* likewise, for where it is reported */
    bool spans_skills;   /* else each skill has its own */
} Cause;

typedef struct Diagnostic {
    Code code;
    Severity severity;     /* set by settle_diagnostics */
    Skill *skill;          /* whose fault it is, or NULL */
    const char *path;      /* from the root */
    Place place;           /* its file is NULL for a finding about the whole path */
    uint32_t line, column; /* from 1, the column in characters; 0 for the whole path */
    const char *message;
    const char *help; /* how to mend it, or NULL */
    ARRAY(Note) notes;
    Fix fix;
    Cause cause;
    struct Diagnostic *earlier; /* from the same worker */
} Diagnostic;

typedef struct {
    ARRAY(Diagnostic *) list; /* those to show, by place */
    uint32_t errors, warnings;
    uint32_t baselined;        /* not shown, since the baseline holds them */
    struct Baseline *baseline; /* or NULL */
    struct Allowances *allowances;
} Diagnostics;

/* Takes a printf format for the message. Any thread may report through its own worker. */
Diagnostic *report(Worker *worker, Code code, Place place, const char *format, ...)
    PRINTF_LIKE(4, 5);
Diagnostic *report_path(Worker *worker, Code code, Skill *skill, const char *path,
                        const char *format, ...) PRINTF_LIKE(5, 6);
void add_help(Worker *worker, Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(3, 4);
void add_note(Worker *worker, Diagnostic *diagnostic, Place place, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Reads the code that is written at a place, or reports it as unknown. */
bool code_at_place(Worker *worker, Place place, Slice name, Code *code);

static inline Span diagnostic_span(const Diagnostic *diagnostic) {
    return place_span(diagnostic->place, (Position){diagnostic->line, diagnostic->column});
}

/* NULL if it is about no other place. */
static inline const char *path_of_note(const Note *note) {
    return note->place.file ? note->place.file->path : note->path;
}

static inline Span note_span(const Note *note) {
    return place_span(note->place, place_position(note->place));
}

#endif
