/* skillc diff */
#include "compiler/commands/diff_command.h"

#include "compiler/commands/common.h"
#include "compiler/tools/diff/diff.h"
#include "runtime/host/escape.h"

#include <stdio.h>

const Option diff_options[] = {
    {"--format", NULL, "text|markdown|json", "how to print the changes (default: text)"},
    {"--json", NULL, NULL, "the same as --format json"},
    {"--text", NULL, NULL, "also show the changed lines, as a patch"},
    {"--atoms", NULL, NULL, "also list every atom that changed"},
    {"--queries", NULL, "FILE", "also show which of these queries get another skill"},
    {"--fail-on", NULL, "breaking|capability|lost-id|any",
     "exit with 1 if there is such a change; may be repeated"},
    {0},
};

static bool fails_on(const Arguments *arguments, const char *gate) {
    for (int i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].option->name, "--fail-on") == 0 &&
            strcmp(arguments->given[i].value, gate) == 0)
            return true;
    return false;
}

static void print(const Arguments *arguments, const Diff *diff) {
    Arena *arena = command_arena(arguments);
    if (option_given(arguments, "--json") || option_is(arguments, "--format", "json")) {
        if (!json_print(diff_json(diff)))
            arena_exhausted(arena);
        return;
    }
    Buffer out = arena_buffer(arena);
    add_diff_text(
        arena, &out, diff,
        (DiffStyle){option_is(arguments, "--format", "markdown"),
                    option_given(arguments, "--atoms") || fails_on(arguments, "lost-id")});
    print_text(buffer_slice(&out));
}

static ExitStatus apply_gates(const Arguments *arguments, const Diff *diff) {
    const struct {
        const char *name, *one, *many;
        uint32_t count;
    } gates[] = {
        {"breaking", "breaking change", "breaking changes", diff->listed_breaking},
        {"capability", "new capability", "new capabilities", diff->gains},
        {"lost-id", "id is gone", "ids are gone", diff->lost_ids},
        {"any", "change", "changes", diff->changes.count},
    };
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < COUNT_OF(gates); i++)
        if (gates[i].count && fails_on(arguments, gates[i].name))
            status = command_error(arguments, EXIT_BAD_INPUT, "%u %s", gates[i].count,
                                   gates[i].count == 1 ? gates[i].one : gates[i].many);
    return status;
}

static ExitStatus compare(const Arguments *arguments, Reader *old, Reader *new) {
    Arena *arena = command_arena(arguments);
    Diff diff = compare_artifacts(arena, old, new);
    if (option_given(arguments, "--text"))
        add_patches(arena, &diff);
    const char *queries = option_value(arguments, "--queries");
    ExitStatus status = queries && reader_ok(old) && reader_ok(new)
                            ? compare_answers(arena, &diff, queries)
                            : EXIT_OK;
    status = MAX(status, MAX(old->status, new->status));
    if (status != EXIT_OK)
        return status;
    print(arguments, &diff);
    (void)fflush(stdout); /* in a log, the verdict should come last */
    return apply_gates(arguments, &diff);
}

ExitStatus show_diff(const Arguments *arguments, const char *old_path, const char *new_path) {
    Reader old, new;
    reader_open(&old, arguments, old_path, SKILLRT_OPEN_VERIFY);
    reader_open(&new, arguments, new_path, SKILLRT_OPEN_VERIFY);
    ExitStatus status = MAX(old.status, new.status);
    if (status == EXIT_OK)
        status = compare(arguments, &old, &new);
    reader_close(&old);
    reader_close(&new);
    return status;
}

static ExitStatus run(const Arguments *arguments) {
    return show_diff(arguments, arguments->operands[0], arguments->operands[1]);
}

const Command diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "show what changed from one artifact to another",
    .details =
        "Gives a line for each skill that differs, and then its changed frontmatter, its new "
        "capabilities, and its files and edges.\n"
        "A change is breaking if a skill, a file or an id that the author wrote is gone. A "
        "capability is a program, package, host, variable or tool. lost-id also counts the "
        "ids that come from headings.",
    .min_operands = 2,
    .max_operands = 2,
    .options = {diff_options},
    .run = run,
};
