/* The findings of one or more compilations, written out in one format. */
#ifndef COMPILER_REPORT_REPORT_H
#define COMPILER_REPORT_REPORT_H

#include "compiler/report/root_paths.h"
#include "runtime/host/json.h"

#include <stdio.h>

/* Of one finding, where a person reads them. */
#define MAX_SHOWN_NOTES 6
#define MORE_NOTES "there are more; `--format json` lists them"

static inline uint32_t shown_notes(const Diagnostic *diagnostic) {
    return MIN(diagnostic->notes.count, MAX_SHOWN_NOTES);
}

typedef struct Report Report;

typedef struct {
    const char *name;
    void (*add)(Report *report, const Diagnostic *diagnostic);
    void (*finish)(Report *report); /* makes `out` whole */
} ReportFormat;

extern const ReportFormat text_format, json_format, sarif_format, github_format;

typedef struct {
    Severity severity;
    Slice text;
} ReportResult;

typedef struct {
    uint32_t count, errors, fixable;
} CodeTally;

struct Report {
    const ReportFormat *format;
    Arena *arena;
    Buffer out;
    FILE *stream; /* if set, `out` is written to it as it fills */
    bool has_colour, is_for_terminal;
    RootPaths paths; /* of the compilation being added */
    Map seen;        /* findings and skills, since operands may overlap */
    uint32_t skills, errors, warnings, fixable, baselined;
    CodeTally by_code[CODE_COUNT];
    ARRAY(ReportResult) results;  /* for a format that cannot tell yet which it will write */
    ARRAY(const char *) failures; /* causes that stopped a compilation */
};

/* Takes a format's name, or NULL for text. */
Report report_begin(Arena *arena, const char *format, bool has_colour);

/* Adds the settled diagnostics, after which the compilation may be freed. */
void report_add(Report *report, Compilation *c);

/* Prints the settled diagnostics to standard error. */
void print_diagnostics(Compilation *c);
void report_write(Report *report, FILE *stream);

/* `choice` is "always", "never", "auto" or NULL. */
bool wants_colour(FILE *stream, const char *choice);

/* For the formats. */
void report_add_counts(const Report *report, Buffer *out);

#endif
