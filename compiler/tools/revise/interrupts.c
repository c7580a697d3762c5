#include "compiler/tools/revise/interrupts.h"

#include "formats/base/slice.h"

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

void interrupts_hold(Interrupts *interrupts) {
    sigemptyset(&interrupts->held);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        /* One that is ignored, as under nohup, would become pending if it were blocked. */
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&interrupts->held, ending_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &interrupts->held, &interrupts->mask_before);
}

bool interrupts_pending(const Interrupts *interrupts) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (sigismember(&pending, ending_signals[i]) == 1 &&
            sigismember(&interrupts->held, ending_signals[i]) == 1)
            return true;
    return false;
}

void interrupts_release(const Interrupts *interrupts) {
    pthread_sigmask(SIG_SETMASK, &interrupts->mask_before, NULL);
}
