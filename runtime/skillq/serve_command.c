/* skillq serve */
#include "runtime/mcp/server.h"
#include "runtime/skillq/request.h"

static const Option options[] = {
    {"--budget", NULL, "TOKENS",
     "the size of a bundle, unless the model names one (default: 4000)"},
    {0},
};

static ExitStatus run(const Arguments *arguments) {
    Request request;
    ExitStatus status = request_parse(&request, arguments);
    uint64_t budget = request.budget.tokens ? request.budget.tokens : DEFAULT_BUDGET;
    if (status == EXIT_OK)
        status = serve(arguments, arguments->operands[0],
                       &(ServerSettings){request.query, budget, request.folder});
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
    .options = {options, materialize_option, ranking_options, view_options},
    .run = run,
};
