/* The prompt hook: adds to each prompt the skills that it needs and has not had yet. */
#ifndef RUNTIME_HOOK_HOOK_H
#define RUNTIME_HOOK_HOOK_H

#include "runtime/host/arguments.h"
#include "runtime/skillrt.h"

typedef struct {
    const char *artifact; /* absolute */
    const char *fetch;    /* the shell command that prints an id's text, but for the id */
    const char *state;    /* a folder, or NULL for the default */
    const char *folder;   /* where skills' files are written, or NULL */
    skillrt_query view;
    skillrt_budget budget;
} HookSettings;

/* Answers the one event on standard input. */
ExitStatus hook_answer(const Arguments *arguments, const HookSettings *settings);

/* Prints what was added to the last prompts, and why. */
ExitStatus hook_print_log(const HookSettings *settings);

#endif
