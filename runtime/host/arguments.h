/* Commands and their options, as tables that drive parsing, help, man pages and completions. */
#ifndef RUNTIME_HOST_ARGUMENTS_H
#define RUNTIME_HOST_ARGUMENTS_H

#include "formats/base/buffer.h"
#include "runtime/host/exit_status.h"

typedef struct {
    const char *name;  /* "--output" */
    const char *alias; /* "-o", or NULL */
    const char *value; /* "FILE"; "a|b|c" for a choice, which is checked; NULL for a flag */
    const char *help;
} Option;

typedef struct Arguments Arguments;

#define MAX_OPTION_GROUPS 6

typedef struct {
    const char *name;
    const char *operands; /* "ART [TEXT]" */
    const char *summary;  /* one line */
    const char *details;  /* a paragraph or two, or NULL */
    int min_operands, max_operands;
    const Option *options[MAX_OPTION_GROUPS]; /* each group ends with {0} */
    ExitStatus (*run)(const Arguments *arguments);
    bool is_hook; /* every failure is one line and status 1: a host may block a prompt on others */
} Command;

typedef struct {
    const char *name, *summary;
    const Command *const *commands; /* ends with NULL */
} Program;

typedef struct {
    const Option *option;
    const char *value;
} GivenOption;

struct Arguments {
    const Program *program;
    const Command *command;
    const char **operands; /* ends with NULL */
    int operand_count;
    GivenOption *given; /* in order */
    int given_count;
    void *host; /* whatever the program passed to program_run */
};

/* Parses the command line and runs the command, or answers --help or --version. */
ExitStatus program_run(const Program *program, int argc, char **argv, void *host);

/* Options are named by their long names. Of a repeated one, the last value counts. */
bool option_given(const Arguments *arguments, const char *name);
const char *option_value(const Arguments *arguments, const char *name); /* or NULL */
bool option_is(const Arguments *arguments, const char *name, const char *value);

/* Every value, then NULL, in `room` for given_count + 1 pointers; NULL if there is none. */
const char **option_values(const Arguments *arguments, const char *name, const char **room);

/* Leaves `number` alone if the option is absent. Prints a usage error if it returns false. */
bool option_number(const Arguments *arguments, const char *name, uint64_t min, uint64_t max,
                   uint64_t *number);

/* Each prints "PROGRAM: error: ..." safely for a terminal, and returns the status. */
ExitStatus usage_error(const Arguments *arguments, const char *format, ...) PRINTF_LIKE(2, 3);
ExitStatus command_error(const Arguments *arguments, ExitStatus status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Prints each line as a warning, and frees the buffer. */
void print_warnings(const Arguments *arguments, Buffer *lines);

#endif
