/* Matches slash-separated paths as a shell does, with `**` for any number of folders. */
#ifndef FORMATS_BASE_GLOB_H
#define FORMATS_BASE_GLOB_H

#include "formats/base/slice.h"

enum {
    GLOB_CASELESS = 1,
    GLOB_OR_UNDER = 2,  /* what lies under a match matches too */
    GLOB_OR_LITERAL = 4 /* a name that equals the pattern matches, special characters or not */
};

/* Empty components of the glob, and `.`, are passed over. */
bool glob_matches(Slice glob, Slice path, unsigned flags);

#endif
