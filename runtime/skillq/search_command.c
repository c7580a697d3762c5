/* skillq search */
#include "runtime/host/escape.h"
#include "runtime/skillq/batch.h"
#include "runtime/skillq/output.h"

#include <stdio.h>

static void print_table(Reader *reader, const skillrt_hit *const *hits, size_t count) {
    Buffer out = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_format(&out, "%6.3f  ", hits[i]->score);
        escape_terminal(&out, slice_of(reader_skill(reader, hits[i]->skill).id));
        buffer_add(&out, SLICE("  ("));
        escape_terminal(&out, slice_of(reader_why(reader, hits[i]->skill)));
        buffer_format(&out, ")  confidence %.2f\n", hits[i]->confidence);
    }
    output_text(reader, &out);
}

static void answer(Reader *reader, const Request *request, json_t *id) {
    const skillrt_hit *const *hits = NULL;
    size_t count = 0;
    if (!reader_check(reader, skillrt_search(reader->context, &request->query, &hits, &count)))
        return;
    if (id || option_given(reader->arguments, "--json"))
        output_hits(reader, id, hits, count);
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
    .options = {search_options, ranking_options, view_options, json_option},
    .run = run,
};
