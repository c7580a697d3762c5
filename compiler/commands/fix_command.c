/* skillc fix */
#include "compiler/commands/common.h"
#include "compiler/driver/driver.h"
#include "compiler/report/root_paths.h"
#include "compiler/tools/fix/repair.h"
#include "runtime/host/escape.h"

#include "compiler/report/report.h"
#include <stdio.h>

/* One repair can uncover another, as when a mended link makes a script reachable. */
#define MAX_ROUNDS 8

static const Option fix_options[] = {
    {"--diff", NULL, NULL, "print the repairs as a patch, and change nothing"},
    {"--encoding", NULL, "NAME", "convert files that are not UTF-8 from this one, such as CP1252"},
    {0},
};

typedef struct {
    uint32_t repaired, left;
} Tally;

/* `git apply` takes paths from the top of the repository, wherever it is run. */
static void print_patch(Compilation *c, Repair repair, const RootPaths *paths) {
    if (paths->top) {
        repair.before.path = path_from_top(paths, repair.before.path);
        repair.after.path = path_from_top(paths, repair.after.path);
    }
    Buffer patch = arena_buffer(c->arena);
    unified_diff_add(&patch, c->arena, repair.before, repair.after);
    print_text(buffer_slice(&patch));
}

static bool make_repair(Compilation *c, const Repair *repair, const RootPaths *paths) {
    const char *path = path_from_here(paths, repair->before.path);
    const char *obstacle = apply_repair(c, repair);
    if (obstacle) {
        run_fail(c->run, EXIT_IO, "cannot repair %s: %s", path, obstacle);
        return false;
    }
    Buffer lines = arena_buffer(c->arena);
    FOR_EACH (const Diagnostic *, finding, repair->findings) {
        escape_terminal(&lines, slice_of(path));
        /* A script is repaired for a finding in the text that runs it. */
        if ((*finding)->line && strcmp((*finding)->path, repair->before.path) == 0)
            buffer_format(&lines, ":%u", (*finding)->line);
        buffer_format(&lines, ": repaired %s\n", codes[(*finding)->code].name);
    }
    print_text(buffer_slice(&lines));
    return true;
}

/* Returns how many findings it has dealt with. */
static uint32_t repair_all(Compilation *c, bool only_prints) {
    Repairs repairs = plan_repairs(c);
    RootPaths paths = root_paths(c);
    uint32_t repaired = 0;
    FOR_EACH (const Repair, repair, repairs) {
        if (only_prints)
            print_patch(c, *repair, &paths);
        if (only_prints || make_repair(c, repair, &paths))
            repaired += repair->findings.count;
    }
    return repaired;
}

static ExitStatus fix_folder(const Arguments *arguments, const Options *options, Tally *tally) {
    bool only_prints = option_given(arguments, "--diff");
    for (unsigned round = 1;; round++) {
        Compilation *c = compilation_new(command_arena(arguments), options);
        analyse(c);
        if (c->run->status != EXIT_OK)
            print_diagnostics(c);
        else if (option_given(arguments, "--encoding"))
            offer_conversions(c, option_value(arguments, "--encoding"));
        uint32_t repaired = c->run->status == EXIT_OK ? repair_all(c, only_prints) : 0;
        uint32_t left = c->diagnostics->list.count - repaired;
        c->diagnostics->list.count = 0; /* judging them is the work of `check` */
        ExitStatus status = conclude(arguments, c);
        tally->repaired += repaired;
        if (status != EXIT_OK || only_prints || !repaired || round == MAX_ROUNDS) {
            tally->left += left;
            return status;
        }
    }
}

static ExitStatus run(const Arguments *arguments) {
    Options options;
    if (!take_options(arguments, &options))
        return EXIT_USAGE;
    bool only_prints = option_given(arguments, "--diff");
    if (options.revision && !only_prints)
        return usage_error(arguments, "a revision cannot be changed; add --diff to get a patch");
    const char *encoding = option_value(arguments, "--encoding");
    if (encoding && !encoding_is_known(encoding))
        return usage_error(arguments, "unknown encoding '%s'; `iconv -l` lists them", encoding);
    if (!options.overrides.baseline) /* an old fault is as worth mending as a new one */
        options.overrides.baseline = "";
    Tally tally = {0};
    ExitStatus status = EXIT_OK;
    for (int i = 0; i < MAX(arguments->operand_count, 1); i++) {
        options.directory = arguments->operand_count ? arguments->operands[i] : ".";
        ExitStatus outcome = fix_folder(arguments, &options, &tally);
        status = MAX(status, outcome);
    }
    (void)fflush(stdout);
    if (status == EXIT_OK)
        (void)fprintf(stderr, "%s %u finding%s; %u left%s\n",
                      only_prints ? "would repair" : "repaired", tally.repaired,
                      plural(tally.repaired), tally.left,
                      tally.left ? ", which `skillc check` shows" : "");
    return status;
}

const Command fix_command = {
    .name = "fix",
    .operands = "[DIR...]",
    .summary = "make the repairs that are safe to make without asking",
    .details = "It mends each finding that has one right answer, such as quoting, letter case, a "
               "path or an execute bit, and changes no other byte. Only what `skillc check` "
               "reports with the same options is repaired.",
    .min_operands = 0,
    .max_operands = INT32_MAX,
    .options = {fix_options, source_options, diagnosis_options},
    .run = run,
};
