#include "compiler/support/progress.h"

#include <stdio.h>
#include <time.h>

#define ERASE_LINE "\r\033[K"

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double monotonic_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

Progress progress_begin(bool show, const char *activity, uint32_t skills, uint32_t files) {
    if (show && skills)
        fprintf(stderr, "%u skills, %u files: %s...", skills, files, activity);
    else if (show)
        fprintf(stderr, "%s...", activity);
    return (Progress){show, activity, monotonic_seconds(), seconds_on(CLOCK_PROCESS_CPUTIME_ID)};
}

void progress_count(const char *activity, size_t done, uint32_t skills) {
    fprintf(stderr, ERASE_LINE "%s skill %zu of %u...", activity, done + 1, skills);
}

void progress_end(const Progress *progress, bool print_time) {
    if (progress->is_shown)
        fprintf(stderr, ERASE_LINE);
    if (print_time)
        fprintf(stderr, "%9.1f ms %9.1f ms of CPU  %s\n",
                (monotonic_seconds() - progress->started) * 1e3,
                (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - progress->started_cpu) * 1e3,
                progress->activity);
}
