/* skillc split */
#include "compiler/commands/common.h"
#include "compiler/driver/driver.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/tools/edit/subject.h"
#include "compiler/tools/split/split.h"
#include "formats/text/tokens.h"
#include "runtime/host/json.h"

#include "compiler/commands/outputs.h"
#include "compiler/report/report.h"
#include <errno.h>
#include <stdio.h>

static const Option split_options[] = {
    {"--output", "-o", "DIR", "the new skill's folder, which must be empty or absent"},
    {"--in-place", NULL, NULL, "rewrite the skill where it is"},
    {"--json", NULL, NULL, "print the result as JSON"},
    {"--root", NULL, "DIR", "the root of the library that the skill is part of"},
    {"--no-git", NULL, NULL, "read the folder as it is, ignored files too"},
    {0},
};

/* Other faults are the author's to mend, before or after. */
static bool can_be_read(Compilation *c, const Skill *skill) {
    const File *file = skill_entry_file(skill);
    bool is_whole = skill->frontmatter != NULL;
    FOR_EACH (Diagnostic *, each, c->diagnostics->list)
        is_whole &= (*each)->code != CODE_OVER_LIMIT || strcmp((*each)->path, file->path) != 0;
    if (!is_whole) {
        print_diagnostics(c);
        run_fail(c->run, EXIT_BAD_INPUT, "%s cannot be split until it can be read", file->path);
    }
    return is_whole;
}

/* Absolute, though the folders that lead to it need not exist yet. */
static const char *absolute_output(Compilation *c, const char *output) {
    int error = folder_vacancy(output);
    if (error) {
        run_fail(c->run, error == ENOTEMPTY ? EXIT_BAD_INPUT : EXIT_IO, "cannot write %s: %s",
                 output, error == ENOTEMPTY ? "it is not empty" : strerror(error));
        return NULL;
    }
    Slice base = slice_of(*output == '/' ? "/" : real_path(c->arena, "."));
    const char *path = path_resolve(c->arena, base, slice_of(output));
    return arena_format(c->arena, "/%s", path ? path : "");
}

static void print_json(Compilation *c, const SplitResult *result, uint64_t before, uint64_t after) {
    json_t *files = json_array(), *warnings = json_array();
    FOR_EACH (const SnapshotFile, file, result->snapshot.files)
        if (snapshot_file_is_changed(file))
            json_array_append_new(files, json_from_string(file->path));
    FOR_EACH (const char *, warning, result->warnings)
        json_array_append_new(warnings, json_from_string(*warning));
    if (!json_print(json_pack("{sI sI so so}", "tokens_before", (json_int_t)before, "tokens_after",
                              (json_int_t)after, "files", files, "warnings", warnings)))
        arena_exhausted(c->arena);
}

static void print_result(const Arguments *arguments, Compilation *c, const Skill *skill,
                         const SplitResult *result) {
    uint64_t before = token_estimate(skill_entry_file(skill)->text);
    uint64_t after = token_estimate(result->index);
    FOR_EACH (const char *, warning, result->warnings)
        say(c->arena, "skillc: warning: %s", *warning);
    if (option_given(arguments, "--json"))
        print_json(c, result, before, after);
    else
        printf("always loaded: %llu tokens before, %llu after; %u new reference%s\n",
               (unsigned long long)before, (unsigned long long)after, result->references,
               plural(result->references));
    if (!result->references)
        say(c->arena, "The skill is lean already, so no text was moved.");
    else if (after >= before)
        say(c->arena, "The index is no smaller than its source, so the skill may be better whole.");
}

static void split(const Arguments *arguments, Compilation *c, const char *output) {
    Skill *skill = subject_find(c);
    if (!skill || !can_be_read(c, skill))
        return;
    const char *destination = output ? absolute_output(c, output) : NULL;
    SplitResult result;
    if (c->run->failure || !split_skill(c, skill, destination, &result) ||
        (output && !snapshot_complete(&result.snapshot, c, subject_folder(c, skill))))
        return;
    Slice folder_name = path_name(slice_of(destination));
    if (destination && !slice_equal(folder_name, skill->name) &&
        !slice_equal(folder_name, path_name(slice_of(subject_folder(c, skill)))))
        PUSH(c->arena, result.warnings,
             arena_format(c->arena, "hosts expect the skill's folder to be named '%.*s'",
                          SLICE_ARGS(skill->name)));
    SnapshotFault fault = output ? snapshot_create(&result.snapshot, output)
                                 : snapshot_update(&result.snapshot, subject_folder(c, skill));
    if (fault.error)
        run_fail(c->run, EXIT_IO, "%s", snapshot_fault_message(c->arena, fault));
    else
        print_result(arguments, c, skill, &result);
}

static ExitStatus run(const Arguments *arguments) {
    const char *output = option_value(arguments, "--output");
    if (option_given(arguments, "--in-place") ? output != NULL : !output || !*output)
        return usage_error(arguments, "split needs either -o DIR or --in-place");
    if (!may_write(arguments, "--output", OUTPUT_FOLDER))
        return EXIT_USAGE;
    Options options = {.directory = arguments->operands[0],
                       .root = option_value(arguments, "--root"),
                       .no_git = option_given(arguments, "--no-git")};
    Compilation *c = compilation_new(command_arena(arguments), &options);
    analyse(c);
    split(arguments, c, output);
    return subject_conclude(arguments, c);
}

const Command split_command = {
    .name = "split",
    .operands = "SKILL -o DIR",
    .summary = "turn one long SKILL.md into a lean index and references",
    .details = "The index keeps the frontmatter, the opening and the rules that always bind, and "
               "gains a table of the references. No sentence is lost or changed, and links keep "
               "working. The source is left alone unless --in-place is given.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {split_options},
    .run = run,
};
