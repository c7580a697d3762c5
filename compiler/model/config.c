#include "compiler/model/config.h"

#include "compiler/driver/compilation.h"
#include "compiler/passes/config/config_file.h"
#include "compiler/passes/judge/baseline.h"

#include <limits.h>
#include <stdio.h>

static const Limits default_limits = {
    .file_size = 256U << 20, .markdown_size = 16U << 20, .files = 2000000, .depth = 64};

static bool is_locked(const ConfigOverrides *overrides, Code code) {
    const Severity *by_profile = codes[code].severity;
    if (overrides->release && (code == CODE_LFS_POINTER || code == CODE_SUBMODULE_NOT_READ))
        return true;
    return code_is_fatal(code) || (by_profile[overrides->minimum_profile] == SEVERITY_ERROR &&
                                   by_profile[PROFILE_DEFAULT] != SEVERITY_ERROR);
}

static Severity choose_severity(const Compilation *c, const SeverityChoices *in_file, Code code) {
    const SeverityChoices *by_flag = &c->options.overrides.severities;
    if (c->config.is_locked[code])
        return SEVERITY_ERROR;
    if (by_flag->is_set[code])
        return by_flag->severity[code];
    Severity severity =
        in_file->is_set[code] ? in_file->severity[code] : codes[code].severity[c->config.profile];
    return severity == SEVERITY_WARNING && c->config.warnings_are_errors ? SEVERITY_ERROR
                                                                         : severity;
}

void read_config(Compilation *c) {
    Config *config = &c->config;
    const ConfigOverrides *overrides = &c->options.overrides;
    SeverityChoices in_file = {0};
    config->limits = default_limits;
    read_config_file(c, &in_file);

    profile_from_name(slice_of(overrides->profile), &config->profile);
    config->profile = MAX(config->profile, overrides->minimum_profile);
    config->warnings_are_errors |= overrides->warnings_are_errors;
    for (Code code = 0; code < CODE_COUNT; code++) {
        config->is_locked[code] = is_locked(overrides, code);
        config->severity[code] = choose_severity(c, &in_file, code);
    }
    if (c->status == EXIT_OK)
        load_baseline(c);
}

bool config_excludes(const Config *config, const char *path) {
    char rooted[PATH_MAX];
    int size = config->exclude ? snprintf(rooted, sizeof rooted, "/%s", path) : 0;
    return size > 0 && ignore_rules_match(config->exclude, slice_of(rooted), true);
}
