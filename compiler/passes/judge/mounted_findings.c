#include "compiler/passes/judge/mounted_findings.h"

#include "compiler/model/diagnostic.h"
#include "compiler/support/path.h"

/* -Werror is about the library's own skills, and makes no error of these. */
static bool is_mere_warning(const Config *config, Code code) {
    return config->severity[code] == SEVERITY_WARNING ||
           (config->severity[code] == SEVERITY_ERROR && config->warnings_are_errors &&
            !config->is_locked[code] && codes[code].severity[config->profile] == SEVERITY_WARNING);
}

static uint32_t take_warnings(const Run *run, const Config *config, const Mount *mount,
                              Worker *worker) {
    uint32_t count = 0;
    for (Diagnostic **link = &worker->diagnostics; *link;) {
        Diagnostic *each = *link;
        bool is_inside = path_is_within(slice_of(each->path), slice_of(mount->folder));
        if (is_inside)
            each->fix = (Fix){0}; /* its files are not on disk; a patch is how to change them */
        if (is_inside && !run->options.shows_source_warnings &&
            is_mere_warning(config, each->code)) {
            *link = each->earlier;
            count++;
        } else {
            link = &each->earlier;
        }
    }
    return count;
}

void sum_up_mounted_warnings(Run *run, const Config *config) {
    FOR_EACH (Mount *const, mount, config->mounts) {
        uint32_t count = 0;
        for (unsigned i = 0; i < pool_size(run->pool); i++)
            count += take_warnings(run, config, *mount, pool_worker(run->pool, i));
        if (count)
            run_note(run, "%u warning%s in the source '%s'; --source-warnings shows %s", count,
                     count > 1 ? "s" : "", (*mount)->name, count > 1 ? "them" : "it");
    }
}
