/* Findings for a program: one JSON object, with each finding on a line of its own. */
#include "compiler/report/report.h"

static json_t *with_place(json_t *object, const Report *report, const char *path, Span span) {
    json_object_update_new(object,
                           json_pack("{so si si si si so}", "file", json_from_string(path), "line",
                                     span.start.line, "column", span.start.column, "end_line",
                                     span.end.line, "end_column", span.end.column, "path",
                                     json_from_string(path_from_here(&report->paths, path))));
    return object;
}

static json_t *notes_json(const Report *report, const Diagnostic *diagnostic) {
    json_t *notes = json_array();
    FOR_EACH (const Note, note, diagnostic->notes) {
        const char *path = path_of_note(note) ? path_of_note(note) : diagnostic->path;
        json_t *object = json_pack("{so}", "message", json_from_string(note->message));
        json_array_append_new(notes, with_place(object, report, path, note_span(note)));
    }
    return notes;
}

static void add(Report *report, const Diagnostic *diagnostic) {
    json_t *object = json_pack("{ss ss}", "code", codes[diagnostic->code].name, "severity",
                               severity_name(diagnostic->severity));
    with_place(object, report, diagnostic->path, diagnostic_span(diagnostic));
    json_object_update_new(
        object,
        json_pack("{so so? so? so sb}", "message", json_from_string(diagnostic->message), "help",
                  diagnostic->help ? json_from_string(diagnostic->help) : NULL, "skill",
                  diagnostic->skill ? json_from_string(diagnostic->skill->path) : NULL, "notes",
                  notes_json(report, diagnostic), "fixable", diagnostic->fix.type != FIX_NONE));
    buffer_add_string(&report->out, report->out.size ? ",\n" : "\n");
    json_add_new(&report->out, object);
    if (report->out.failed)
        arena_exhausted(report->arena);
}

static void finish(Report *report) {
    Slice findings = buffer_slice(&report->out);
    Buffer out = arena_buffer(report->arena);
    buffer_add_string(&out, "{\"diagnostics\":[");
    buffer_add(&out, findings);
    buffer_format(&out, "%s],\"skills\":%u,\"errors\":%u,\"warnings\":%u,\"baselined\":%u,",
                  findings.size ? "\n" : "", report->skills, report->errors, report->warnings,
                  report->baselined);
    json_t *failures = json_array();
    FOR_EACH (const char *, failure, report->failures)
        json_array_append_new(failures, json_from_string(*failure));
    buffer_add_string(&out, "\"failures\":");
    json_add_new(&out, failures);
    buffer_add_string(&out, "}\n");
    report->out = out;
}

const ReportFormat json_format = {"json", add, finish};
