/* skillc import */
#include "compiler/commands/common.h"
#include "compiler/commands/outputs.h"
#include "compiler/tools/import/import.h"

#include <stdio.h>

static const Option import_options[] = {
    {"--output", "-o", "DIR", "the folder to write the skills in; required"},
    {"--force", "-f", NULL, "replace files that differ"},
    {0},
};

static ExitStatus import_tools(Import *import, const char *folder) {
    ExitStatus status = read_tools(import);
    if (status != EXIT_OK)
        return status;
    name_skills(import);
    find_prerequisites(import);
    status = write_skills(import, folder, option_given(import->arguments, "--force"));
    if (status == EXIT_OK)
        fprintf(stderr, "%u tool%s imported\n", import->tools.count, plural(import->tools.count));
    return status;
}

static ExitStatus run(const Arguments *arguments) {
    const char *folder = option_value(arguments, "--output");
    if (strcmp(arguments->operands[0], "mcp-tools") != 0)
        return usage_error(arguments, "the only kind to import is mcp-tools, not '%s'",
                           arguments->operands[0]);
    if (!folder || !*folder)
        return usage_error(arguments, "import needs -o DIR");
    if (!may_write(arguments, "--output", OUTPUT_FOLDER))
        return EXIT_USAGE;
    Import import = {.arguments = arguments,
                     .arena = command_arena(arguments),
                     .path = arguments->operands[1],
                     .documents = json_array()};
    ExitStatus status = import_tools(&import, folder);
    json_decref(import.documents);
    return status;
}

const Command import_command = {
    .name = "import",
    .operands = "mcp-tools FILE",
    .summary = "turn an MCP server's list of tools into skills",
    .details = "FILE holds the answer to tools/list: the result, the whole response, an array of "
               "tools, or several pages; - is standard input. Each tool becomes a skill, with its "
               "schemas as inputs and outputs, and its depends_on or prerequisites as requires.\n"
               "Nothing is written if a file in DIR differs, unless --force is given.",
    .min_operands = 2,
    .max_operands = 2,
    .options = {import_options},
    .run = run,
};
