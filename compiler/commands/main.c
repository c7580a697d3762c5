/* skillc: compiles a tree of Agent Skills into one artifact. */
#include "compiler/support/arena.h"
#include "compiler/support/heap.h"
#include "runtime/host/arguments.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

extern const Command build_command, check_command, explain_command, fix_command, dump_command,
    init_command, split_command, revise_command, import_command, eval_command, diff_command,
    inventory_command, install_command, extract_command, package_command, site_command,
    lock_command, update_command;

/* In the order of --help. */
static const Command *const commands[] = {
    &build_command,
    &check_command,
    &explain_command,
    &fix_command,
    &dump_command,
    &init_command,
    &split_command,
    &revise_command,
    &import_command,
    &lock_command,
    &update_command,
    &eval_command,
    &diff_command,
    &inventory_command,
    &install_command,
    &extract_command,
    &package_command,
    &site_command,
    NULL,
};

static const Program program = {"skillc", "Compiles and checks a library of Agent Skills.",
                                commands};

int main(int argc, char **argv) {
    /* Past a file size limit, a write should fail and be reported, not kill the process. */
    (void)signal(SIGXFSZ, SIG_IGN);
    heap_keep_freed();
    jmp_buf out_of_memory;
    if (setjmp(out_of_memory)) {
        (void)fputs("skillc: error: out of memory\n", stderr);
        _exit(EXIT_IO);
    }
    Arena arena = {.escape = &out_of_memory};
    ExitStatus status = program_run(&program, argc, argv, &arena);
    arena_free(&arena);
    return (int)status;
}
