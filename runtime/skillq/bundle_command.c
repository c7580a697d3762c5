/* skillq bundle */
#include "runtime/host/escape.h"
#include "runtime/skillq/output.h"
#include "runtime/skillq/request.h"

#include <stdio.h>

#define DEFAULT_BUDGET 4000

static const Option have_option[] = {
    {"--have", NULL, "ID", "a skill, file or atom that the agent has already; repeatable"},
    {0},
};

static json_t *atom_json(Reader *reader, uint32_t index) {
    skillrt_atom atom = reader_atom(reader, index);
    json_t *json = json_object();
    json_put(&json, "id", json_from_string(reader_id(reader, SKILLRT_ATOM, index)));
    json_put(&json, "skill", json_from_string(reader_skill(reader, atom.skill).id));
    json_put(&json, "kind", json_string(atom.kind));
    json_put(&json, "file", json_from_string(reader_file(reader, atom.file).path));
    json_put(&json, "first_line", json_integer(atom.first_line));
    json_put(&json, "last_line", json_integer(atom.last_line));
    json_put(&json, "binding", json_boolean(atom.binding));
    return json;
}

static json_t *file_json(Reader *reader, uint32_t index) {
    skillrt_file file = reader_file(reader, index);
    json_t *json = json_object();
    json_put(&json, "id", json_from_string(reader_id(reader, SKILLRT_FILE, index)));
    json_put(&json, "skill", json_from_string(reader_skill(reader, file.skill).id));
    json_put(&json, "file", json_from_string(file.path));
    return json;
}

typedef enum {
    SHOWN,
    OMITTED,
    NEXT
} List;

static json_t *item_json(Reader *reader, const skillrt_item *item, List list) {
    static const char *const levels[] = {"full", "core", "summary"};
    bool is_skill = item->ref.type == SKILLRT_SKILL;
    static json_t *(*const describe[])(Reader *, uint32_t) = {skill_json, file_json, atom_json};
    json_t *json = describe[item->ref.type](reader, item->ref.index);
    if (list == OMITTED) {
        json_put(&json, "reason", json_string(skillrt_reason_name(item->reason)));
        json_put(&json, "required", json_boolean(item->required));
    } else {
        json_put(&json, "tokens", json_integer(item->tokens));
    }
    if (list == SHOWN && is_skill) {
        json_put(&json, "score", json_real(item->score));
        json_put(&json, "why", json_from_string(why_chosen(reader, item->ref.index)));
    } else if (list == SHOWN) {
        json_put(&json, "level", json_string(levels[item->level]));
    }
    if (item->required_by != NONE)
        json_put(&json, "required_by",
                 json_from_string(reader_skill(reader, item->required_by).id));
    if (item->contradicts != NONE)
        json_put(&json, "contradicts",
                 json_from_string(reader_id(reader, SKILLRT_ATOM, item->contradicts)));
    return json;
}

static json_t *items_json(Reader *reader, const skillrt_item *const *items, size_t count,
                          List list) {
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++)
        json_push(&json, item_json(reader, items[i], list));
    return json;
}

static void print_json(Reader *reader, const skillrt_brief *brief, json_t *id) {
    json_t *json = answer_json(id);
    json_put(&json, "skills", items_json(reader, brief->skills, brief->skill_count, SHOWN));
    json_put(&json, "atoms", items_json(reader, brief->atoms, brief->atom_count, SHOWN));
    json_put(&json, "omitted", items_json(reader, brief->omitted, brief->omitted_count, OMITTED));
    json_put(&json, "next", items_json(reader, brief->next, brief->next_count, NEXT));
    json_put(&json, "tokens", json_integer((json_int_t)brief->tokens));
    json_put(&json, "complete", json_boolean(brief->complete));
    json_put(&json, "text", json_from_slice((Slice){brief->text, brief->text_size}));
    output_json(reader, json);
}

static void remark_on(const skillrt_brief *brief, const Request *request) {
    if (!brief->complete)
        fprintf(stderr, "skillq: this bundle lacks something that it requires; --json says what\n");
    else if (!brief->skill_count)
        fprintf(stderr, "skillq: %s\n",
                request->budget.have ? "nothing new matches" : "no skill matches");
}

static void answer(Reader *reader, const Request *request, json_t *id) {
    skillrt_budget budget = request->budget;
    if (!budget.tokens && !budget.bytes)
        budget.tokens = DEFAULT_BUDGET;
    const skillrt_brief *brief = NULL;
    if (!reader_check(reader, skillrt_bundle(reader->context, &request->query, &budget, &brief)))
        return;
    bool as_json = id || wants_json(reader->arguments);
    if (as_json)
        print_json(reader, brief, id);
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
    .options = {budget_options, have_option, search_options, view_options},
    .run = run,
};
