/* Runs a user's shell command in a process group of its own, bounded in time and in output. */
#ifndef COMPILER_TOOLS_REVISE_PROCESS_H
#define COMPILER_TOOLS_REVISE_PROCESS_H

#include "compiler/support/arena.h"
#include "compiler/tools/revise/interrupts.h"

#define MAX_OUTPUT_SIZE (256U << 10) /* of more, the first and last half of this are kept */

typedef struct {
    const char *command;      /* for /bin/sh -c; nothing is ever added to it */
    const char *argument;     /* its $1 */
    const char *variables[3]; /* NAME=value, then NULL */
    const char *input;        /* a file */
    bool merges_errors;       /* with its output */
    unsigned seconds;
    const Interrupts *interrupts;
} ProcessRequest;

typedef enum {
    PROCESS_EXITED,
    PROCESS_SIGNALLED,
    PROCESS_TIMED_OUT,
    PROCESS_INTERRUPTED,
    PROCESS_NOT_STARTED,
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int code; /* the exit status, the signal, or the errno value */
    Slice output, errors;
    bool is_cut; /* the middle of `output` was dropped */
    double seconds;
} Process;

/* Nothing in the command's process group outlives the call. */
Process process_run(Arena *arena, const ProcessRequest *request);

static inline bool process_succeeded(const Process *process) {
    return process->end == PROCESS_EXITED && process->code == 0;
}

/* "exited with status 1", "timed out" */
const char *process_ending(Arena *arena, const Process *process);

#endif
