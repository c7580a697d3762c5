/* The stages of a search, in order, and the scratch space that they share. */
#include "runtime/search/english.h"
#include "runtime/search/searcher.h"

#include <stdlib.h>

#define STEM_CACHE_BITS 11

/* The arrays by skill lie in one block with the searcher; pages that go unused cost nothing. */
Searcher *searcher_new(Cursor *cursor) {
    size_t count = simd_padded(cursor->library->skill_count);
    size_t each = 3 * sizeof(int32_t) + sizeof(Verdict) + sizeof(Mark) + 4 * sizeof(Scored) + 1;
    size_t line = SIMD_LANES * sizeof(int32_t);
    Searcher *searcher = cursor_allocate(cursor, 1, sizeof *searcher + line + count * each);
    if (!searcher)
        return NULL;
    char *rest = (char *)(searcher + 1);
    searcher->scores = (void *)(rest + -(uintptr_t)rest % line);
    searcher->scratch = searcher->scores + count;
    searcher->mark_places = (void *)(searcher->scratch + count);
    searcher->verdicts = (void *)(searcher->mark_places + count);
    searcher->marks = (void *)(searcher->verdicts + count);
    searcher->shortlist = (void *)(searcher->marks + count);
    searcher->picked = searcher->shortlist + count;
    searcher->queue = searcher->picked + count;
    searcher->labels = (void *)(searcher->queue + 2 * count);
    searcher->cursor = cursor;
    return searcher;
}

void searcher_free(Searcher *searcher) {
    if (!searcher)
        return;
    Buffer *buffers[] = {&searcher->pins, &searcher->hits, &searcher->why};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    if (searcher->query)
        buffer_free(&searcher->query->text);
    free(searcher->query);
    encoder_search_free(searcher->encoder);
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
    if (!searcher->encoder)
        searcher->encoder = encoder_search_new(searcher->cursor);
    if (!cursor_ok(searcher->cursor))
        return false;
    searcher->kernels = simd_kernels(simd_level());
    searcher->query = cursor_allocate(searcher->cursor, 1, sizeof *searcher->query);
    return searcher->query != NULL;
}

static void score(Searcher *searcher, const skillrt_query *query, const char *const *earlier) {
    searcher->mark_count = 0;
    query_read(searcher->query, &searcher->index, searcher->analyzer, query->text, earlier);
    seed_scores(searcher, query);
    add_semantic_scores(searcher);
    spread_scores(searcher);
    judge_candidates(searcher);
}

/* Whether the first candidate has most of the words that the task itself brings. */
static bool keeps_to_subject(const Searcher *searcher) {
    const Query *query = searcher->query;
    float held = 0, all = query->unknown;
    for (uint32_t t = 0; searcher->candidate_count && t < query->best_count; t++) {
        const QueryTerm *term = &query->terms[query->best[t]];
        all += term->parts ? term->rarity : 0;
        held += term->parts && searcher->impacts[t][searcher->first] ? term->rarity : 0;
    }
    return held > SAME_SUBJECT * all;
}

/* Earlier turns count if the task refers back to them. Otherwise they count only if it does not
 * settle on a skill alone, and the skill that they lead to suits it too. */
static void score_in_conversation(Searcher *searcher, const skillrt_query *query) {
    if (english_refers_back(slice_of(query->text))) {
        score(searcher, query, query->earlier);
        return;
    }
    score(searcher, query, NULL);
    bool is_full = slice_of(query->text).size >= FULL_TURN_SIZE;
    if (searcher->candidate_count && searcher->candidates[searcher->first].confidence >=
                                         (is_full ? SETTLED_FULL_CONFIDENCE : SETTLED_CONFIDENCE))
        return;
    score(searcher, query, query->earlier);
    if (!keeps_to_subject(searcher))
        score(searcher, query, NULL);
}

static Ranking confident_hits(Searcher *searcher, double least) {
    skillrt_hit *hits = (void *)searcher->hits.data;
    size_t count = 0;
    for (size_t i = 0; i < searcher->hits.size / sizeof *hits; i++)
        if (!(hits[i].confidence < least))
            hits[count++] = hits[i];
    return (Ranking){hits, count};
}

Ranking search_run(Searcher *searcher, const skillrt_query *query) {
    if (!search_set_view(searcher, query) || !prepare(searcher))
        return (Ranking){0};
    searcher->skipped = query->skip_stages;
    uint32_t limit = query->limit ? query->limit : DEFAULT_HIT_LIMIT;
    searcher->reach = semantic_reach(&searcher->index, limit);
    if (query->earlier && *query->earlier)
        score_in_conversation(searcher, query);
    else
        score(searcher, query, NULL);
    buffer_clear(&searcher->hits);
    close_ranking(searcher, limit);
    if (searcher->hits.failed || searcher->query->text.failed)
        cursor_out_of_memory(searcher->cursor);
    return cursor_ok(searcher->cursor) ? confident_hits(searcher, query->min_confidence)
                                       : (Ranking){0};
}
