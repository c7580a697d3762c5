#include "runtime/host/help.h"

#define WIDTH 88
#define HELP_COLUMN 28

const Option *next_option(const Command *command, const Option *option) {
    bool is_next = option == NULL;
    for (size_t group = 0; group < MAX_OPTION_GROUPS && command->options[group]; group++)
        for (const Option *other = command->options[group]; other->name; other++) {
            if (is_next)
                return other;
            is_next = other == option;
        }
    return NULL;
}

/* Goes on from `column`, and indents further lines to it. */
static void print_wrapped(Slice text, int column) {
    int used = column;
    while (text.size) {
        Slice word = slice_take(&text, ' ');
        if (used > column && used + 1 + (int)word.size > WIDTH) {
            printf("\n%*s", column, "");
            used = column;
        }
        used += printf("%s%.*s", used > column ? " " : "", SLICE_ARGS(word));
    }
    putchar('\n');
}

static void print_option(const Option *option) {
    int used = printf("  %s%s%s%s%s", option->alias ? option->alias : "", option->alias ? ", " : "",
                      option->name, option->value ? " " : "", option->value ? option->value : "");
    if (used > HELP_COLUMN - 2) {
        putchar('\n');
        used = 0;
    }
    printf("%*s", HELP_COLUMN - used, "");
    print_wrapped(slice_of(option->help), HELP_COLUMN);
}

void print_command_help(const Program *program, const Command *command) {
    const Option *option = next_option(command, NULL);
    printf("usage: %s %s %s%s\n\n%s\n", program->name, command->name, command->operands,
           option ? " [OPTION...]" : "", command->summary);
    for (Slice details = slice_of(command->details); details.size;) {
        Slice paragraph = slice_take(&details, '\n');
        if (paragraph.size) {
            putchar('\n');
            print_wrapped(paragraph, 0);
        }
    }
    if (option)
        puts("\noptions:");
    for (; option; option = next_option(command, option))
        print_option(option);
}

void print_program_help(FILE *out, const Program *program) {
    fprintf(out, "usage: %s COMMAND [ARGUMENT...]\n\n%s\n\ncommands:\n", program->name,
            program->summary);
    for (const Command *const *command = program->commands; *command; command++)
        fprintf(out, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fprintf(out,
            "\n'%s COMMAND --help' lists a command's options.\n"
            "'%s help --format man|bash|zsh' prints the man page or completions.\n"
            "exit status: 0 success, 1 the input has errors, 2 wrong usage,\n"
            "             3 input/output failure or a damaged artifact\n",
            program->name, program->name);
}
