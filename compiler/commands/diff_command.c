/* skillc diff */
#include "compiler/commands/common.h"
#include "compiler/tools/diff/diff.h"
#include "runtime/host/escape.h"

static const Option options[] = {
    {"--format", NULL, "text|markdown|json", "how to print the changes (default: text)"},
    {"--json", NULL, NULL, "the same as --format json"},
    {"--fail-on", NULL, "breaking|any",
     "exit with 1 if an id that a host may hold is gone, or on any change"},
    {0},
};

static void print(const Arguments *arguments, const Diff *diff) {
    Buffer out = arena_buffer(command_arena(arguments));
    if (option_given(arguments, "--json") || option_is(arguments, "--format", "json")) {
        if (!json_print(diff_json(diff)))
            arena_exhausted(command_arena(arguments));
        return;
    }
    (option_is(arguments, "--format", "markdown") ? add_diff_markdown : add_diff_text)(&out, diff);
    print_text(buffer_slice(&out));
}

static ExitStatus compare(const Arguments *arguments, Reader *old, Reader *new) {
    Arena *arena = command_arena(arguments);
    Diff diff = {.old = list_contents(arena, old), .new = list_contents(arena, new)};
    if (!reader_ok(old) || !reader_ok(new))
        return MAX(old->status, new->status);
    compare_contents(arena, &diff);
    print(arguments, &diff);
    if (option_is(arguments, "--fail-on", "breaking") && diff.breaking)
        return command_error(arguments, EXIT_BAD_INPUT, "%u breaking change%s", diff.breaking,
                             plural(diff.breaking));
    if (option_is(arguments, "--fail-on", "any") && diff.changes.count)
        return command_error(arguments, EXIT_BAD_INPUT, "%u change%s", diff.changes.count,
                             plural(diff.changes.count));
    return EXIT_OK;
}

static ExitStatus run(const Arguments *arguments) {
    Reader old, new;
    reader_open(&old, arguments, arguments->operands[0], SKILLRT_OPEN_VERIFY);
    reader_open(&new, arguments, arguments->operands[1], SKILLRT_OPEN_VERIFY);
    ExitStatus status = MAX(old.status, new.status);
    if (status == EXIT_OK)
        status = compare(arguments, &old, &new);
    reader_close(&old);
    reader_close(&new);
    return status;
}

const Command diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "show what changed from one artifact to another",
    .details =
        "Lists the skills, files, atoms and edges that were added, removed, moved or changed, "
        "with the change in tokens.",
    .min_operands = 2,
    .max_operands = 2,
    .options = {options},
    .run = run,
};
