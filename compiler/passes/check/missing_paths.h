/* Reports a path that leads nowhere, with the repair where there is a clear one. */
#ifndef COMPILER_PASSES_CHECK_MISSING_PATHS_H
#define COMPILER_PASSES_CHECK_MISSING_PATHS_H

#include "compiler/model/links.h"
#include "compiler/passes/check/checks.h"

typedef struct {
    Place place;       /* of the path as written, placeholder and fragment included */
    LinkTarget target; /* local, and without an entry */
    bool is_link;      /* else it is written from the skill's folder, and not as a URL */
} MissingPath;

/* What one file has been told so far. Starts zeroed. */
typedef struct {
    Map by_path;
    uint32_t fences_end; /* 0 until it is needed */
    ARRAY(Diagnostic *) list;
} MissingPaths;

/* Whether it stands for many paths, or for one that the reader fills in. */
bool path_is_pattern(Slice path);

/* Whether the way ends at a submodule or a symlink that has a finding of its own. */
bool path_is_explained(const Tree *tree, Slice path);

/* What a folder holds under nearly that name, or NULL. */
const Entry *nearest_child(const Entry *folder, Slice name);

/* Reports it and returns true if it would exist in another letter case. */
bool report_wrong_case(Inspection *in, const MissingPath *missing);

/* A file's later mentions of the same path become notes, unless each needs its own repair. */
void report_missing_path(Inspection *in, MissingPaths *told, const MissingPath *missing);

#endif
