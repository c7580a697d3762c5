#include "runtime/hook/event.h"

#include "formats/text/utf8.h"
#include "runtime/hook/state.h"
#include "runtime/host/json_tolerant.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_EVENT_SIZE (16U << 20)
#define GEMINI_TRANSCRIPT_START "{\"sessionId\":"
#define GEMINI_SUMMARY_TAG "<state_snapshot>"

static Slice member(const Event *event, const char *key) {
    const json_t *value = json_object_get(event->json, key);
    return (Slice){json_string_value(value), json_string_length(value)};
}

/* -1 unless there is one, in the form that Gemini CLI only appends to. */
static int open_gemini_transcript(const Event *event) {
    const char *path = member(event, "transcript_path").data;
    int file = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    char start[sizeof GEMINI_TRANSCRIPT_START] = "";
    if (file < 0 ||
        (pread(file, start, sizeof start - 1, 0) > 0 && !strcmp(start, GEMINI_TRANSCRIPT_START)))
        return file;
    close(file);
    return -1;
}

/* Gemini CLI announces an automatic compression before every call of the model, and only then
 * decides whether to make one. Its transcript tells, by the next prompt. */
static bool may_be_false_alarm(const Event *event) {
    int file = slice_is(member(event, "trigger"), "auto") ? open_gemini_transcript(event) : -1;
    if (file >= 0)
        close(file);
    return file >= 0;
}

bool event_follows_compaction(const Event *event, uint64_t *seen) {
    int file = event->is_gemini ? open_gemini_transcript(event) : -1;
    if (file < 0)
        return false;
    Buffer added = {0};
    uint64_t before = *seen;
    *seen = (uint64_t)lseek(file, 0, SEEK_END);
    bool is_compacted = before && (before > *seen || *seen - before > MAX_EVENT_SIZE ||
                                   lseek(file, (off_t)before, SEEK_SET) < 0 ||
                                   !read_rest(file, MAX_EVENT_SIZE, &added) ||
                                   slice_contains(buffer_slice(&added), SLICE(GEMINI_SUMMARY_TAG)));
    buffer_free(&added);
    close(file);
    return is_compacted;
}

static EventKind kind_of(const Event *event) {
    Slice name = slice_of(event->name), source = member(event, "source");
    if (slice_is_any(name, "UserPromptSubmit BeforeAgent"))
        return EVENT_PROMPT;
    if (slice_is(name, "SessionStart") && !slice_is_any(source, "resume fork"))
        return slice_is(source, "compact") ? EVENT_COMPACTED : EVENT_CLEARED;
    if (slice_is_any(name, "PreCompact PostCompact") ||
        (slice_is(name, "PreCompress") && !may_be_false_alarm(event)))
        return EVENT_COMPACTED;
    return EVENT_OTHER;
}

static json_t *parse(Slice input, json_error_t *error) {
    Buffer text = {0};
    utf8_add_repaired(&text, slice_from(input, slice_starts_with(input, SLICE(UTF8_BOM)) ? 3 : 0));
    json_mend_surrogates(text.data, text.size);
    json_t *json = json_load_wide(slice_of(buffer_string(&text)), JSON_ALLOW_NUL, error);
    buffer_free(&text);
    return json;
}

/* A pasted log may hold NULs, which would end the query. */
static Slice take_prompt(Event *event) {
    Slice prompt = member(event, "prompt");
    if (slice_find_byte(prompt, '\0') == prompt.size)
        return prompt;
    Buffer repaired = {0};
    utf8_add_repaired(&repaired, prompt);
    json_object_set_new(event->json, "prompt", json_from_buffer(&repaired));
    return slice_of(member(event, "prompt").data);
}

static const char *describe(Event *event) {
    event->name = member(event, "hook_event_name").data;
    event->kind = kind_of(event);
    event->prompt = take_prompt(event);
    event->session = member(event, "session_id");
    event->agent = member(event, "agent_id");
    event->is_gemini = slice_is(slice_of(event->name), "BeforeAgent");
    if (!event->name)
        return "hook_event_name";
    if (event->kind == EVENT_PROMPT && !event->prompt.data)
        return "prompt";
    /* Claude Code submits the reports of background work as if a person had typed them. */
    if (slice_starts_with(event->prompt, SLICE("<task-notification>")))
        event->kind = EVENT_OTHER;
    return NULL;
}

bool event_read(Event *event, const Arguments *arguments) {
    *event = (Event){0};
    Buffer input = {0};
    json_error_t error;
    const char *missing = NULL;
    if (!read_rest(STDIN_FILENO, MAX_EVENT_SIZE + 1, &input))
        command_error(arguments, EXIT_IO, "cannot read standard input: %s", strerror(errno));
    else if (input.size > MAX_EVENT_SIZE)
        command_error(arguments, EXIT_BAD_INPUT, "the host's event is longer than 16 MiB");
    else if (!(event->json = parse(buffer_slice(&input), &error)))
        command_error(arguments, EXIT_BAD_INPUT, "the host's event is not JSON: %s", error.text);
    else if ((missing = describe(event)))
        command_error(arguments, EXIT_BAD_INPUT, "the host's event has no \"%s\" string", missing);
    buffer_free(&input);
    return event->json && !missing;
}

bool event_answer(const Event *event, Slice text) {
    Buffer line = {0};
    buffer_add_string(&line, "{\"hookSpecificOutput\":{\"hookEventName\":");
    json_add_string(&line, event->name);
    buffer_add_string(&line, ",\"additionalContext\":");
    json_add_text(&line, text);
    buffer_add_string(&line, "}}\n");
    bool is_sent = !line.failed && fwrite(line.data, line.size, 1, stdout) && fflush(stdout) == 0;
    buffer_free(&line);
    return is_sent;
}

bool print_host_settings(const char *host, const char *command) {
    static const struct {
        const char *name, *events, *place;
    } hosts[] = {
        {"claude", "UserPromptSubmit SessionStart", ".claude/settings.json"},
        {"codex", "UserPromptSubmit SessionStart", ".codex/hooks.json, and trust it in /hooks"},
        {"gemini", "BeforeAgent SessionStart PreCompress", ".gemini/settings.json"},
    };
    size_t at = 0;
    while (strcmp(hosts[at].name, host) != 0)
        at++;
    json_t *events = json_object();
    for (Slice rest = slice_of(hosts[at].events); rest.size;) {
        Slice name = slice_take(&rest, ' ');
        json_object_setn_new(events, name.data, name.size,
                             json_pack("[{s[{ss so}]}]", "hooks", "type", "command", "command",
                                       json_from_string(command)));
    }
    json_t *settings = json_pack("{so}", "hooks", events);
    bool is_printed = json_dumpf(settings, stdout, JSON_INDENT(2)) == 0 && putchar('\n') != EOF;
    json_decref(settings);
    if (isatty(STDOUT_FILENO))
        fprintf(stderr, "skillq: put this in %s\n", hosts[at].place);
    return is_printed;
}
