/* Holds back the signals that end a program, so that it can clean up before it obeys them. */
#ifndef COMPILER_TOOLS_REVISE_INTERRUPTS_H
#define COMPILER_TOOLS_REVISE_INTERRUPTS_H

#include <signal.h>
#include <stdbool.h>

typedef struct {
    sigset_t held, mask_before;
} Interrupts;

/* Call it before any thread starts, so that each inherits the mask. */
void interrupts_hold(Interrupts *interrupts);
bool interrupts_pending(const Interrupts *interrupts);

/* Does not return if one is pending. */
void interrupts_release(const Interrupts *interrupts);

#endif
