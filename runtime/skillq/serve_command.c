/* skillq serve */
#include "runtime/mcp/server.h"
#include "runtime/skillq/request.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static const Option options[] = {
    {"--budget", NULL, "TOKENS",
     "the size of a bundle, unless the model names one (default: 4000)"},
    {"--materialize", NULL, "DIR", "write a skill's files under DIR when it is first used"},
    {0},
};

/* The agent works in another folder than this process, so its paths must be absolute. */
static ExitStatus locate_folder(const Arguments *arguments, Slice given, Buffer *folder) {
    struct stat status;
    if (!given.size)
        return usage_error(arguments, "--materialize needs a folder");
    if (stat(given.data, &status) == 0 ? !S_ISDIR(status.st_mode) : errno == ENOTDIR)
        return command_error(arguments, EXIT_IO, "%s: it is not a folder", given.data);
    if (given.data[0] != '/') {
        char *here = realpath(".", NULL);
        if (!here)
            return command_error(arguments, EXIT_IO, "cannot find the current folder: %s",
                                 strerror(errno));
        buffer_add_string(folder, strcmp(here, "/") == 0 ? "" : here);
        free(here);
    }
    while (given.size) {
        Slice name = slice_take(&given, '/');
        if (name.size && !slice_is(name, "."))
            buffer_format(folder, "/%.*s", SLICE_ARGS(name));
    }
    buffer_add_string(folder, folder->size ? "" : "/");
    return folder->failed ? command_error(arguments, EXIT_IO, "out of memory") : EXIT_OK;
}

static ExitStatus run(const Arguments *arguments) {
    Request request;
    Buffer folder = {0};
    const char *given = option_value(arguments, "--materialize");
    ExitStatus status = request_parse(&request, arguments);
    if (status == EXIT_OK && given)
        status = locate_folder(arguments, slice_of(given), &folder);
    ServerSettings settings = {.view = request.query,
                               .budget =
                                   request.budget.tokens ? request.budget.tokens : DEFAULT_BUDGET,
                               .folder = given ? buffer_string(&folder) : NULL};
    if (status == EXIT_OK)
        status = serve(arguments, arguments->operands[0], &settings);
    buffer_free(&folder);
    request_free(&request);
    return status;
}

const Command serve_command = {
    .name = "serve",
    .operands = "ART",
    .summary = "serve the skills to an agent, by MCP over standard input and output",
    .details = "Offers the tools bundle, search, get and neighbours, and the protocol's skills "
               "extension. What the filters hide is hidden from every method.\n"
               "When ART is replaced, the next request is answered from the new file, unless that "
               "is damaged.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, view_options},
    .run = run,
};
