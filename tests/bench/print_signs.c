/* For fit_confidence.py: searches an artifact for each NUL-ended task on standard input, and prints
 * a line of JSON with the hits, and the signs that their confidence was judged by. */
#include "runtime/api/context.h"
#include "runtime/search/searcher.h"

#include <stdio.h>
#include <stdlib.h>

static void print_candidate(const Candidate *candidate, const char *before) {
    printf("%s[%u", before, candidate->skill);
    for (size_t i = 0; i < SIGN_COUNT; i++)
        printf(",%.5g", (double)candidate->signs[i]);
    printf("]");
}

static void print_search(const Searcher *searcher, const skillrt_hit *const *hits) {
    printf("{\"hits\":[");
    for (size_t i = 0; hits[i]; i++)
        printf("%s[%u,%.4f,%d]", i ? "," : "", hits[i]->skill, hits[i]->confidence,
               hits[i]->need != SKILLRT_NONE);
    printf("],\"candidates\":[");
    if (searcher->candidate_count)
        print_candidate(&searcher->candidates[searcher->first], "");
    for (uint32_t c = 0; c < searcher->candidate_count; c++)
        if (searcher->candidates[c].need > 0)
            print_candidate(&searcher->candidates[c], ",");
    printf("]}\n");
}

int main(int count, char **arguments) {
    skillrt_library *library;
    skillrt_context *context;
    if (count != 2 || skillrt_open(arguments[1], 0, &library, NULL) != SKILLRT_OK ||
        skillrt_context_new(library, &context) != SKILLRT_OK) {
        fprintf(stderr, "usage: print_signs ARTIFACT < TASKS\n");
        return 2;
    }
#define X(name) " " #name
    puts(SIGNS(X));
#undef X
    char *task = NULL;
    skillrt_status status = SKILLRT_OK;
    for (size_t room = 0; status == SKILLRT_OK && getdelim(&task, &room, '\0', stdin) > 0;) {
        skillrt_query query = {sizeof query, .text = task};
        const skillrt_hit *const *hits;
        size_t found;
        status = skillrt_search(context, &query, &hits, &found);
        if (status == SKILLRT_OK)
            print_search(context->searcher, hits);
    }
    free(task);
    skillrt_context_free(context);
    skillrt_close(library);
    return status != SKILLRT_OK;
}
