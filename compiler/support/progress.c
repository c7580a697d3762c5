#include "compiler/support/progress.h"

#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

#ifdef __APPLE__
#define MAXRSS_UNIT 1
#else
#define MAXRSS_UNIT 1024
#endif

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

static double peak_memory(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * MAXRSS_UNIT;
}

void progress_end(const Progress *progress, bool print_time) {
    if (progress->is_shown)
        fprintf(stderr, ERASE_LINE);
    if (print_time)
        fprintf(stderr, "%9.1f ms %9.1f ms of CPU %6.0f MB at most  %s\n",
                (monotonic_seconds() - progress->started) * 1e3,
                (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - progress->started_cpu) * 1e3,
                peak_memory() / 1e6, progress->activity);
}
