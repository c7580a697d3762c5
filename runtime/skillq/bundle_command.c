/* skillq bundle */
#include "runtime/host/escape.h"
#include "runtime/host/materialize.h"
#include "runtime/skillq/batch.h"
#include "runtime/skillq/output.h"

#include <stdio.h>

static const Option options[] = {
    {"--have", NULL, "ID", "a skill, file or atom that the agent has already; repeatable"},
    {"--delivered", NULL, "TOKEN",
     "leave out what a conversation has had, by its last JSON answer"},
    {0},
};

static void remark_on(const skillrt_brief *brief, const Request *request) {
    if (!brief->complete)
        fprintf(stderr, "skillq: this bundle lacks something that it requires; --json says what\n");
    else if (!brief->text_size)
        fprintf(stderr, "skillq: %s\n",
                !brief->abstained && (request->budget.have || request->budget.delivered)
                    ? "nothing new matches"
                    : "no skill matches");
}

static void answer(Reader *reader, const Request *request, json_t *id) {
    skillrt_budget budget = request->budget;
    if (!budget.tokens && !budget.bytes)
        budget.tokens = DEFAULT_BUDGET;
    const skillrt_brief *brief = NULL;
    Buffer notes = {0};
    skillrt_status status = materialize_bundle(reader->context, &request->query, budget,
                                               request->folder, &brief, &notes);
    if (!check_written(reader, status, &notes))
        return;
    bool as_json = id || wants_json(reader->arguments);
    if (as_json)
        output_brief(reader, id, brief);
    else
        print_text((Slice){brief->text, brief->text_size});
    if (!id && (!as_json || brief->complete))
        remark_on(brief, request);
}

static ExitStatus run(const Arguments *arguments) {
    return answer_queries(arguments, answer);
}

const Command bundle_command = {
    .name = "bundle",
    .operands = "ART [TEXT]",
    .summary = "print what an agent should read for a task, within a budget",
    .details = "The budget is 4000 tokens unless --budget or --max-bytes is given. With --json, "
               "--format chooses the form of the \"text\" value.",
    .min_operands = 1,
    .max_operands = 2,
    .options = {budget_options, options, materialize_option, search_options, ranking_options,
                view_options},
    .run = run,
};
