#include "runtime/skillq/request.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#define LIST_COUNT 7

const Option view_options[] = {
    {"--path", NULL, "GLOB", "only skills that match or lie under one such glob; repeatable"},
    {"--metadata", NULL, "KEY=VALUE", "only skills with this metadata; repeatable"},
    {"--pin", NULL, "SKILL", "put this skill first, even if it is kept from the model; repeatable"},
    {"--exclude", NULL, "SKILL", "never return this skill; repeatable"},
    {0},
};

const Option ranking_options[] = {
    {"--min-confidence", NULL, "X",
     "from 0 to 1: how sure a match must be; with 0, a bundle never abstains"},
    {"--without", NULL, "lexical|semantic|spread|close|encoder", "turn a stage off; repeatable"},
    {0},
};

const Option search_options[] = {
    {"--limit", "-k", "N", "consider at most N skills (default: 10)"},
    {"--seed", NULL, "SKILL[=WEIGHT]",
     "a match of the host's own; weight 1, the default, equals the text's best match; repeatable"},
    {"--earlier", NULL, "TEXT", "an earlier turn of the conversation, oldest first; repeatable"},
    {"--batch", NULL, "FILE",
     "answer each line of this JSON Lines file, {\"id\", \"query\"}, with a line of JSON; - is "
     "standard input"},
    {0},
};

const Option budget_options[] = {
    {"--budget", NULL, "TOKENS", "the most tokens that the text may take, by estimate"},
    {"--max-bytes", NULL, "N", "the most bytes that the text may take, exactly"},
    {"--format", NULL, "markdown|xml|json", "how to print the text (default: markdown)"},
    {"--json", NULL, NULL, "print JSON"},
    {0},
};

const Option materialize_option[] = {
    {"--materialize", NULL, "DIR", "write a skill's files under DIR when it is used, to be run"},
    {0},
};

static uint32_t stages_named(const char *const *names) {
    static const char *const stages[] = {"lexical", "semantic", "spread", "close", "encoder"};
    uint32_t bits = 0;
    for (; names && *names; names++)
        for (uint32_t i = 0; i < COUNT_OF(stages); i++)
            bits |= (uint32_t)(strcmp(*names, stages[i]) == 0) << i;
    return bits;
}

static ExitStatus parse_seeds(Request *request, const Arguments *arguments, const char **given) {
    skillrt_query *query = &request->query;
    size_t size = 1, count = 0;
    for (; given[count]; count++)
        size += strlen(given[count]) + 1;
    query->seeds = request->seeds = calloc(count + 1, sizeof *request->seeds);
    char *name = request->seed_names = malloc(size);
    if (!name || !request->seeds)
        return command_error(arguments, EXIT_IO, "out of memory");
    for (; *given; name += strlen(*given++) + 1) {
        char *equals = strrchr(memcpy(name, *given, strlen(*given) + 1), '='), *end = NULL;
        double weight = equals ? strtod(equals + 1, &end) : 1;
        if ((equals && *end) || !isfinite(weight) || weight <= 0)
            return usage_error(arguments, "--seed takes a weight above 0, unlike '%s'", *given);
        if (equals)
            *equals = '\0';
        request->seeds[query->seed_count++] = (skillrt_seed){name, weight};
    }
    return EXIT_OK;
}

static ExitStatus parse_lists(Request *request, const Arguments *arguments) {
    size_t room = (size_t)arguments->given_count + 1;
    const char **lists = request->lists = calloc(LIST_COUNT * room, sizeof *lists);
    if (!lists)
        return command_error(arguments, EXIT_IO, "out of memory");
    skillrt_query *query = &request->query;
    query->skip_stages = stages_named(option_values(arguments, "--without", lists));
    query->pin = option_values(arguments, "--pin", lists);
    query->exclude = option_values(arguments, "--exclude", lists + room);
    query->paths = option_values(arguments, "--path", lists + 2 * room);
    query->metadata = option_values(arguments, "--metadata", lists + 3 * room);
    query->earlier = option_values(arguments, "--earlier", lists + 4 * room);
    request->budget.have = option_values(arguments, "--have", lists + 5 * room);
    const char **seeds = option_values(arguments, "--seed", lists + 6 * room);
    return seeds ? parse_seeds(request, arguments, seeds) : EXIT_OK;
}

static bool parse_confidence(const Arguments *arguments, skillrt_query *query) {
    const char *given = option_value(arguments, "--min-confidence");
    char *end = NULL;
    if (!given || (set_min_confidence(query, strtod(given, &end)) && *given && !*end))
        return true;
    usage_error(arguments, "--min-confidence takes a number from 0 to 1, not '%s'", given);
    return false;
}

static ExitStatus check_folder(const Arguments *arguments, const char *folder) {
    struct stat status;
    if (!*folder)
        return usage_error(arguments, "--materialize needs a folder");
    if (stat(folder, &status) == 0 ? !S_ISDIR(status.st_mode) : errno == ENOTDIR)
        return command_error(arguments, EXIT_IO, "%s: it is not a folder", folder);
    return EXIT_OK;
}

static ExitStatus parse_values(Request *request, const Arguments *arguments) {
    skillrt_budget *budget = &request->budget;
    uint64_t limit = 0;
    if (!option_number(arguments, "--limit", 1, UINT32_MAX, &limit) ||
        !option_number(arguments, "--budget", 1, UINT32_MAX, &budget->tokens) ||
        !option_number(arguments, "--max-bytes", 1, UINT32_MAX, &budget->bytes) ||
        !parse_confidence(arguments, &request->query))
        return EXIT_USAGE;
    request->query.limit = (uint32_t)limit;
    budget->format = option_is(arguments, "--format", "xml") ? SKILLRT_XML : SKILLRT_MARKDOWN;
    budget->delivered = option_value(arguments, "--delivered");
    request->folder = option_value(arguments, "--materialize");
    return request->folder ? check_folder(arguments, request->folder) : EXIT_OK;
}

ExitStatus request_parse(Request *request, const Arguments *arguments) {
    *request =
        (Request){.query.size = sizeof request->query, .budget.size = sizeof request->budget};
    ExitStatus status = parse_values(request, arguments);
    return status == EXIT_OK ? parse_lists(request, arguments) : status;
}

void request_free(Request *request) {
    free(request->lists);
    free(request->seeds);
    free(request->seed_names);
}

bool wants_json(const Arguments *arguments) {
    return option_given(arguments, "--json") || option_is(arguments, "--format", "json");
}
