/* Findings for a person, in the shape that editors know from C compilers. */
#include "compiler/report/excerpt.h"
#include "compiler/report/report.h"
#include "runtime/host/escape.h"

#define PLAIN "\033[0m"
#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[1;36m"

#define GUTTER_WIDTH 5
#define LONG_REPORT 10 /* findings, which fill a screen */

static void set_style(Report *report, const char *style) {
    if (report->has_colour)
        buffer_add_string(&report->out, style);
}

static void add_styled(Report *report, const char *style, const char *text) {
    set_style(report, style);
    buffer_add_string(&report->out, text);
    set_style(report, PLAIN);
}

static void add_location(Report *report, const char *path, Position position) {
    set_style(report, BOLD);
    escape_terminal(&report->out, slice_of(path_from_here(&report->paths, path)));
    if (position.line)
        buffer_format(&report->out, ":%u:%u", position.line, position.column);
    buffer_add_string(&report->out, ": ");
    set_style(report, PLAIN);
}

static void add_source(Report *report, Place place, uint32_t line, const char *style) {
    Buffer *out = &report->out;
    if (!line || !place.file->text.size)
        return;
    size_t start = out->size;
    buffer_format(out, "%*u", GUTTER_WIDTH, line);
    size_t gutter = out->size - start;
    buffer_add_string(out, " | ");
    Caret caret = excerpt_add(out, place);
    buffer_format(out, "\n%*s | %*s", (int)gutter, "", (int)caret.indent, "");
    set_style(report, style);
    buffer_add_byte(out, '^');
    buffer_add_repeated(out, '~', caret.width - 1);
    set_style(report, PLAIN);
    buffer_add_byte(out, '\n');
}

static void add_related(Report *report, const Note *note) {
    Position position = place_position(note->place);
    if (path_of_note(note))
        add_location(report, path_of_note(note), position);
    add_styled(report, CYAN, "note: ");
    escape_terminal(&report->out, slice_of(note->message));
    buffer_add_byte(&report->out, '\n');
    add_source(report, note->place, position.line, CYAN);
}

static void add(Report *report, const Diagnostic *diagnostic) {
    Buffer *out = &report->out;
    bool is_error = diagnostic->severity == SEVERITY_ERROR;
    const char *style = is_error ? RED : MAGENTA;
    add_location(report, diagnostic->path, (Position){diagnostic->line, diagnostic->column});
    add_styled(report, style, is_error ? "error: " : "warning: ");
    escape_terminal(out, slice_of(diagnostic->message));
    buffer_format(out, " [%s]\n", codes[diagnostic->code].name);
    add_source(report, diagnostic->place, diagnostic->line, style);
    for (uint32_t i = 0; i < shown_notes(diagnostic); i++)
        add_related(report, &diagnostic->notes.items[i]);
    if (shown_notes(diagnostic) < diagnostic->notes.count)
        add_related(report, &(Note){.message = MORE_NOTES});
    if (diagnostic->help) {
        add_styled(report, GREEN, "help: ");
        escape_terminal(out, slice_of(diagnostic->help));
        buffer_add_byte(out, '\n');
    }
    buffer_add_byte(out, '\n');
}

/* Errors before warnings, and then the more frequent. CODE_COUNT once all are told. */
static Code next_code(const Report *report, const bool *is_told) {
    Code best = CODE_COUNT;
    CodeTally most = {0};
    for (Code code = 0; code < CODE_COUNT; code++) {
        CodeTally tally = report->by_code[code];
        if (!is_told[code] &&
            (tally.errors != most.errors ? tally.errors > most.errors : tally.count > most.count)) {
            best = code;
            most = tally;
        }
    }
    return best;
}

static void add_counts_by_code(Report *report) {
    bool is_told[CODE_COUNT] = {0};
    for (Code code; (code = next_code(report, is_told)) != CODE_COUNT; is_told[code] = true) {
        CodeTally tally = report->by_code[code];
        buffer_format(&report->out, "%*u ", GUTTER_WIDTH, tally.count);
        add_styled(report, tally.errors ? RED : MAGENTA, tally.errors ? "error  " : "warning");
        buffer_format(&report->out, " %-27s %s", codes[code].name, codes[code].summary);
        if (tally.fixable)
            buffer_format(&report->out, " (%u fixable)", tally.fixable);
        buffer_add_byte(&report->out, '\n');
    }
    buffer_add_byte(&report->out, '\n');
}

static void add_first_step(Report *report) {
    Code code = next_code(report, (bool[CODE_COUNT]){0});
    add_styled(report, GREEN, "first: ");
    buffer_format(&report->out, "%smend %s; `skillc explain %s` says how\n",
                  report->fixable ? "run `skillc fix`, then " : "",
                  report->errors ? "the errors" : "the most frequent", codes[code].name);
}

static void finish(Report *report) {
    bool is_long = report->is_for_terminal && report->errors + report->warnings >= LONG_REPORT;
    if (is_long)
        add_counts_by_code(report);
    report_add_counts(report, &report->out);
    if (is_long)
        add_first_step(report);
}

const ReportFormat text_format = {"text", add, finish};
