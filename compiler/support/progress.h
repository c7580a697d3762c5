/* The line that shows a terminal which pass is running, and how long each took. */
#ifndef COMPILER_SUPPORT_PROGRESS_H
#define COMPILER_SUPPORT_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    bool is_shown;
    const char *activity;
    double started, started_cpu;
} Progress;

Progress progress_begin(bool show, const char *activity, uint32_t skills, uint32_t files);
void progress_end(const Progress *progress, bool print_time);

/* Rewrites the shown line, for a pass that takes long over each skill. */
void progress_count(const char *activity, size_t done, uint32_t skills);

double monotonic_seconds(void);

#endif
