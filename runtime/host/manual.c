/* Prints a program's man page from its command tables. */
#include "runtime/host/help.h"

static const char *roff_for(char c) {
    switch (c) {
    case '-': return "\\-";
    case '\\': return "\\e";
    case '\'': return "\\(aq";
    case '"': return "\\(dq";
    case '`': return "\\(ga";
    case '^': return "\\(ha";
    case '~': return "\\(ti";
    default: return NULL;
    }
}

static void print_roff(Slice text) {
    if (slice_starts_with(text, SLICE("."))) /* at the start of a line, that begins a request */
        fputs("\\&", stdout);
    for (size_t i = 0; i < text.size; i++)
        if (roff_for(text.data[i]))
            fputs(roff_for(text.data[i]), stdout);
        else
            putchar(text.data[i]);
}

/* Prints nothing if there is no text. `before` and `after` are roff. */
static void print_between(const char *before, const char *text, const char *after) {
    if (!text)
        return;
    fputs(before, stdout);
    print_roff(slice_of(text));
    fputs(after, stdout);
}

static void print_usage(const Program *program, const Command *command) {
    printf("\\fB%s ", program->name);
    print_between("", command->name, "\\fR");
    print_between(" ", command->operands, "");
    puts(next_option(command, NULL) ? " [OPTION...]" : "");
}

static void print_option(const Option *option) {
    puts(".TP");
    print_between("\\fB", option->alias, "\\fR, ");
    print_between("\\fB", option->name, "\\fR");
    print_between(" \\fI", option->value, "\\fR");
    print_between("\n", option->help, "\n");
}

static void print_command(const Program *program, const Command *command) {
    print_between(".SS ", command->name, "\n");
    print_usage(program, command);
    print_between(".PP\n", command->summary, "\n");
    for (Slice details = slice_of(command->details); details.size;) {
        Slice paragraph = slice_take(&details, '\n');
        if (paragraph.size) {
            puts(".PP");
            print_roff(paragraph);
            putchar('\n');
        }
    }
    for (const Option *option = NULL; (option = next_option(command, option));)
        print_option(option);
}

void print_man_page(const Program *program) {
    printf(".TH %s 1 \"\" \"skillc " SKILLC_VERSION "\"\n.nh\n.ad l\n", program->name);
    printf(".SH NAME\n%s \\- ", program->name);
    print_between("", program->summary, "\n.SH SYNOPSIS\n");
    for (const Command *const *command = program->commands; *command; command++) {
        print_usage(program, *command);
        puts(".br");
    }
    printf("\\fB%s help\\fR [COMMAND | \\-\\-format man|bash|zsh]\n.SH COMMANDS\n", program->name);
    for (const Command *const *command = program->commands; *command; command++)
        print_command(program, *command);
    puts(".SH EXIT STATUS\n"
         ".TP\n0\nsuccess\n"
         ".TP\n1\nthe input has errors\n"
         ".TP\n2\nwrong usage\n"
         ".TP\n3\ninput/output failure or a damaged artifact");
    printf(".SH SEE ALSO\n.BR %s (1)\n", strcmp(program->name, "skillc") ? "skillc" : "skillq");
}
