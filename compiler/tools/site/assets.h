/* The files that every site has: those in assets/, which the build embeds. */
#ifndef COMPILER_TOOLS_SITE_ASSETS_H
#define COMPILER_TOOLS_SITE_ASSETS_H

#include "formats/base/slice.h"

typedef struct {
    const char *path; /* in the site */
    Slice bytes;
} Asset;

enum {
    ASSET_STYLE,
    ASSET_SCRIPT,
    ASSET_ICON,
    ASSET_NO_JEKYLL,
    ASSET_COUNT
};

extern const Asset assets[ASSET_COUNT];

#endif
