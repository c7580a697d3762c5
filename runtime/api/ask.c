/* The calls that take a query. */
#include "formats/text/tokens.h"
#include "runtime/api/context.h"

uint64_t skillrt_tokens(const char *text, size_t size) {
    return token_estimate((Slice){text, size});
}

const char *skillrt_reason_name(skillrt_reason reason) {
    switch (reason) {
    case SKILLRT_SHOWN: return "shown";
    case SKILLRT_OVER_BUDGET: return "budget";
    case SKILLRT_EXCLUDED: return "excluded";
    case SKILLRT_FILTERED: return "filtered";
    case SKILLRT_MANUAL: return "manual";
    case SKILLRT_CONFLICT: return "conflict";
    case SKILLRT_UNLIKELY: return "unlikely";
    }
    return "unknown";
}

/* Begins a call. NULL and a fault if the query is bad, or memory has run out. */
static Searcher *take_query(skillrt_context *context, skillrt_query *ours,
                            const skillrt_query *theirs) {
    Cursor *cursor = call_begin(context);
    if (!struct_import(cursor, ours, sizeof *ours, theirs))
        return NULL;
    if (!context->searcher)
        context->searcher = searcher_new(cursor);
    return context->searcher;
}

static const skillrt_hit *const *point_at_hits(skillrt_context *context, Ranking ranking) {
    const skillrt_hit **pointers =
        buffer_extend(buffer_clear(&context->hits), (ranking.count + 1) * sizeof(void *));
    if (!pointers) {
        cursor_out_of_memory(context->cursor);
        return NULL;
    }
    for (size_t i = 0; i < ranking.count; i++)
        pointers[i] = &ranking.hits[i];
    pointers[ranking.count] = NULL;
    return pointers;
}

skillrt_status skillrt_search(skillrt_context *context, const skillrt_query *query,
                              const skillrt_hit *const **hits, size_t *count) {
    if (!context || !hits || !count)
        return SKILLRT_INVALID;
    skillrt_query ours;
    Searcher *searcher = take_query(context, &ours, query);
    Ranking ranking = searcher ? search_run(searcher, &ours) : (Ranking){0};
    *hits = cursor_ok(context->cursor) ? point_at_hits(context, ranking) : NULL;
    *count = *hits ? ranking.count : 0;
    return call_finish(context->cursor);
}

static bool skill_exists(Cursor *cursor, uint32_t skill) {
    return skill < cursor->library->skill_count ||
           cursor_fail(cursor, SKILLRT_INVALID, "there is no skill number %u", skill);
}

skillrt_status skillrt_why(skillrt_context *context, uint32_t skill, const char **why) {
    if (!context || !why)
        return SKILLRT_INVALID;
    Cursor *cursor = call_begin(context);
    const char *reason = NULL;
    if (skill_exists(cursor, skill) && context->searcher)
        reason = search_why(context->searcher, skill);
    if (!reason)
        cursor_fail(cursor, SKILLRT_INVALID, "there has been no search to explain");
    *why = reason ? reason : "";
    return call_finish(cursor);
}

skillrt_status skillrt_visibility(skillrt_context *context, const skillrt_query *query,
                                  uint32_t skill, skillrt_reason *reason) {
    if (!context || !reason)
        return SKILLRT_INVALID;
    skillrt_query ours;
    Searcher *searcher = take_query(context, &ours, query);
    *reason = SKILLRT_FILTERED;
    if (searcher && search_set_view(searcher, &ours))
        *reason = search_visibility(searcher, skill);
    return call_finish(context->cursor);
}

typedef const skillrt_brief *BriefMaker(Bundler *, const skillrt_query *, const skillrt_budget *);

static skillrt_status give_brief(skillrt_context *context, const skillrt_query *query,
                                 const skillrt_budget *budget, BriefMaker *make,
                                 const skillrt_brief **brief) {
    if (!context || !brief)
        return SKILLRT_INVALID;
    skillrt_query our_query;
    skillrt_budget our_budget;
    Searcher *searcher = take_query(context, &our_query, query);
    Cursor *cursor = context->cursor;
    struct_import(cursor, &our_budget, sizeof our_budget, budget);
    if ((unsigned)our_budget.format > SKILLRT_XML)
        cursor_fail(cursor, SKILLRT_INVALID, "unknown format %u", (unsigned)our_budget.format);
    if (searcher && !context->bundler)
        context->bundler = bundler_new(cursor, searcher);
    *brief = cursor_ok(cursor) ? make(context->bundler, &our_query, &our_budget) : NULL;
    return call_finish(cursor);
}

skillrt_status skillrt_bundle(skillrt_context *context, const skillrt_query *query,
                              const skillrt_budget *budget, const skillrt_brief **brief) {
    return give_brief(context, query, budget, bundle_make, brief);
}

skillrt_status skillrt_catalog(skillrt_context *context, const skillrt_query *query,
                               const skillrt_budget *budget, const skillrt_brief **brief) {
    return give_brief(context, query, budget, catalog_make, brief);
}
