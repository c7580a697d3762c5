#include "compiler/report/report.h"

#include "compiler/report/causes.h"

#include <stdlib.h>
#include <unistd.h>

#define PRINTED_AT_ONCE (64U << 10)

static const ReportFormat *const formats[] = {&text_format, &json_format, &sarif_format,
                                              &github_format};

Report report_begin(Arena *arena, const char *format, bool has_colour) {
    Report report = {&text_format, arena, arena_buffer(arena), .has_colour = has_colour};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (slice_is(slice_of(format), formats[i]->name))
            report.format = formats[i];
    return report;
}

static bool is_new(Report *report, const char *key) {
    uint32_t *seen = map_at(report->arena, &report->seen, slice_of(key));
    bool was_absent = *seen == NONE;
    *seen = 0;
    return was_absent;
}

static void write_out(const Report *report, FILE *stream) {
    if (report->out.size) /* whoever closes the stream checks it */
        (void)fwrite(report->out.data, 1, report->out.size, stream);
}

static void add_diagnostic(Report *report, const Diagnostic *diagnostic) {
    if (!is_new(report,
                arena_format(report->arena, "%s:%u:%u:%u:%s",
                             path_from_top(&report->paths, diagnostic->path), diagnostic->line,
                             diagnostic->column, (unsigned)diagnostic->code, diagnostic->message)))
        return;
    *(diagnostic->severity == SEVERITY_ERROR ? &report->errors : &report->warnings) += 1;
    report->fixable += diagnostic->fix.type != FIX_NONE;
    CodeTally *tally = &report->by_code[diagnostic->code];
    tally->count++;
    tally->errors += diagnostic->severity == SEVERITY_ERROR;
    tally->fixable += diagnostic->fix.type != FIX_NONE;
    report->format->add(report, diagnostic);
    if (report->stream && report->out.size >= PRINTED_AT_ONCE) {
        write_out(report, report->stream);
        buffer_clear(&report->out);
    }
}

void report_add(Report *report, Compilation *c) {
    if (c->run->failure)
        PUSH(report->arena, report->failures,
             arena_string(report->arena, slice_of(c->run->failure)));
    if (!c->library->tree.scope) /* the source did not open */
        return;
    report->paths = root_paths(c);
    report->baselined += c->diagnostics->baselined;
    FOR_EACH (Skill *, skill, c->library->skills)
        report->skills +=
            (*skill)->in_scope &&
            is_new(report, arena_string(report->arena,
                                        slice_of(path_from_here(&report->paths, (*skill)->path))));
    Findings findings = join_by_cause(c->arena, c->diagnostics);
    FOR_EACH (const Diagnostic *, diagnostic, findings)
        add_diagnostic(report, *diagnostic);
}

void report_write(Report *report, FILE *stream) {
    report->is_for_terminal = isatty(fileno(stream));
    report->format->finish(report);
    write_out(report, stream);
    (void)fflush(stream);
}

void print_diagnostics(Compilation *c) {
    if (!c->diagnostics->list.count)
        return;
    Report report =
        report_begin(c->arena, NULL, wants_colour(stderr, c->run->options.overrides.colour));
    report.stream = stderr;
    report_add(&report, c);
    write_out(&report, stderr);
}

bool wants_colour(FILE *stream, const char *choice) {
    if (choice && strcmp(choice, "auto") != 0)
        return strcmp(choice, "always") == 0;
    return isatty(fileno(stream)) && !slice_of(getenv("NO_COLOR")).size &&
           !slice_is(slice_of(getenv("TERM")), "dumb");
}

static void add_count(Buffer *out, uint32_t count, const char *noun) {
    buffer_format(out, "%u %s%s", count, noun, count == 1 ? "" : "s");
}

void report_add_counts(const Report *report, Buffer *out) {
    if (report->failures.count && !report->errors && !report->warnings)
        return;
    add_count(out, report->errors, "error");
    buffer_add_string(out, " and ");
    add_count(out, report->warnings, "warning");
    buffer_add_string(out, " in ");
    add_count(out, report->skills, "skill");
    if (report->baselined)
        buffer_format(out, "; %u more in the baseline", report->baselined);
    if (report->fixable)
        buffer_format(out, "; `skillc fix` repairs %u", report->fixable);
    buffer_add_byte(out, '\n');
}
