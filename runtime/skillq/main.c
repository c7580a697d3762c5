/* skillq: queries an artifact that skillc built. */
#include "runtime/host/arguments.h"

extern const Command search_command, bundle_command, get_command, list_command, edges_command,
    info_command, verify_command, serve_command;

/* In the order of --help. */
static const Command *const commands[] = {
    &search_command, &bundle_command, &get_command,   &list_command, &edges_command,
    &info_command,   &verify_command, &serve_command, NULL,
};

static const Program program = {"skillq", "Queries a library of skills that skillc compiled.",
                                commands};

int main(int argc, char **argv) {
    return (int)program_run(&program, argc, argv, NULL);
}
