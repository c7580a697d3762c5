#include "compiler/tools/site/assets.h"

static const unsigned char style[] = {
#include "assets/site.css.inc"
};

static const unsigned char script[] = {
#include "assets/site.js.inc"
};

static const unsigned char icon[] = {
#include "assets/icon.svg.inc"
};

const Asset assets[ASSET_COUNT] = {
    [ASSET_STYLE] = {"site.css", {(const char *)style, sizeof style}},
    [ASSET_SCRIPT] = {"site.js", {(const char *)script, sizeof script}},
    [ASSET_ICON] = {"icon.svg", {(const char *)icon, sizeof icon}},
    /* Without it, GitHub Pages hides .well-known. */
    [ASSET_NO_JEKYLL] = {".nojekyll", {"", 0}},
};
