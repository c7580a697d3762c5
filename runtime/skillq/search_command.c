/* skillq search */
#include "runtime/host/escape.h"
#include "runtime/skillq/output.h"
#include "runtime/skillq/request.h"

#include <stdio.h>

static void add_member(Buffer *out, const char *opening, const char *string) {
    buffer_add_string(out, opening);
    json_add_string(out, string);
}

static void add_hit(Reader *reader, Buffer *out, const skillrt_hit *hit) {
    skillrt_skill skill = reader_skill(reader, hit->skill);
    add_member(out, "{\"id\":", skill.id);
    add_member(out, ",\"name\":", skill.name);
    add_member(out, ",\"path\":", skill.id);
    buffer_add_string(out, ",\"score\":");
    json_add_new(out, json_real(hit->score));
    add_member(out, ",\"why\":", why_chosen(reader, hit->skill));
    if (hit->required_by != NONE)
        add_member(out, ",\"required_by\":", reader_skill(reader, hit->required_by).id);
    buffer_add_byte(out, '}');
}

/* Written as it goes: to build and print a tree of values takes as long as the search. */
static void print_json(Reader *reader, const skillrt_hit *const *hits, size_t count, json_t *id) {
    Buffer out = {0};
    buffer_add_string(&out, id ? "{\"id\":" : "{");
    if (id)
        json_add(&out, id);
    buffer_add_string(&out, id ? ",\"skills\":[" : "\"skills\":[");
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(&out, i ? "," : "");
        add_hit(reader, &out, hits[i]);
    }
    buffer_add_string(&out, "]}\n");
    output_text(reader, &out);
}

static void print_table(Reader *reader, const skillrt_hit *const *hits, size_t count) {
    Buffer out = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_format(&out, "%6.3f  ", hits[i]->score);
        escape_terminal(&out, slice_of(reader_skill(reader, hits[i]->skill).id));
        buffer_add(&out, SLICE("  ("));
        escape_terminal(&out, slice_of(why_chosen(reader, hits[i]->skill)));
        buffer_add(&out, SLICE(")\n"));
    }
    output_text(reader, &out);
}

static void answer(Reader *reader, const Request *request, json_t *id) {
    const skillrt_hit *const *hits = NULL;
    size_t count = 0;
    if (!reader_check(reader, skillrt_search(reader->context, &request->query, &hits, &count)))
        return;
    if (id || option_given(reader->arguments, "--json"))
        print_json(reader, hits, count, id);
    else
        print_table(reader, hits, count);
    if (!count && !id)
        fprintf(stderr, "skillq: no skill matches\n");
}

static ExitStatus run(const Arguments *arguments) {
    return answer_queries(arguments, answer);
}

const Command search_command = {
    .name = "search",
    .operands = "ART [TEXT]",
    .summary = "rank the skills for a task, with their prerequisites",
    .min_operands = 1,
    .max_operands = 2,
    .options = {search_options, view_options, json_option},
    .run = run,
};
