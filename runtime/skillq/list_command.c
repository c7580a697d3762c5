/* skillq list */
#include "runtime/host/escape.h"
#include "runtime/skillq/output.h"
#include "runtime/skillq/request.h"

#include <stdio.h>

static void print_catalog(Reader *reader, const Request *request) {
    const skillrt_brief *brief = NULL;
    if (reader_check(reader,
                     skillrt_catalog(reader->context, &request->query, &request->budget, &brief)))
        print_text((Slice){brief->text, brief->text_size});
    if (brief && !brief->skill_count)
        fprintf(stderr, "skillq: %s\n",
                brief->complete ? "no skill is visible" : "not one skill fits the budget");
}

static ExitStatus run(const Arguments *arguments) {
    Request request;
    Reader reader = {0};
    ExitStatus status = request_parse(&request, arguments);
    if (status == EXIT_OK && wants_json(arguments) &&
        (request.budget.tokens || request.budget.bytes))
        status = usage_error(arguments, "a budget cuts the catalog's text; JSON lists every skill");
    if (status == EXIT_OK && reader_open(&reader, arguments, arguments->operands[0], 0)) {
        if (wants_json(arguments))
            output_skills(&reader, &request.query);
        else
            print_catalog(&reader, &request);
    }
    request_free(&request);
    return reader_close(&reader) != EXIT_OK ? reader.status : status;
}

const Command list_command = {
    .name = "list",
    .operands = "ART",
    .summary = "print the catalog of skills",
    .details = "As XML it is the standard <available_skills> block. To meet a budget, descriptions "
               "are shortened first, and then skills are left out from the end. Only JSON has the "
               "skills that are replaced, or marked disable-model-invocation.",
    .min_operands = 1,
    .max_operands = 1,
    .options = {budget_options, view_options},
    .run = run,
};
