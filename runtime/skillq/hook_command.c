/* skillq hook */
#include "runtime/hook/event.h"
#include "runtime/hook/hook.h"
#include "runtime/host/materialize.h"
#include "runtime/skillq/request.h"

#include <unistd.h>

static const Option options[] = {
    {"--settings", NULL, HOST_NAMES, "print that host's settings for this command, and stop"},
    {"--log", NULL, NULL, "print what was added to the last prompts and why, and stop"},
    {"--state", NULL, "DIR", "where to remember conversations (default: ~/.local/state/skillq)"},
    {"--budget", NULL, "TOKENS", "the most tokens to add to a prompt"},
    {0},
};

static void add_shell_word(Buffer *out, const char *word) {
    bool is_plain = *word;
    for (const char *c = word; *c; c++)
        is_plain &= ascii_is_alnum(*c) || is_one_of(*c, "/._-+:,@");
    buffer_add_string(out, out->size ? " " : "");
    buffer_add_string(out, is_plain ? "" : "'");
    for (; *word; word++)
        buffer_add(out, *word == '\'' ? SLICE("'\\''") : (Slice){word, 1});
    buffer_add_string(out, is_plain ? "" : "'");
}

/* The command will run in another folder. */
static void add_shell_path(Buffer *out, const char *path) {
    Buffer absolute = {0};
    add_shell_word(out, add_absolute_path(&absolute, path) ? buffer_string(&absolute) : path);
    buffer_free(&absolute);
}

/* "skillq NAME ART", with the options that were given; only the one named, unless that is NULL. */
static const char *command_line(const Arguments *arguments, const char *name, const char *only,
                                Buffer *out) {
    const char *program = arguments->host;
    (strchr(program, '/') ? add_shell_path : add_shell_word)(out, program);
    add_shell_word(out, name);
    add_shell_path(out, arguments->operands[0]);
    for (int i = 0; i < arguments->given_count; i++) {
        const Option *option = arguments->given[i].option;
        if (only ? strcmp(option->name, only) != 0
                 : slice_is_any(slice_of(option->name), "--settings --log"))
            continue;
        add_shell_word(out, option->name);
        (strcmp(option->value, "DIR") == 0 ? add_shell_path
                                           : add_shell_word)(out, arguments->given[i].value);
    }
    return buffer_string(out);
}

/* A wrong path or pin is better found now than at the first prompt. */
static ExitStatus print_settings(const Arguments *arguments, const skillrt_query *view) {
    Reader reader;
    Buffer command = {0};
    if (reader_open(&reader, arguments, arguments->operands[0], 0) &&
        reader_try_search(&reader, view) &&
        !print_host_settings(option_value(arguments, "--settings"),
                             command_line(arguments, "hook", NULL, &command)))
        reader.status = EXIT_IO;
    buffer_free(&command);
    return reader_close(&reader);
}

static ExitStatus run_request(const Arguments *arguments, const Request *request) {
    if (option_given(arguments, "--settings"))
        return print_settings(arguments, &request->query);
    Buffer artifact = {0}, fetch = {0};
    const char *given = arguments->operands[0];
    HookSettings settings = {
        .artifact = add_absolute_path(&artifact, given) ? buffer_string(&artifact) : given,
        .fetch = command_line(arguments, "get", "--materialize", &fetch),
        .state = option_value(arguments, "--state"),
        .folder = request->folder,
        .view = request->query,
        .budget = request->budget,
    };
    ExitStatus status = EXIT_OK;
    if (option_given(arguments, "--log"))
        status = hook_print_log(&settings);
    else if (isatty(STDIN_FILENO))
        status = usage_error(arguments, "a host runs this command; --settings HOST says how");
    else
        status = hook_answer(arguments, &settings);
    buffer_free(&artifact);
    buffer_free(&fetch);
    return status;
}

static ExitStatus run(const Arguments *arguments) {
    Request request;
    ExitStatus status = request_parse(&request, arguments);
    if (status == EXIT_OK)
        status = run_request(arguments, &request);
    request_free(&request);
    return status;
}

const Command hook_command = {
    .name = "hook",
    .operands = "ART",
    .summary = "add the skills that it needs to each prompt of Claude Code, Codex or Gemini CLI",
    .details = "Reads the host's event from standard input. It adds nothing when no skill fits, "
               "nothing that the conversation has had, and at most 10,000 characters.\n"
               "Every failure has status 1, since hosts take others as an order to block the "
               "prompt.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, materialize_option, ranking_options, view_options},
    .run = run,
    .is_hook = true,
};
