#include "runtime/host/watch.h"

#include <math.h>
#include <time.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

/* In seconds: file systems take their time from a clock that ticks, and some drop the fraction. */
#define FINE_TICK 0.02
#define COARSE_TICK 2.0

/* The change time, unlike the modification time, is one that `cp -p` cannot set back. */
bool is_same_version(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static bool is_recent(struct timespec change) {
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    double age = difftime(now.tv_sec, change.tv_sec) + (double)(now.tv_nsec - change.tv_nsec) / 1e9;
    return fabs(age) < (change.tv_nsec ? FINE_TICK : COARSE_TICK);
}

bool watch_changed(Watch *watch) {
    struct stat now;
    if (stat(watch->path, &now) != 0)
        now = (struct stat){0};
    if (is_same_version(&now, &watch->seen) && !watch->is_recent)
        return false;
    watch->seen = now;
    watch->is_recent = is_recent(now.st_ctim);
    return true;
}
