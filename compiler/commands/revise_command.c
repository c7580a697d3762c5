/* skillc revise */
#include "compiler/commands/common.h"
#include "compiler/driver/driver.h"
#include "compiler/passes/source/repository.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/tools/edit/subject.h"
#include "compiler/tools/revise/revise.h"
#include "runtime/host/escape.h"
#include "runtime/host/json.h"

#include "compiler/commands/outputs.h"
#include "compiler/report/report.h"
#include <errno.h>
#include <stdio.h>

#define MAX_ROUNDS 100
#define MAX_SECONDS 86400
#define MAX_SKILL_TOKENS 1000000

static const Option revise_options[] = {
    {"--run", NULL, "CMD", "tries the task with the skill in $SKILLC_SKILL; exits 0 if it passes"},
    {"--model", NULL, "CMD", "reads a prompt on standard input, and prints the model's reply"},
    {"--task", NULL, "TEXT", "what the run tries to do, for the prompt"},
    {"--rounds", NULL, "N", "ask the model at most N times (default: 3)"},
    {"--timeout", NULL, "SECONDS", "for each command (default: 600)"},
    {"--budget", NULL, "TOKENS", "how much of the skill a prompt may show (default: 4000)"},
    {"--principles", NULL, "ART", "take repair principles from this artifact"},
    {"--record", NULL, "FILE", "write the record of the rounds as JSON"},
    {"--json", NULL, NULL, "print that record instead of the patch"},
    {"--apply", NULL, NULL, "write the result into the skill"},
    {"--root", NULL, "DIR", "the root of the library that the skill is part of"},
    {"--no-git", NULL, NULL, "read the folder as it is, ignored files too"},
    {"--profile", NULL, "default|spec|graph", "what candidates are checked against"},
    {0},
};

static bool take_settings(const Arguments *arguments, RevisionSettings *settings) {
    uint64_t rounds = 3, seconds = 600, tokens = 4000;
    if (!option_number(arguments, "--rounds", 1, MAX_ROUNDS, &rounds) ||
        !option_number(arguments, "--timeout", 1, MAX_SECONDS, &seconds) ||
        !option_number(arguments, "--budget", 1, MAX_SKILL_TOKENS, &tokens))
        return false;
    *settings = (RevisionSettings){.run = option_value(arguments, "--run"),
                                   .model = option_value(arguments, "--model"),
                                   .task = option_value(arguments, "--task"),
                                   .principles = option_value(arguments, "--principles"),
                                   .rounds = (unsigned)rounds,
                                   .seconds = (unsigned)seconds,
                                   .skill_tokens = tokens};
    if (slice_trim(slice_of(settings->run)).size && slice_trim(slice_of(settings->model)).size)
        return true;
    usage_error(arguments, "revise needs --run CMD and --model CMD");
    return false;
}

/* Rounds cost time and money, so whatever would spoil them is found first. */
static bool is_ready(Compilation *c, const char *record) {
    if (c->diagnostics->errors) {
        print_diagnostics(c);
        run_fail(c->run, EXIT_BAD_INPUT, "mend the skill's errors before it is revised");
    } else if (record) {
        Replacement probe;
        int error = replacement_begin(c->arena, &probe, record, 0600);
        replacement_finish(&probe, ECANCELED);
        if (error)
            run_fail(c->run, EXIT_IO, "cannot write %s: %s", record, strerror(error));
    }
    return !c->run->failure;
}

/* `git apply` reads a patch's paths from the top of the repository. */
static const char *patch_prefix(Arena *arena, const char *folder) {
    const char *top = find_work_tree(arena, folder);
    return top ? path_relative(arena, slice_of(top), slice_of(folder)) : "";
}

static void print_result(const Arguments *arguments, Compilation *c, const Revision *revision,
                         const char *prefix) {
    Buffer record = arena_buffer(c->arena);
    json_t *value = revision_record(c->arena, revision, prefix);
    if (!value)
        arena_exhausted(c->arena);
    json_add_new(&record, value);
    buffer_add_byte(&record, '\n');
    const char *path = option_value(arguments, "--record");
    int error = path ? replace_file(c->arena, path, buffer_slice(&record), 0666) : 0;
    if (error)
        run_fail(c->run, EXIT_IO, "cannot write %s: %s", path, strerror(error));
    print_text(option_given(arguments, "--json")
                   ? buffer_slice(&record)
                   : revision_patch(c->arena, &revision->kept->candidate, prefix));
    (void)fflush(stdout);
}

static void conclude_revision(Compilation *c, const Round *kept, const char *folder) {
    SnapshotFault fault = folder ? snapshot_update(&kept->candidate, folder) : (SnapshotFault){0};
    if (fault.error)
        run_fail(c->run, EXIT_IO, "%s", snapshot_fault_message(c->arena, fault));
    else if (kept->number)
        say(c->arena, "kept round %u%s", kept->number, folder ? ", and applied it" : "");
    else
        say(c->arena, "kept the original");
    if (kept->outcome != OUTCOME_PASSED)
        run_fail(c->run, EXIT_BAD_INPUT, "no candidate passed");
}

static void revise(const Arguments *arguments, Compilation *c, const RevisionSettings *settings) {
    const Skill *skill = subject_find(c);
    if (!skill || !is_ready(c, option_value(arguments, "--record")))
        return;
    Revision revision = revise_skill(c, skill, settings);
    if (!revision.kept)
        return;
    const char *folder = subject_folder(c, skill);
    print_result(arguments, c, &revision, patch_prefix(c->arena, folder));
    if (!interrupts_pending(settings->interrupts))
        conclude_revision(c, revision.kept, option_given(arguments, "--apply") ? folder : NULL);
}

static ExitStatus run(const Arguments *arguments) {
    RevisionSettings settings;
    if (!take_settings(arguments, &settings))
        return EXIT_USAGE;
    Interrupts interrupts;
    interrupts_hold(&interrupts);
    settings.interrupts = &interrupts;
    Options options = {.directory = arguments->operands[0],
                       .root = option_value(arguments, "--root"),
                       .no_git = option_given(arguments, "--no-git"),
                       .overrides = {.profile = option_value(arguments, "--profile")}};
    if (!may_write(arguments, "--record", OUTPUT_RECORD))
        return EXIT_USAGE;
    Compilation *c = compilation_new(command_arena(arguments), &options);
    analyse(c);
    revise(arguments, c, &settings);
    ExitStatus status = subject_conclude(arguments, c);
    interrupts_release(&interrupts);
    return status;
}

const Command revise_command = {
    .name = "revise",
    .operands = "SKILL --run CMD --model CMD",
    .summary = "improve a skill from the trace of a task that fails with it",
    .details = "Each round gives the model the trace, the atoms that it bears on and repair "
               "principles, applies its edits to a scratch copy, checks that, and runs the task "
               "again. The first candidate that passes is kept; else the one with the best line "
               "`score: NUMBER` in its output, if that beats the original. Prints the patch, and "
               "exits 1 if none passed.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {revise_options},
    .run = run,
};
