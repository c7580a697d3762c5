#include "compiler/commands/common.h"

#include "compiler/driver/driver.h"

#include "compiler/commands/outputs.h"
#include "compiler/support/say.h"
#include <stdlib.h>
#include <unistd.h>

#define MAX_THREADS 1024

const Option source_options[] = {
    {"--rev", NULL, "REV[:SUBDIR]", "read this git revision instead of the working tree"},
    {"--root", NULL, "DIR",
     "the library's root (default: the nearest folder above with a skillc.yaml, else DIR)"},
    {"--no-git", NULL, NULL, "read the folder as it is, ignored files too"},
    {"--offline", NULL, NULL, "never fetch: every locked source must be in the store"},
    {"--cache", NULL, "DIR", "keep what has been compiled here, and compile only what has changed"},
    {"--no-cache", NULL, NULL, "ignore the cache that skillc.yaml names"},
    {"--jobs", "-j", "N", "use N threads (default: one for each core)"},
    {"--time-passes", NULL, NULL, "print how long each pass takes"},
    {0},
};

const Option diagnosis_options[] = {
    {"--profile", NULL, "default|spec|graph", "which faults are errors"},
    {"--warnings-as-errors", "-Werror", NULL, "treat every warning as an error"},
    {"--severity", NULL, "CODE=LEVEL", "make a code off, a warning or an error; may be repeated"},
    {"--baseline", NULL, "FILE", "pass over the findings that this file holds"},
    {"--no-baseline", NULL, NULL, "ignore the baseline that skillc.yaml names"},
    {"--source-warnings", NULL, NULL, "show the warnings inside sources, not just their number"},
    {"--color", NULL, "auto|always|never", "colour the findings (default: on a terminal)"},
    {0},
};

static bool can_redraw_a_line(void) {
    return isatty(STDERR_FILENO) && !slice_is(slice_of(getenv("TERM")), "dumb");
}

static bool take_severity(const Arguments *arguments, Slice level, SeverityChoices *choices) {
    Slice name = slice_take(&level, '='), guess = code_guess(name);
    Code code;
    Severity severity;
    if (!code_from_name(name, &code)) {
        usage_error(arguments, "no check has the code '%.*s'; %s%.*s%s", SLICE_ARGS(name),
                    guess.size ? "did you mean '" : "`skillc explain` lists the codes",
                    SLICE_ARGS(guess), guess.size ? "'?" : "");
    } else if (!severity_from_name(level, &severity)) {
        usage_error(arguments, "--severity takes CODE=off, CODE=warning or CODE=error");
    } else if (code_is_fatal(code) && severity != SEVERITY_ERROR) {
        usage_error(arguments, "%s is always an error: such a skill cannot be read",
                    codes[code].name);
    } else {
        choices->is_set[code] = true;
        choices->severity[code] = severity;
        return true;
    }
    return false;
}

static bool take_overrides(const Arguments *arguments, ConfigOverrides *overrides) {
    overrides->profile = option_value(arguments, "--profile");
    overrides->warnings_are_errors = option_given(arguments, "--warnings-as-errors");
    overrides->colour = option_value(arguments, "--color");
    overrides->baseline =
        option_given(arguments, "--no-baseline") ? "" : option_value(arguments, "--baseline");
    const char **room =
        NEW_ARRAY(command_arena(arguments), const char *, (size_t)arguments->given_count + 1);
    for (const char **each = option_values(arguments, "--severity", room); each && *each; each++)
        for (Slice rest = slice_of(*each); rest.size;)
            if (!take_severity(arguments, slice_take(&rest, ','), &overrides->severities))
                return false;
    return true;
}

bool take_options(const Arguments *arguments, Options *options) {
    uint64_t threads = 0;
    if (!option_number(arguments, "--jobs", 1, MAX_THREADS, &threads))
        return false;
    *options = (Options){
        .directory = arguments->operand_count ? arguments->operands[0] : ".",
        .root = option_value(arguments, "--root"),
        .revision = option_value(arguments, "--rev"),
        .no_git = option_given(arguments, "--no-git"),
        .cache = option_given(arguments, "--no-cache") ? "" : option_value(arguments, "--cache"),
        .offline = option_given(arguments, "--offline"),
        .shows_source_warnings = option_given(arguments, "--source-warnings"),
        .threads = (unsigned)threads,
        .show_progress = can_redraw_a_line(),
        .time_passes = option_given(arguments, "--time-passes"),
    };
    return may_write(arguments, "--cache", OUTPUT_FOLDER) &&
           take_overrides(arguments, &options->overrides);
}

ExitStatus conclude(const Arguments *arguments, Compilation *c) {
    ExitStatus status = compilation_outcome(c);
    FOR_EACH (const char *, note, c->run->notes)
        say(c->arena, "skillc: note: %s", *note);
    if (c->run->failure)
        command_error(arguments, status, "%s", c->run->failure);
    compilation_free(c);
    return status;
}
