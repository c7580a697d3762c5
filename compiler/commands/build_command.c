/* skillc build */
#include "compiler/commands/common.h"
#include "compiler/driver/driver.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/support/progress.h"
#include "runtime/host/escape.h"

#include "compiler/commands/outputs.h"
#include "compiler/commands/watch.h"
#include "compiler/report/report.h"
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static const Option build_options[] = {
    {"--output", "-o", "FILE", "the artifact to write"},
    {"--depfile", "-MF", "FILE", "also write what the artifact depends on, for make or ninja"},
    {"--keep-mtime", NULL, NULL,
     "leave the output alone if it would not change, for ninja's restat"},
    {"--release", NULL, NULL,
     "read a commit (HEAD, unless --rev names one), and fail if it holds an LFS pointer or a "
     "submodule that has not been fetched"},
    {"--skip-invalid", NULL, NULL, "report each skill that has errors, and leave it out"},
    {"--encoder", NULL, "DIR",
     "compile in this sentence-transformers model, to match tasks by their meaning"},
    {"--embed-model", NULL, "DIR",
     "use this Model2Vec model instead of vectors learnt from the tree"},
    {"--verbose", "-v", NULL, "print the summary even when not on a terminal"},
    {0},
};

static uint32_t count_left_out(const Library *library) {
    uint32_t count = 0;
    FOR_EACH (Skill *, skill, library->skills)
        count += (*skill)->in_scope && (*skill)->is_faulty;
    return count;
}

static void print_summary(Compilation *c, uint32_t left_out, double seconds) {
    Buffer line = arena_buffer(c->arena);
    escape_terminal(&line, slice_of(c->run->options.output));
    buffer_format(&line, ": %u skill%s, %" PRIu64 " atom%s, %u edge%s, %.1f MB in %.2f s",
                  c->library->skills.count, plural(c->library->skills.count),
                  c->library->atom_count, plural(c->library->atom_count), c->artifact->edges.count,
                  plural(c->artifact->edges.count), (double)c->artifact->size / 1e6, seconds);
    if (c->diagnostics->warnings)
        buffer_format(&line, "; %u warning%s", c->diagnostics->warnings,
                      plural(c->diagnostics->warnings));
    if (left_out)
        buffer_format(&line, "; %u skill%s left out", left_out, plural(left_out));
    fprintf(stderr, "%s\n", buffer_string(&line));
}

/* Hosts hold ids, and a skillc.yaml that is added above the folder changes every one of them. */
static void explain_ids(Compilation *c) {
    const char *scope = c->library->tree.scope;
    if (c->run->status == EXIT_OK && *scope && !c->run->options.root)
        run_note(c->run,
                 "ids begin with '%s', since the " CONFIG_NAME
                 " above it marks the library's root; name a root with --root to settle that",
                 scope);
}

static bool is_same_file(Arena *arena, const char *first, const char *second) {
    first = real_path(arena, first);
    return first && slice_is(slice_of(real_path(arena, second)), first);
}

static bool take_outputs(const Arguments *arguments, Options *options) {
    options->output = option_value(arguments, "--output");
    options->depfile = option_value(arguments, "--depfile");
    options->keep_mtime = option_given(arguments, "--keep-mtime");
    if (!options->output || !*options->output)
        usage_error(arguments, "build needs -o FILE");
    else if (options->depfile && !*options->depfile)
        usage_error(arguments, "-MF needs the name of a file");
    else if (options->depfile &&
             is_same_file(command_arena(arguments), options->output, options->depfile))
        usage_error(arguments, "-o and -MF name the same file");
    else
        return may_write(arguments, "--output", OUTPUT_ARTIFACT) &&
               may_write(arguments, "--depfile", OUTPUT_DEPFILE);
    return false;
}

static ExitStatus build(const Arguments *arguments, Watch *watch) {
    double started = monotonic_seconds();
    Options options;
    if (!take_options(arguments, &options) || !take_outputs(arguments, &options))
        return EXIT_USAGE;
    options.encoder = option_value(arguments, "--encoder");
    options.embed_model = option_value(arguments, "--embed-model");
    options.skip_invalid = option_given(arguments, "--skip-invalid");
    options.overrides.release = option_given(arguments, "--release");
    if (options.overrides.release && !options.revision)
        options.revision = "HEAD";

    Compilation *c = compilation_new(command_arena(arguments), &options);
    analyse(c);
    explain_ids(c);
    uint32_t left_out = count_left_out(c->library);
    select_contents(c);
    print_diagnostics(c);
    assemble(c);
    watch_inputs(watch, c);
    if (c->run->status != EXIT_OK && c->diagnostics->errors)
        run_fail(c->run, c->run->status, "%u error%s; %s is not written", c->diagnostics->errors,
                 plural(c->diagnostics->errors), options.output);
    if (c->run->status == EXIT_OK &&
        (isatty(STDERR_FILENO) || option_given(arguments, "--verbose") || left_out || watch))
        print_summary(c, left_out, monotonic_seconds() - started);
    return conclude(arguments, c);
}

static ExitStatus run(const Arguments *arguments) {
    return run_watched(arguments, build);
}

const Command build_command = {
    .name = "build",
    .operands = "DIR -o FILE",
    .summary = "compile a tree of skills into one artifact",
    .details = "The same files and options always give the same bytes. The output is replaced only "
               "once the new artifact is whole. If DIR is a part of a library, the artifact holds "
               "that part and the skills that it requires.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {build_options, watch_options, source_options, diagnosis_options},
    .run = run,
};
