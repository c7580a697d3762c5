/* skillc check */
#include "compiler/commands/common.h"
#include "compiler/commands/outputs.h"
#include "compiler/commands/watch.h"
#include "compiler/driver/driver.h"
#include "compiler/passes/judge/baseline.h"
#include "compiler/report/report.h"
#include "compiler/support/disk.h"

static const Option check_options[] = {
    {"--format", NULL, "text|json|sarif|github", "how to write the findings (default: text)"},
    {"--write-baseline", NULL, "FILE", "record the present findings instead of reporting them"},
    {0},
};

static void save_baseline(Compilation *c, const char *path) {
    if (*c->library->tree.scope) {
        run_fail(c->run, EXIT_USAGE, "a baseline is for a whole library, and %s is a part of one",
                 c->run->options.directory);
        return;
    }
    int error = replace_file(c->arena, path, baseline_text(c->run, c->diagnostics), 0666);
    if (error)
        run_fail(c->run, EXIT_IO, "cannot write %s: %s", path, strerror(error));
    else
        (void)fprintf(stderr, "the baseline holds %u finding%s\n", c->diagnostics->list.count,
                      plural(c->diagnostics->list.count));
}

static ExitStatus write_baseline(const Arguments *arguments, Options *options) {
    if (arguments->operand_count > 1)
        return usage_error(arguments, "--write-baseline takes one library");
    if (!may_write(arguments, "--write-baseline", OUTPUT_BASELINE))
        return EXIT_USAGE;
    options->overrides.baseline = "";
    Compilation *c = compilation_new(command_arena(arguments), options);
    analyse(c);
    if (c->run->status == EXIT_OK)
        save_baseline(c, option_value(arguments, "--write-baseline"));
    else
        print_diagnostics(c);
    c->diagnostics->list.count = 0; /* they are known now, and fail nothing */
    return conclude(arguments, c);
}

static ScopeRequests take_requests(const Arguments *arguments) {
    ScopeRequests requests = {0};
    for (int i = 0; i < MAX(arguments->operand_count, 1); i++)
        PUSH(command_arena(arguments), requests,
             (ScopeRequest){.operand = arguments->operand_count ? arguments->operands[i] : "."});
    return requests;
}

static ExitStatus check(const Arguments *arguments, Watch *watch) {
    Options options;
    if (!take_options(arguments, &options))
        return EXIT_USAGE;
    options.overrides.only_reports = true;
    if (option_given(arguments, "--write-baseline"))
        return write_baseline(arguments, &options);
    Report report = report_begin(command_arena(arguments), option_value(arguments, "--format"),
                                 wants_colour(stdout, options.overrides.colour));
    ExitStatus status = EXIT_OK;
    options.more_scopes = take_requests(arguments);
    FOR_EACH (ScopeRequest, request, options.more_scopes) {
        if (request->is_met)
            continue;
        request->is_met = true;
        options.directory = request->operand;
        Compilation *c = compilation_new(command_arena(arguments), &options);
        analyse(c);
        watch_inputs(watch, c);
        report_add(&report, c);
        ExitStatus outcome = conclude(arguments, c);
        status = MAX(status, outcome);
    }
    report_write(&report, stdout);
    return status;
}

static ExitStatus run(const Arguments *arguments) {
    return run_watched(arguments, check);
}

const Command check_command = {
    .name = "check",
    .operands = "[DIR...]",
    .summary = "report every fault in a library, a skill's folder or a SKILL.md",
    .details = "A part of a library is resolved against all of it, and only that part is reported "
               "on. The exit status is 1 if there is an error, and 0 if there are only warnings.",
    .min_operands = 0,
    .max_operands = INT32_MAX,
    .options = {check_options, watch_options, source_options, diagnosis_options},
    .run = run,
};
