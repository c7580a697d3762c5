/* Prints --help, the man page and shell completions from the command tables. */
#ifndef RUNTIME_HOST_HELP_H
#define RUNTIME_HOST_HELP_H

#include "runtime/host/arguments.h"

#include <stdio.h>

void print_program_help(FILE *out, const Program *program);
void print_command_help(const Program *program, const Command *command);

void print_man_page(const Program *program);
void print_bash_completion(const Program *program);
void print_zsh_completion(const Program *program);

/* Walks a command's options through all their groups: NULL gives the first, the last gives NULL. */
const Option *next_option(const Command *command, const Option *option);

#endif
