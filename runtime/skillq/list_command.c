/* skillq list */
#include "runtime/host/escape.h"
#include "runtime/skillq/output.h"
#include "runtime/skillq/request.h"

#include <stdio.h>

static json_t *entry_json(Reader *reader, uint32_t index) {
    skillrt_skill skill = reader_skill(reader, index);
    json_t *json = skill_json(reader, index);
    json_put(&json, "description", json_from_string(skill.description));
    json_put(&json, "manual", json_boolean(skill.manual));
    json_put(&json, "meets_spec", json_boolean(skill.meets_spec));
    if (skill.successor != NONE)
        json_put(&json, "replaced_by", json_from_string(reader_skill(reader, skill.successor).id));
    return json;
}

/* This is for the host, not the model, so it also has the skills that only a person may invoke. */
static void print_inventory(Reader *reader, const Request *request) {
    json_t *skills = json_array(), *json = json_object();
    for (uint32_t i = 0; i < reader->info.skills; i++) {
        skillrt_reason reason;
        if (reader_check(reader,
                         skillrt_visibility(reader->context, &request->query, i, &reason)) &&
            (reason == SKILLRT_SHOWN || reason == SKILLRT_MANUAL))
            json_push(&skills, entry_json(reader, i));
    }
    json_put(&json, "skills", skills);
    output_json(reader, json);
}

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
    if (status == EXIT_OK && reader_open(&reader, arguments, arguments->operands[0], 0))
        (wants_json(arguments) ? print_inventory : print_catalog)(&reader, &request);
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
