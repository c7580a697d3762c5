/* Notices when the file at a path has been replaced or rewritten. */
#ifndef RUNTIME_HOST_WATCH_H
#define RUNTIME_HOST_WATCH_H

#include <stdbool.h>
#include <sys/stat.h>

/* Set `path` and zero the rest. */
typedef struct {
    const char *path;
    struct stat seen; /* zeroed while there is no file */
    bool is_recent;   /* so much so that another write could leave the same timestamps */
} Watch;

/* Whether the file may differ from the last time. Ask before reading it, never after. */
bool watch_changed(Watch *watch);

bool is_same_version(const struct stat *a, const struct stat *b);

#endif
