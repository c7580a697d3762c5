
#include "compiler/passes/config/settings.h"

static const Limits default_limits = {.file_size = 256U << 20,
                                      .markdown_size = 16U << 20,
                                      .cache_size = (uint64_t)2 << 30,
                                      .files = 2000000,
                                      .depth = 64};

static bool is_locked(const ConfigOverrides *overrides, Code code) {
    const Severity *by_profile = codes[code].severity;
    if (overrides->release && (code == CODE_LFS_POINTER || code == CODE_SUBMODULE_NOT_READ))
        return true;
    return code_is_fatal(code) || (by_profile[overrides->minimum_profile] == SEVERITY_ERROR &&
                                   by_profile[PROFILE_DEFAULT] != SEVERITY_ERROR);
}

static Severity choose_severity(const Run *run, const Config *config,
                                const SeverityChoices *in_file, Code code) {
    const SeverityChoices *by_flag = &run->options.overrides.severities;
    if (config->is_locked[code])
        return SEVERITY_ERROR;
    if (by_flag->is_set[code])
        return by_flag->severity[code];
    Severity severity =
        in_file->is_set[code] ? in_file->severity[code] : codes[code].severity[config->profile];
    return severity == SEVERITY_WARNING && config->warnings_are_errors ? SEVERITY_ERROR : severity;
}

void read_config(Run *run, const Tree *tree, Config *config) {
    const ConfigOverrides *overrides = &run->options.overrides;
    SeverityChoices in_file = {0};
    config->limits = default_limits;
    read_config_file(run, tree, config, &in_file);

    profile_from_name(slice_of(overrides->profile), &config->profile);
    config->profile = MAX(config->profile, overrides->minimum_profile);
    config->warnings_are_errors |= overrides->warnings_are_errors;
    for (Code code = 0; code < CODE_COUNT; code++) {
        config->is_locked[code] = is_locked(overrides, code);
        config->severity[code] = choose_severity(run, config, &in_file, code);
    }
}
