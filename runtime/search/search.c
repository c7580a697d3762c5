/* The stages of a search, in order, and the scratch space that they share. */
#include "runtime/search/searcher.h"

#include <stdlib.h>

#define STEM_CACHE_BITS 11

/* The arrays by skill lie in one block with the searcher; pages that go unused cost nothing. */
Searcher *searcher_new(Cursor *cursor) {
    size_t count = simd_padded(cursor->library->skill_count);
    size_t each = 3 * sizeof(int32_t) + sizeof(Verdict) + sizeof(Mark) + 4 * sizeof(Scored);
    size_t line = SIMD_LANES * sizeof(int32_t);
    Searcher *searcher = cursor_allocate(cursor, 1, sizeof *searcher + line + count * each);
    if (!searcher)
        return NULL;
    char *rest = (char *)(searcher + 1);
    searcher->seeds = (void *)(rest + -(uintptr_t)rest % line);
    searcher->dots = searcher->seeds + count;
    searcher->scores = searcher->dots + count;
    searcher->verdicts = (void *)(searcher->scores + count);
    searcher->marks = (void *)(searcher->verdicts + count);
    searcher->shortlist = (void *)(searcher->marks + count);
    searcher->picked = searcher->shortlist + count;
    searcher->queue = searcher->picked + count;
    searcher->cursor = cursor;
    return searcher;
}

void searcher_free(Searcher *searcher) {
    if (!searcher)
        return;
    Buffer *buffers[] = {&searcher->glob, &searcher->pins, &searcher->hits, &searcher->why};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    if (searcher->query)
        buffer_free(&searcher->query->text);
    free(searcher->query);
    analyzer_free(searcher->analyzer);
    free(searcher);
}

/* What only a search needs, and a catalog does not. */
static bool prepare(Searcher *searcher) {
    if (searcher->query)
        return true;
    if (!searcher->analyzer)
        searcher->analyzer = analyzer_new(STEM_CACHE_BITS);
    if (!searcher->analyzer)
        return cursor_out_of_memory(searcher->cursor);
    if (!index_open(searcher->cursor, &searcher->index, searcher->analyzer))
        return false;
    searcher->kernels = simd_kernels(simd_level());
    searcher->query = cursor_allocate(searcher->cursor, 1, sizeof *searcher->query);
    return searcher->query != NULL;
}

static void begin(Searcher *searcher, const skillrt_query *query) {
    if (++searcher->search == 0) {
        memset(searcher->marks, 0, searcher->index.skill_count * sizeof *searcher->marks);
        searcher->search = 1;
    }
    searcher->skipped = query->skip_stages;
    buffer_clear(&searcher->hits);
    query_read(searcher->query, &searcher->index, searcher->analyzer, slice_of(query->text));
}

Ranking search_run(Searcher *searcher, const skillrt_query *query) {
    if (!search_set_view(searcher, query) || !prepare(searcher))
        return (Ranking){0};
    Cursor *cursor = searcher->cursor;
    begin(searcher, query);
    seed_scores(searcher, query);
    add_semantic_scores(searcher);
    spread_scores(searcher);
    close_ranking(searcher, query->limit ? query->limit : DEFAULT_HIT_LIMIT);
    if (searcher->hits.failed || searcher->query->text.failed)
        cursor_out_of_memory(cursor);
    if (!cursor_ok(cursor))
        return (Ranking){0};
    return (Ranking){(const void *)searcher->hits.data, searcher->hits.size / sizeof(skillrt_hit)};
}
