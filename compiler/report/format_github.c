/* Findings as GitHub Actions workflow commands, which become annotations on a pull request. */
#include "compiler/report/report.h"
#include "runtime/host/escape.h"

/* A property's value also ends at a colon or comma. */
#define SPECIAL_IN_MESSAGE "%\r\n"
#define SPECIAL_IN_PROPERTY SPECIAL_IN_MESSAGE ":,"

static void add_escaped(Buffer *out, const char *text, const char *special) {
    while (*text) {
        size_t ordinary = strcspn(text, special);
        escape_terminal(out, (Slice){text, ordinary});
        text += ordinary;
        if (*text)
            buffer_format(out, "%%%02X", (unsigned)*text++);
    }
}

/* GitHub takes columns only within one line, and counts the last one in. */
static void add_span(Buffer *out, Span span) {
    if (!span.start.line)
        return;
    buffer_format(out, ",line=%u,endLine=%u", span.start.line, span.end.line);
    if (span.end.line == span.start.line)
        buffer_format(out, ",col=%u,endColumn=%u", span.start.column,
                      MAX(span.start.column, span.end.column - 1));
}

static void add_related(Report *report, const Note *note) {
    Buffer *out = &report->out;
    buffer_add_string(out, "%0Anote: ");
    if (path_of_note(note)) {
        add_escaped(out, path_from_top(&report->paths, path_of_note(note)), SPECIAL_IN_MESSAGE);
        if (note->place.file)
            buffer_format(out, ":%u", note_span(note).start.line);
        buffer_add_string(out, ": ");
    }
    add_escaped(out, note->message, SPECIAL_IN_MESSAGE);
}

static void add(Report *report, const Diagnostic *diagnostic) {
    Buffer *out = &report->out;
    buffer_format(out, "::%s file=", severity_name(diagnostic->severity));
    add_escaped(out, path_from_top(&report->paths, diagnostic->path), SPECIAL_IN_PROPERTY);
    add_span(out, diagnostic_span(diagnostic));
    buffer_format(out, ",title=%s::", codes[diagnostic->code].name);
    add_escaped(out, diagnostic->message, SPECIAL_IN_MESSAGE);
    for (uint32_t i = 0; i < shown_notes(diagnostic); i++)
        add_related(report, &diagnostic->notes.items[i]);
    if (shown_notes(diagnostic) < diagnostic->notes.count)
        add_related(report, &(Note){.message = MORE_NOTES});
    if (diagnostic->help) {
        buffer_add_string(out, "%0Ahelp: ");
        add_escaped(out, diagnostic->help, SPECIAL_IN_MESSAGE);
    }
    buffer_add_byte(out, '\n');
}

static void finish(Report *report) {
    report_add_counts(report, &report->out);
}

const ReportFormat github_format = {"github", add, finish};
