/* Findings as a SARIF 2.1.0 log, for code scanning services and editors. */
#include "compiler/report/report.h"
#include "runtime/skillrt.h"

#define MAX_RESULTS 25000 /* GitHub refuses a log with more */
#define MAX_RELATED 100   /* and shows no more places for one result */
#define SARIF_SCHEMA                                                                               \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static json_t *artifact_location(const Report *report, const char *path_from_root) {
    const char *path = path_from_top(&report->paths, path_from_root);
    bool is_absolute = path[0] == '/';
    Buffer uri = arena_buffer(report->paths.arena);
    buffer_add_string(&uri, is_absolute ? "file://" : "");
    for (; *path; path++)
        if (ascii_is_alnum(*path) || is_one_of(*path, "/-._~"))
            buffer_add_byte(&uri, *path);
        else
            buffer_format(&uri, "%%%02X", (unsigned char)*path);
    return json_pack("{ss ss*}", "uri", buffer_string(&uri), "uriBaseId",
                     is_absolute ? NULL : "%SRCROOT%");
}

/* GitHub refuses a location without a region, so a whole file is given as its first line. */
static json_t *physical_location(const Report *report, const char *path, Span span) {
    json_t *region = span.start.line ? json_pack("{si si si si}", "startLine", span.start.line,
                                                 "startColumn", span.start.column, "endLine",
                                                 span.end.line, "endColumn", span.end.column)
                                     : json_pack("{si}", "startLine", 1);
    return json_pack("{so so}", "artifactLocation", artifact_location(report, path), "region",
                     region);
}

/* In a SARIF message, square brackets make a link, and braces a placeholder. */
static json_t *message_json(const Report *report, const char *text) {
    Buffer escaped = arena_buffer(report->arena);
    for (; *text; text++) {
        buffer_add_string(&escaped, is_one_of(*text, "[]") ? "\\" : "");
        buffer_add_repeated(&escaped, *text, is_one_of(*text, "{}") ? 2 : 1);
    }
    return json_pack("{so}", "text", json_from_slice(buffer_slice(&escaped)));
}

static json_t *related_locations(const Report *report, const Diagnostic *diagnostic) {
    json_t *related = json_array();
    for (uint32_t i = 0; i < MIN(diagnostic->notes.count, MAX_RELATED); i++) {
        const Note *note = &diagnostic->notes.items[i];
        const char *path = path_of_note(note) ? path_of_note(note) : diagnostic->path;
        json_array_append_new(related, json_pack("{si so so}", "id", (int)json_array_size(related),
                                                 "physicalLocation",
                                                 physical_location(report, path, note_span(note)),
                                                 "message", message_json(report, note->message)));
    }
    return related;
}

static void add(Report *report, const Diagnostic *diagnostic) {
    const char *text = diagnostic->help ? arena_format(report->paths.arena, "%s\nhelp: %s",
                                                       diagnostic->message, diagnostic->help)
                                        : diagnostic->message;
    Buffer result = arena_buffer(report->arena);
    json_add_new(&result,
                 json_pack("{ss ss so s[{so}] so}", "ruleId", codes[diagnostic->code].name, "level",
                           severity_name(diagnostic->severity), "message",
                           message_json(report, text), "locations", "physicalLocation",
                           physical_location(report, diagnostic->path, diagnostic_span(diagnostic)),
                           "relatedLocations", related_locations(report, diagnostic)));
    if (result.failed)
        arena_exhausted(report->arena);
    PUSH(report->arena, report->results,
         (ReportResult){diagnostic->severity, buffer_slice(&result)});
}

/* Where there are too many, the warnings give way to the errors. */
static void add_results(Buffer *out, const Report *report) {
    uint32_t errors = MIN(report->errors, MAX_RESULTS);
    uint32_t room[] = {[SEVERITY_ERROR] = errors, [SEVERITY_WARNING] = MAX_RESULTS - errors};
    const char *separator = "\n";
    FOR_EACH (const ReportResult, result, report->results)
        if (room[result->severity]) {
            room[result->severity]--;
            buffer_format(out, "%s%.*s", separator, SLICE_ARGS(result->text));
            separator = ",\n";
        }
}

static json_t *help_json(const Report *report, const CodeInfo *code) {
    json_t *help = message_json(report, code->explanation);
    json_object_set(help, "markdown", json_object_get(help, "text"));
    return help;
}

static json_t *rule_json(const Report *report, const CodeInfo *code) {
    return json_pack("{ss so so so}", "id", code->name, "shortDescription",
                     message_json(report, code->summary), "fullDescription",
                     message_json(report, code->explanation), "help", help_json(report, code));
}

static json_t *tool_json(const Report *report) {
    json_t *rules = json_array();
    for (Code code = 0; code < CODE_COUNT; code++)
        if (report->by_code[code].count)
            json_array_append_new(rules, rule_json(report, &codes[code]));
    return json_pack("{s{ss ss so}}", "driver", "name", "skillc", "version", skillrt_version(),
                     "rules", rules);
}

static json_t *notification_json(const Report *report, const char *level, const char *text) {
    return json_pack("{ss so}", "level", level, "message", message_json(report, text));
}

static json_t *invocations_json(const Report *report) {
    json_t *notifications = json_array();
    FOR_EACH (const char *, failure, report->failures)
        json_array_append_new(notifications, notification_json(report, "error", *failure));
    if (report->results.count > MAX_RESULTS)
        json_array_append_new(
            notifications,
            notification_json(report, "warning",
                              arena_format(report->arena,
                                           "%u findings are left out, since GitHub takes at most "
                                           "%d; `--format json` has them all",
                                           report->results.count - MAX_RESULTS, MAX_RESULTS)));
    return json_pack("[{sb so}]", "executionSuccessful", report->failures.count == 0,
                     "toolExecutionNotifications", notifications);
}

static void add_member(Buffer *out, const char *key, json_t *value) {
    buffer_format(out, "\"%s\":", key);
    json_add_new(out, value);
    buffer_add_string(out, ",\n");
}

static void finish(Report *report) {
    Buffer out = arena_buffer(report->arena);
    buffer_add_string(&out,
                      "{\"$schema\":\"" SARIF_SCHEMA "\",\"version\":\"2.1.0\",\"runs\":[{\n");
    add_member(&out, "tool", tool_json(report));
    add_member(&out, "invocations", invocations_json(report));
    buffer_add_string(&out, "\"columnKind\":\"unicodeCodePoints\",\"results\":[");
    add_results(&out, report);
    buffer_add_string(&out, "\n]}]}\n");
    report->out = out;
}

const ReportFormat sarif_format = {"sarif", add, finish};
