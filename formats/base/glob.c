#define _GNU_SOURCE /* for FNM_CASEFOLD */
#include "formats/base/glob.h"

#include <fnmatch.h>

#define MAX_NAME_SIZE 1024

static bool name_matches(Slice glob, Slice name, unsigned flags) {
    char strings[2][MAX_NAME_SIZE];
    if ((flags & GLOB_OR_LITERAL) && slice_equal(glob, name))
        return true;
    if (glob.size >= MAX_NAME_SIZE || name.size >= MAX_NAME_SIZE)
        return false;
    memcpy(strings[0], glob.data, glob.size);
    memcpy(strings[1], name.data, name.size);
    strings[0][glob.size] = strings[1][name.size] = '\0';
    return fnmatch(strings[0], strings[1], flags & GLOB_CASELESS ? FNM_CASEFOLD : 0) == 0;
}

/* After a mismatch only the latest `**` need take one more name, so this is never exponential. */
bool glob_matches(Slice glob, Slice path, unsigned flags) {
    Slice retry_glob = {0}, retry_path = {0};
    while (glob.size || (path.size && !(flags & GLOB_OR_UNDER))) {
        bool has_part = glob.size;
        Slice part = slice_take(&glob, '/');
        if (slice_is(part, "**")) {
            retry_glob = glob;
            retry_path = path;
        } else if (has_part && (!part.size || slice_is(part, "."))) {
            continue;
        } else if (!has_part || !path.size || !name_matches(part, slice_take(&path, '/'), flags)) {
            if (!retry_path.size)
                return false;
            slice_take(&retry_path, '/');
            glob = retry_glob;
            path = retry_path;
        }
    }
    return true;
}
