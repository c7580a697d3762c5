/* skillc package */
#include "compiler/commands/common.h"
#include "compiler/commands/outputs.h"
#include "compiler/driver/driver.h"
#include "compiler/tools/import/batch.h"
#include "compiler/tools/package/package.h"

#include "compiler/report/report.h"
#include <stdio.h>
#include <unistd.h>

static const Option package_options[] = {
    {"--output", "-o", "DIR", "the folder to write NAME.skill files into"},
    {"--bring-in", NULL, NULL, "copy in the files that a skill links to outside its folder"},
    {"--skip-invalid", NULL, NULL, "report each skill that has errors, and leave it out"},
    {"--verbose", "-v", NULL, "print the summary even when not on a terminal"},
    {0},
};

static void print_outcome(const Arguments *arguments, const Packaging *p) {
    FOR_EACH (const char *, message, p->dead_links)
        print_warning(arguments, "%s", *message);
    uint32_t unlicensed = p->unlicensed.count;
    if (unlicensed)
        print_warning(arguments,
                      "%u package%s no licence file, such as %s; put a LICENSE in or above it",
                      unlicensed, unlicensed == 1 ? " has" : "s have", p->unlicensed.items[0]);
    if (!isatty(STDERR_FILENO) && !option_given(arguments, "--verbose") && !p->left_out)
        return;
    fprintf(stderr, "%u package%s", p->written, plural(p->written));
    if (p->brought_in)
        fprintf(stderr, "; %u file%s brought in", p->brought_in, plural(p->brought_in));
    if (p->left_out)
        fprintf(stderr, "; %u skill%s left out", p->left_out, plural(p->left_out));
    fprintf(stderr, "\n");
}

static ExitStatus run(const Arguments *arguments) {
    Options options;
    if (!take_options(arguments, &options))
        return EXIT_USAGE;
    options.skip_invalid = option_given(arguments, "--skip-invalid");
    options.overrides.minimum_profile = PROFILE_SPEC;
    const char *folder = option_value(arguments, "--output");
    if (!folder || !*folder)
        return usage_error(arguments, "package needs -o DIR");

    if (!may_write(arguments, "--output", OUTPUT_FOLDER))
        return EXIT_USAGE;
    Packaging packaging = {folder, .brings_in = option_given(arguments, "--bring-in")};
    Compilation *c = compilation_new(command_arena(arguments), &options);
    analyse(c);
    if (c->run->status == EXIT_OK)
        refuse_outward_links(c, packaging.brings_in);
    print_diagnostics(c);
    c->run->status = compilation_outcome(c);
    if (c->run->status != EXIT_OK && c->diagnostics->errors)
        run_fail(c->run, c->run->status, "%u error%s; nothing is packaged", c->diagnostics->errors,
                 plural(c->diagnostics->errors));
    if (c->run->status == EXIT_OK)
        write_packages(c, &packaging);
    if (packaging.written)
        print_outcome(arguments, &packaging);
    return conclude(arguments, c);
}

const Command package_command = {
    .name = "package",
    .operands = "DIR -o DIR",
    .summary = "write a reproducible .skill zip for each skill",
    .details = "The tree is checked first, at the profile spec or its own stricter one. A skill is "
               "refused if it has an error, or a link that would be dead outside the library.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {package_options, source_options, diagnosis_options},
    .run = run,
};
