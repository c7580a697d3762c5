/* The words that hosts replace with the path of a skill's folder, or of its plugin's. */
#ifndef FORMATS_TEXT_PLACEHOLDERS_H
#define FORMATS_TEXT_PLACEHOLDERS_H

#include "formats/base/slice.h"

#define SKILL_FOLDER_PLACEHOLDERS "${CLAUDE_SKILL_DIR} $CLAUDE_SKILL_DIR {baseDir}"
#define PLUGIN_ROOT_PLACEHOLDERS "${CLAUDE_PLUGIN_ROOT} $CLAUDE_PLUGIN_ROOT"

/* If a path begins with one of them and a slash, takes both off. */
static inline bool strip_placeholder(Slice *path) {
    Slice rest = *path, first = slice_take(&rest, '/');
    for (Slice all = SLICE(SKILL_FOLDER_PLACEHOLDERS); all.size && first.size < path->size;)
        if (slice_equal(first, slice_take(&all, ' '))) {
            *path = rest;
            return true;
        }
    return false;
}

#endif
