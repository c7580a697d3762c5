/* Prints a program's bash and zsh completions from its command tables. */
#include "runtime/host/help.h"

typedef enum {
    VALUE_CHOICE,
    VALUE_FILE,
    VALUE_FOLDER,
    VALUE_OTHER
} ValueKind;

static ValueKind kind_of(const char *value) {
    if (strchr(value, '|'))
        return VALUE_CHOICE;
    if (slice_is(slice_of(value), "DIR"))
        return VALUE_FOLDER;
    return slice_is_any(slice_of(value), "FILE DEPFILE ART PATH") ? VALUE_FILE : VALUE_OTHER;
}

static void print_choices(const char *value) {
    for (; *value; value++)
        putchar(*value == '|' ? ' ' : *value);
}

static void print_bash_value(const Command *command, const Option *option) {
    printf("    %s:%s", command->name, option->name);
    if (option->alias)
        printf(" | %s:%s", command->name, option->alias);
    switch (kind_of(option->value)) {
    case VALUE_CHOICE:
        fputs(") words='", stdout);
        print_choices(option->value);
        puts("' ;;");
        break;
    case VALUE_FILE: puts(") compopt -o default ;;"); break;
    case VALUE_FOLDER: puts(") compopt -o dirnames ;;"); break;
    case VALUE_OTHER: puts(") ;;"); break;
    }
}

static void print_bash_command(const Command *command) {
    for (const Option *option = NULL; (option = next_option(command, option));)
        if (option->value)
            print_bash_value(command, option);
    printf("    %s:*) options='--help", command->name);
    for (const Option *option = NULL; (option = next_option(command, option));)
        printf(" %s%s%s", option->name, option->alias ? " " : "",
               option->alias ? option->alias : "");
    puts("' ;;");
}

void print_bash_completion(const Program *program) {
    printf("# bash completion for %s\n_%s() {\n", program->name, program->name);
    fputs("    local current=$2 previous=$3 command=${COMP_WORDS[1]} words='' options=''\n"
          "    ((COMP_CWORD > 1)) || command=help\n"
          "    # bash splits --name=value into three words.\n"
          "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    [[ $current != = ]] || current=''\n"
          "    case $command:$previous in\n"
          "    help:*) words='--help --version help",
          stdout);
    for (const Command *const *command = program->commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("' ;;");
    for (const Command *const *command = program->commands; *command; command++)
        print_bash_command(*command);
    printf("    esac\n"
           "    if [[ $options && $current == -* ]]; then\n"
           "        words=$options\n"
           "    elif [[ $options ]]; then\n"
           "        compopt -o default\n"
           "    fi\n"
           "    read -rd '' -a COMPREPLY < <(compgen -W \"$words\" -- \"$current\") || true\n"
           "}\n"
           "complete -F _%s %s\n",
           program->name, program->name);
}

/* For use between single quotes; `special` is what zsh's completion functions would interpret. */
static void print_zsh_text(const char *text, const char *special) {
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void print_zsh_value(const char *value) {
    putchar(':');
    print_zsh_text(kind_of(value) == VALUE_CHOICE ? "value" : value, ":\\");
    switch (kind_of(value)) {
    case VALUE_CHOICE:
        fputs(":(", stdout);
        print_choices(value);
        putchar(')');
        break;
    case VALUE_FILE: fputs(":_files", stdout); break;
    case VALUE_FOLDER: fputs(":_files -/", stdout); break;
    case VALUE_OTHER: fputs(": ", stdout); break;
    }
}

/* `joint` says how a value may be attached to this spelling. Any option may be repeated. */
static void print_zsh_option(const Option *option, const char *spelling, const char *joint) {
    printf("      '*%s%s[", spelling, option->value ? joint : "");
    print_zsh_text(option->help, "[]\\");
    putchar(']');
    if (option->value)
        print_zsh_value(option->value);
    puts("' \\");
}

static void print_zsh_command(const Command *command) {
    printf("    %s) _arguments -S \\\n", command->name);
    for (const Option *option = NULL; (option = next_option(command, option));) {
        print_zsh_option(option, option->name, "=");
        if (option->alias)
            print_zsh_option(option, option->alias, "+");
    }
    puts("      '--help[list the options]' '*:operand:_files' ;;");
}

void print_zsh_completion(const Program *program) {
    printf("#compdef %s\n\nlocal -a subcommands=(\n", program->name);
    for (const Command *const *command = program->commands; *command; command++) {
        printf("  '%s:", (*command)->name);
        print_zsh_text((*command)->summary, "\\");
        puts("'");
    }
    puts(")\n"
         "if (( CURRENT == 2 )) || [[ $words[2] == help ]]; then\n"
         "  _describe command subcommands\n"
         "else\n"
         "  shift words\n"
         "  (( CURRENT-- ))\n"
         "  case $words[1] in");
    for (const Command *const *command = program->commands; *command; command++)
        print_zsh_command(*command);
    puts("  esac\nfi");
}
