/* Turns paths from a library's root into paths that an editor or a code host can open. */
#ifndef COMPILER_REPORT_ROOT_PATHS_H
#define COMPILER_REPORT_ROOT_PATHS_H

#include "compiler/driver/driver.h"

typedef struct {
    Arena *arena;
    const char *root; /* absolute; but from the top, in a bare repository */
    const char *here; /* the current folder; NULL where paths are shown as they are */
    const char *top;  /* of the repository, or NULL */
} RootPaths;

RootPaths root_paths(Compilation *c);

/* From the current folder; absolute if the library was named so and lies elsewhere. */
const char *path_from_here(const RootPaths *paths, const char *path);

/* From the top of the repository; without one, from the current folder. */
const char *path_from_top(const RootPaths *paths, const char *path);

#endif
