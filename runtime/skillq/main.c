/* skillq: queries an artifact that skillc built. */
#include "runtime/host/arguments.h"

#include <signal.h>
#include <unistd.h>

extern const Command search_command, bundle_command, get_command, list_command, edges_command,
    info_command, verify_command, hook_command, serve_command;

/* In the order of --help. */
static const Command *const commands[] = {
    &search_command, &bundle_command, &get_command,  &list_command,  &edges_command,
    &info_command,   &verify_command, &hook_command, &serve_command, NULL,
};

static const Program program = {"skillq", "Queries a library of skills that skillc compiled.",
                                commands};

/* A mapped page is gone: the file was cut short under us, as `cp` does. Status 3 could make a host
 * block the prompt, so a hook has a handler of its own. */
static void report_overwrite(int status) {
    static const char message[] = "skillq: error: the artifact was overwritten while it was being "
                                  "read; replace it by renaming instead\n";
    _exit(write(STDERR_FILENO, message, sizeof message - 1) < 0 ? EXIT_BAD_INPUT : status);
}

static void end_command(int number) {
    (void)number;
    report_overwrite(EXIT_IO);
}

static void end_hook(int number) {
    (void)number;
    report_overwrite(EXIT_BAD_INPUT);
}

int main(int argc, char **argv) {
    bool is_hook = argc > 1 && strcmp(argv[1], hook_command.name) == 0;
    (void)signal(SIGBUS, is_hook ? end_hook : end_command);
    (void)signal(SIGXFSZ, SIG_IGN); /* a full quota must fail one write, not end the program */
    return (int)program_run(&program, argc, argv, argv[0]);
}
