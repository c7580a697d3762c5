/* skillc init */
#include "compiler/commands/common.h"
#include "compiler/support/path.h"
#include "compiler/tools/edit/scaffold.h"
#include "compiler/tools/edit/subject.h"
#include "runtime/host/escape.h"

#include <errno.h>

static const Option init_options[] = {
    {"--path", NULL, "DIR", "make the skill's folder in DIR (default: the current folder)"},
    {"--description", NULL, "TEXT", "what the skill does, and when to use it"},
    {0},
};

static ExitStatus create(const Arguments *arguments, const Snapshot *snapshot, const char *folder) {
    int error = folder_vacancy(folder);
    if (error == ENOTEMPTY)
        return command_error(arguments, EXIT_BAD_INPUT,
                             "%s is not empty, and init overwrites nothing", folder);
    SnapshotFault fault =
        error ? (SnapshotFault){error, folder} : snapshot_create(snapshot, folder);
    if (fault.error)
        return command_error(arguments, EXIT_IO, "%s",
                             snapshot_fault_message(snapshot->arena, fault));
    FOR_EACH (const SnapshotFile, file, snapshot->files)
        print_text(slice_of(arena_format(snapshot->arena, "%s/%s\n", folder, file->path)));
    return EXIT_OK;
}

static ExitStatus run(const Arguments *arguments) {
    Arena *arena = command_arena(arguments);
    Slice name = slice_of(arguments->operands[0]);
    Slice description = slice_trim(slice_of(option_value(arguments, "--description")));
    const char *fault = scaffold_name_fault(name);
    if (fault)
        return usage_error(arguments, "'%s' cannot be a skill's name: %s", name.data, fault);
    fault = scaffold_description_fault(description);
    if (fault)
        return usage_error(arguments, "%s", fault);

    const char *folder = path_join(arena, slice_of(option_value(arguments, "--path")), name);
    Snapshot snapshot = scaffold_skill(arena, name, description);
    ExitStatus status = create(arguments, &snapshot, folder);
    if (status == EXIT_OK && !description.size)
        say(arena, "Next, write the description in %s/SKILL.md.", folder);
    return status;
}

const Command init_command = {
    .name = "init",
    .operands = "NAME",
    .summary = "start a new skill: an index, references and a script",
    .details = "Makes the folder NAME, and never overwrites a file. The skill passes `skillc check "
               "--profile graph` once it has a description, and each [TODO: ...] is filled in.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {init_options},
    .run = run,
};
