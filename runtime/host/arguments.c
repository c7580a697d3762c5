#include "runtime/host/arguments.h"

#include "runtime/host/escape.h"
#include "runtime/host/help.h"
#include "runtime/host/spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

PRINTF_LIKE(2, 0)
static void print_error(const Arguments *arguments, const char *format, va_list values) {
    Buffer message = {0}, line = {0};
    buffer_vformat(&message, format, values);
    escape_terminal(&line, buffer_slice(&message));
    fprintf(stderr, "%s: error: %s\n", arguments->program->name,
            message.failed || line.failed ? "out of memory" : buffer_string(&line));
    buffer_free(&message);
    buffer_free(&line);
}

ExitStatus command_error(const Arguments *arguments, ExitStatus status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_error(arguments, format, values);
    va_end(values);
    return status;
}

ExitStatus usage_error(const Arguments *arguments, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_error(arguments, format, values);
    va_end(values);
    const Command *command = arguments->command;
    if (!command || !command->is_hook)
        fprintf(stderr, "see '%s %s%s--help'\n", arguments->program->name,
                command ? command->name : "", command ? " " : "");
    return EXIT_USAGE;
}

void print_warnings(const Arguments *arguments, Buffer *lines) {
    Buffer line = {0};
    for (Slice rest = buffer_slice(lines); rest.size;) {
        escape_terminal(buffer_clear(&line), slice_take(&rest, '\n'));
        fprintf(stderr, "%s: warning: %s\n", arguments->program->name, buffer_string(&line));
    }
    buffer_free(&line);
    buffer_free(lines);
}

static const GivenOption *find_given(const Arguments *arguments, const char *name) {
    for (int i = arguments->given_count; i-- > 0;)
        if (strcmp(arguments->given[i].option->name, name) == 0)
            return &arguments->given[i];
    return NULL;
}

bool option_given(const Arguments *arguments, const char *name) {
    return find_given(arguments, name) != NULL;
}

const char *option_value(const Arguments *arguments, const char *name) {
    const GivenOption *given = find_given(arguments, name);
    return given ? given->value : NULL;
}

bool option_is(const Arguments *arguments, const char *name, const char *value) {
    return slice_is(slice_of(option_value(arguments, name)), value);
}

const char **option_values(const Arguments *arguments, const char *name, const char **room) {
    int count = 0;
    for (int i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].option->name, name) == 0)
            room[count++] = arguments->given[i].value;
    room[count] = NULL;
    return count ? room : NULL;
}

bool option_number(const Arguments *arguments, const char *name, uint64_t min, uint64_t max,
                   uint64_t *number) {
    const char *text = option_value(arguments, name);
    if (!text)
        return true;
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (ascii_is_digit(*text) && !*end && !errno && *number >= min && *number <= max)
        return true;
    usage_error(arguments, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                name, min, max, text);
    return false;
}

static ExitStatus unknown_word(const Arguments *arguments, const char *what, const Guess *guess) {
    if (guess->best.size)
        return usage_error(arguments, "unknown %s '%.*s'; did you mean '%.*s'?", what,
                           SLICE_ARGS(guess->written), SLICE_ARGS(guess->best));
    return usage_error(arguments, "unknown %s '%.*s'", what, SLICE_ARGS(guess->written));
}

/* Takes --name, --name=VALUE, -a and -aVALUE. */
static bool matches(const Option *option, const char *word, const char **attached) {
    Slice rest = slice_of(word), alias = slice_of(option->alias);
    Slice name = slice_take(&rest, '=');
    *attached = NULL;
    if (slice_is(name, option->name))
        *attached = word[name.size] ? word + name.size + 1 : NULL;
    else if (!alias.size || strncmp(word, alias.data, alias.size) != 0)
        return false;
    else if (word[alias.size])
        *attached = word + alias.size;
    return option->value || !*attached;
}

static bool is_allowed(const Option *option, const char *value) {
    if (!strchr(option->value, '|'))
        return true;
    for (Slice choices = slice_of(option->value); choices.size;)
        if (slice_is(slice_take(&choices, '|'), value))
            return true;
    return false;
}

/* Moves `*words` to the last word that the option uses. */
static ExitStatus parse_option(Arguments *arguments, char ***words) {
    const char *word = **words, *value = NULL;
    Slice rest = slice_of(word);
    Guess guess = guess_begin(slice_take(&rest, '='));
    for (const Option *option = NULL; (option = next_option(arguments->command, option));) {
        guess_offer(&guess, slice_of(option->name));
        if (!matches(option, word, &value))
            continue;
        if (option->value && !value)
            value = *++*words;
        if (option->value && !value)
            return usage_error(arguments, "%s needs a value: %s", word, option->value);
        if (option->value && !is_allowed(option, value))
            return usage_error(arguments, "%s takes %s, not '%s'", option->name, option->value,
                               value);
        arguments->given[arguments->given_count++] = (GivenOption){option, value};
        return EXIT_OK;
    }
    if (slice_equal(guess.best, guess.written))
        return usage_error(arguments, "%.*s takes no value", SLICE_ARGS(guess.best));
    return unknown_word(arguments, "option", &guess);
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/* A task such as "- fix the index" begins with a dash too. */
static bool looks_like_option(const char *word) {
    return word[0] == '-' && word[1] && !ascii_is_space(word[1]);
}

static ExitStatus run_command(Arguments *arguments, char **words) {
    const Command *command = arguments->command;
    for (bool only_operands = false; *words; words++) {
        if (only_operands || !looks_like_option(*words)) {
            arguments->operands[arguments->operand_count++] = *words;
        } else if (strcmp(*words, "--") == 0) {
            only_operands = true;
        } else if (asks_for_help(*words)) {
            print_command_help(arguments->program, command);
            return EXIT_OK;
        } else if (parse_option(arguments, &words) != EXIT_OK) {
            return EXIT_USAGE;
        }
    }
    if (arguments->operand_count < command->min_operands)
        return usage_error(arguments, "%s needs %s", command->name, command->operands);
    if (arguments->operand_count > command->max_operands)
        return usage_error(arguments, "unexpected '%s'; %s takes %s",
                           arguments->operands[command->max_operands], command->name,
                           command->operands);
    return command->run(arguments);
}

static const Command *find_command(const Arguments *arguments, const char *name) {
    Guess guess = guess_begin(slice_of(name));
    for (const Command *const *command = arguments->program->commands; *command; command++) {
        if (slice_is(guess.written, (*command)->name))
            return *command;
        guess_offer(&guess, slice_of((*command)->name));
    }
    unknown_word(arguments, "command", &guess);
    return NULL;
}

static ExitStatus run_help(const Arguments *arguments) {
    const Program *program = arguments->program;
    if (option_is(arguments, "--format", "man")) {
        print_man_page(program);
    } else if (option_is(arguments, "--format", "bash")) {
        print_bash_completion(program);
    } else if (option_is(arguments, "--format", "zsh")) {
        print_zsh_completion(program);
    } else if (!arguments->operand_count) {
        print_program_help(stdout, program);
    } else {
        const Command *command = find_command(arguments, arguments->operands[0]);
        if (!command)
            return EXIT_USAGE;
        print_command_help(program, command);
    }
    return EXIT_OK;
}

static const Option help_options[] = {
    {"--format", NULL, "man|bash|zsh", "print the whole program's man page or completions"},
    {0},
};

static const Command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "describe the program or one of its commands",
    .max_operands = 1,
    .options = {help_options},
    .run = run_help,
};

static ExitStatus dispatch(Arguments *arguments, char **words) {
    const Program *program = arguments->program;
    if (!*words) {
        print_program_help(stderr, program);
        return EXIT_USAGE;
    }
    if (asks_for_help(*words)) {
        print_program_help(stdout, program);
        return EXIT_OK;
    }
    if (strcmp(*words, "--version") == 0) {
        printf("%s %s\n", program->name, SKILLC_VERSION);
        return EXIT_OK;
    }
    arguments->command =
        strcmp(*words, help_command.name) ? find_command(arguments, *words) : &help_command;
    return arguments->command ? run_command(arguments, words + 1) : EXIT_USAGE;
}

ExitStatus program_run(const Program *program, int argc, char **argv, void *host) {
    const char **operands = calloc((size_t)argc + 1, sizeof *operands);
    GivenOption *given = calloc((size_t)argc + 1, sizeof *given);
    Arguments arguments = {.program = program, .operands = operands, .given = given, .host = host};
    ExitStatus status = operands && given ? dispatch(&arguments, argv + (argc > 0))
                                          : command_error(&arguments, EXIT_IO, "out of memory");
    if (fflush(stdout) != 0 || ferror(stdout))
        status = command_error(&arguments, EXIT_IO, "cannot write the output: %s", strerror(errno));
    free(operands);
    free(given);
    return status && arguments.command && arguments.command->is_hook ? EXIT_BAD_INPUT : status;
}
