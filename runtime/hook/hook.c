#include "runtime/hook/hook.h"

#include "formats/text/utf8.h"
#include "runtime/hook/event.h"
#include "runtime/hook/state.h"
#include "runtime/host/escape.h"
#include "runtime/host/reader.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* Claude Code and Codex cut what is longer, in characters. No character is less than a byte. */
#define MAX_CONTEXT_SIZE 10000
#define LOGGED_PROMPT_SIZE 100
#define LOGGED_SESSION_SIZE 8
#define MAX_TIME_DIGITS 11

static void add_preface(const HookSettings *settings, const Event *event, Buffer *out) {
    buffer_format(out,
                  "From the user's library of skills, for this prompt. Follow what applies. "
                  "To read more, by an id that is named below: %s ID\n",
                  settings->fetch);
    if (event->is_gemini) /* which escapes them, even in code */
        buffer_add_string(out, "Read &lt; and &gt; as the signs less-than and greater-than.\n");
    buffer_add_byte(out, '\n');
}

/* The time is left in seconds, since formatting it would have every prompt load the time zone. */
static void log_heading(const Event *event, Buffer *log) {
    buffer_add_number(log, (uint64_t)time(NULL));
    buffer_add_string(log, "  ");
    escape_terminal(log, utf8_truncate(event->session, LOGGED_SESSION_SIZE));
    buffer_add_string(log, "  ");
    escape_terminal(log, utf8_fit_words(event->prompt, LOGGED_PROMPT_SIZE));
    buffer_add_string(log, event->prompt.size > LOGGED_PROMPT_SIZE ? "...\n" : "\n");
}

/* Its atoms by what follows the skill in their ids. */
static void log_skill(Reader *reader, const skillrt_brief *brief, const skillrt_item *item,
                      Buffer *log) {
    Slice id = slice_of(reader_id(reader, SKILLRT_SKILL, item->ref.index));
    buffer_add_string(log, item->level == SKILLRT_SUMMARY ? "  named " : "  added ");
    escape_terminal(log, id);
    buffer_format(log, ": %u tokens, confidence %.2f, ", item->tokens, item->confidence);
    escape_terminal(log, slice_of(reader_why(reader, item->ref.index)));
    const char *separator = "\n    ";
    for (size_t i = 0; i < brief->atom_count; i++) {
        uint32_t atom = brief->atoms[i]->ref.index;
        if (reader_atom(reader, atom).skill != item->ref.index)
            continue;
        buffer_add_string(log, separator);
        escape_terminal(log, slice_from(slice_of(reader_id(reader, SKILLRT_ATOM, atom)), id.size));
        separator = " ";
    }
    buffer_add_byte(log, '\n');
}

/* The names of runners-up are not worth a note of their own. */
static bool gives_a_skill(const skillrt_brief *brief) {
    for (size_t i = 0; i < brief->skill_count; i++)
        if (brief->skills[i]->level != SKILLRT_SUMMARY)
            return true;
    return brief->atom_count > 0;
}

static const char *silence_cause(const skillrt_brief *brief) {
    if (brief->abstained)
        return "no skill fits";
    return brief->complete ? "the agent has what fits" : "what fits is too long for the budget";
}

/* `text` holds the preface. */
static const skillrt_brief *bundle(Reader *reader, const HookSettings *settings, const Event *event,
                                   const Conversation *conversation, const Buffer *text) {
    skillrt_query query = settings->view;
    query.text = event->prompt.data;
    query.earlier = conversation->earlier;
    skillrt_budget budget = settings->budget;
    budget.delivered = conversation->delivered;
    budget.bytes = MAX_CONTEXT_SIZE - MIN(text->size, MAX_CONTEXT_SIZE - 1);
    Buffer notes = {0};
    const skillrt_brief *brief = reader_bundle(reader, &query, budget, settings->folder, &notes);
    print_warnings(reader->arguments, &notes);
    return brief;
}

/* Only what has reached the host counts as delivered. */
static void answer_prompt(Reader *reader, const HookSettings *settings, const Event *event,
                          Conversation *conversation, Buffer *log) {
    Buffer text = {0};
    add_preface(settings, event, &text);
    const skillrt_brief *brief = bundle(reader, settings, event, conversation, &text);
    if (brief && !gives_a_skill(brief)) {
        buffer_format(log, "  added nothing: %s\n", silence_cause(brief));
    } else if (brief) {
        buffer_append(&text, brief->text, brief->text_size);
        if (text.failed || !event_answer(event, buffer_slice(&text)))
            reader->status = EXIT_IO;
        else
            conversation->delivered = brief->delivered;
        for (size_t i = 0; reader_ok(reader) && i < brief->skill_count; i++)
            log_skill(reader, brief, brief->skills[i], log);
    }
    buffer_free(&text);
}

/* A subagent has a context of its own, and each artifact's hook a memory of its own. */
static Conversation open_conversation(int state, const HookSettings *settings, const Event *event) {
    Buffer key = {0};
    if (event->session.size) {
        buffer_format(&key, "%s\n%zu\n", settings->artifact, event->session.size);
        buffer_add(&key, event->session);
        buffer_add(&key, event->agent);
    }
    Conversation conversation = conversation_open(state, buffer_slice(&key));
    buffer_free(&key);
    return conversation;
}

static ExitStatus answer_event(const Arguments *arguments, const HookSettings *settings,
                               const Event *event) {
    Reader reader = {0};
    bool is_prompt = event->kind == EVENT_PROMPT;
    if (is_prompt && !reader_open(&reader, arguments, settings->artifact, 0))
        return reader_close(&reader);
    int state = state_open(settings->state);
    Conversation conversation = open_conversation(state, settings, event);
    if (!is_prompt || event_follows_compaction(event, &conversation.transcript_size))
        conversation.delivered = NULL;
    if (event->kind == EVENT_CLEARED)
        conversation.earlier[0] = NULL;
    if (is_prompt) {
        Buffer log = {0};
        log_heading(event, &log);
        answer_prompt(&reader, settings, event, &conversation, &log);
        buffer_add_string(&log, reader_ok(&reader) ? "" : "  failed\n");
        log_append(state, buffer_slice(&log));
        buffer_free(&log);
    }
    conversation_close(&conversation, is_prompt ? event->prompt : SLICE(""));
    if (state >= 0)
        close(state);
    return reader_close(&reader);
}

ExitStatus hook_answer(const Arguments *arguments, const HookSettings *settings) {
    (void)signal(SIGPIPE, SIG_IGN);
    json_object_seed((size_t)getpid()); /* spares Jansson a read of /dev/urandom */
    Event event;
    ExitStatus status = event_read(&event, arguments) ? EXIT_OK : EXIT_BAD_INPUT;
    if (status == EXIT_OK && event.kind != EVENT_OTHER)
        status = answer_event(arguments, settings, &event);
    json_decref(event.json);
    return status;
}

static void print_log_line(Slice line) {
    time_t seconds = 0;
    size_t digits = 0;
    for (; digits < MIN(line.size, MAX_TIME_DIGITS) && ascii_is_digit(line.data[digits]); digits++)
        seconds = seconds * 10 + (line.data[digits] - '0');
    struct tm local;
    char when[32];
    if (digits && localtime_r(&seconds, &local) && strftime(when, sizeof when, "%F %T", &local))
        (void)fputs(when, stdout);
    print_text(slice_from(line, digits));
    putchar('\n');
}

ExitStatus hook_print_log(const HookSettings *settings) {
    int state = state_open(settings->state);
    if (state < 0)
        return EXIT_IO;
    Buffer log = {0};
    log_read(state, &log);
    close(state);
    for (Slice rest = buffer_slice(&log); rest.size;)
        print_log_line(slice_take(&rest, '\n'));
    if (!log.size)
        fprintf(stderr, "skillq: the hook has seen no prompt in the last week\n");
    buffer_free(&log);
    return EXIT_OK;
}
