#include "compiler/support/leftovers.h"

#include "compiler/support/disk.h"
#include "formats/base/glob.h"

/* Names and globs, with a slash between them, since no name can hold one. */
#define HEX_DIGIT "[0-9a-f]"
#define OWN_TEMPORARY                                                                              \
    "*" TEMPORARY_SUFFIX HEX_DIGIT HEX_DIGIT HEX_DIGIT HEX_DIGIT HEX_DIGIT HEX_DIGIT

static const char folders[] =
    /* Interpreters and package managers. */
    "__pycache__/__pypackages__/*.egg-info/.eggs/.ipynb_checkpoints/node_modules/.Rproj.user/"
    ".venv/site-packages/.pixi/.direnv/.npm/.pnpm-store/.terraform/"
    /* Test runners, linters and bundlers. */
    ".pytest_cache/.hypothesis/.tox/.nox/.nyc_output/.mypy_cache/.ruff_cache/.pyre/.pytype/"
    ".parcel-cache/.sass-cache/.turbo/.gradle/.next/.jest-cache/.cache/htmlcov/"
    /* Desktops and editors. */
    "__MACOSX/.AppleDouble/.Spotlight-V100/.Trashes/.fseventsd/.TemporaryItems/$RECYCLE.BIN/"
    ".idea/.vs/.history/" OWN_TEMPORARY;

static const char files[] =
    "*.pyc/*.pyo/.Rhistory/.coverage/.coverage.*/.eslintcache/.stylelintcache/.dmypy.json/"
    "*.tsbuildinfo/.phpunit.result.cache/"
    ".DS_Store/._*/.LSOverride/Icon\r/Thumbs.db/ehthumbs.db/desktop.ini/Desktop.ini/.directory/"
    "*:Zone.Identifier/.localized/.nfs0*/.fuse_hidden*/.goutputstream-*/"
    "*~/.*.sw[a-p]/*.swp/#*#/.#*/~$*/.~lock.*#/*.kate-swp/*.bak/*.orig/*.rej/"
    ".skillc-*.tmp/" OWN_TEMPORARY;

/* Rules out nearly every pattern at once, since each file of a tree comes here. */
static bool may_match(Slice glob, Slice name) {
    if (!slice_starts_with(glob, SLICE("*")))
        return slice_starts_with(name, slice_range(glob, 0, 1));
    return slice_contains(name, slice_range(glob, 1, 4));
}

bool name_is_leftover(Slice name, bool is_folder) {
    for (Slice all = is_folder ? slice_of(folders) : slice_of(files); all.size && name.size;) {
        Slice glob = slice_take(&all, '/');
        if (may_match(glob, name) && glob_matches(glob, name, 0))
            return true;
    }
    return false;
}

bool name_marks_leftover_folder(Slice name) {
    return slice_is(name, "pyvenv.cfg") || slice_is(name, "conda-meta") ||
           slice_is(name, "CACHEDIR.TAG");
}
