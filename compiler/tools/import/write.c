/* Writes the skills, after making sure that none would replace what is there. */
#include "compiler/tools/import/import.h"
#include "runtime/host/target.h"

#define MAX_CONFLICTS_SHOWN 20

typedef struct {
    Slice path, bytes;
} Output;

static Output *render_all(const Import *import) {
    Output *outputs = NEW_ARRAY(import->arena, Output, 2 * (size_t)import->tools.count);
    Output *next = outputs;
    FOR_EACH (const Tool, tool, import->tools) {
        const char *definition = arena_format(import->arena, "%s/" DEFINITION_NAME, tool->skill);
        const char *skill = arena_format(import->arena, "%s/SKILL.md", tool->skill);
        *next++ = (Output){slice_of(definition), render_definition(import, tool)};
        *next++ = (Output){slice_of(skill), render_skill(import, tool)};
    }
    return outputs;
}

static ExitStatus find_conflicts(const Import *import, Target *target, const Output *outputs,
                                 bool force) {
    uint32_t conflicts = 0, differing = 0;
    for (size_t i = 0; i < 2 * (size_t)import->tools.count; i++) {
        Standing standing = target_inspect(target, outputs[i].path, outputs[i].bytes, 0644);
        if (standing == STANDING_FAILURE)
            return command_error(import->arguments, EXIT_IO, "%s", buffer_string(&target->failure));
        bool differs = standing == STANDING_DIFFERENT && !force;
        differing += differs;
        if ((differs || standing == STANDING_OBSTACLE) && ++conflicts <= MAX_CONFLICTS_SHOWN)
            command_error(import->arguments, EXIT_BAD_INPUT, "%s", buffer_string(&target->failure));
    }
    if (!conflicts)
        return EXIT_OK;
    return command_error(
        import->arguments, EXIT_BAD_INPUT, "%u conflict%s, so nothing is written%s", conflicts,
        conflicts == 1 ? "" : "s", differing ? "; --force replaces files that differ" : "");
}

ExitStatus write_skills(const Import *import, const char *folder, bool force) {
    const Output *outputs = render_all(import);
    Target target = {.path = folder};
    ExitStatus status = find_conflicts(import, &target, outputs, force);
    for (size_t i = 0; i < 2 * (size_t)import->tools.count && status == EXIT_OK; i++)
        if (target_write(&target, outputs[i].path, outputs[i].bytes, 0644, force) > STANDING_SAME)
            status =
                command_error(import->arguments, EXIT_IO, "%s", buffer_string(&target.failure));
    target_close(&target);
    return status;
}
