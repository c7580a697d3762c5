/* What the stages of a search share. Scores are integers, so every instruction set ranks alike. */
#ifndef RUNTIME_SEARCH_SEARCHER_H
#define RUNTIME_SEARCH_SEARCHER_H

#include "formats/base/simd.h"
#include "runtime/search/query.h"
#include "runtime/search/search.h"

/* No seed scores more than this, which leaves room in 31 bits for all that is added later. */
#define MAX_SEED_SCORE (1 << 24)

typedef struct {
    int32_t score;
    uint32_t skill;
} Scored;

/* Ties go to the earlier path. */
static inline bool scored_before(Scored a, Scored b) {
    return a.score != b.score ? a.score > b.score : a.skill < b.skill;
}

/* What the view says of a skill. */
typedef struct {
    uint32_t view; /* the rest holds only while this is the searcher's */
    skillrt_reason reason;
} Verdict;

enum {
    MARK_SEEDED = 1, /* by the host */
    MARK_PINNED = 2,
    MARK_REPLACES = 4, /* `predecessor` is set */
    MARK_REQUIRED = 8, /* `required_by` is set */
    MARK_PLACED = 16,
    MARK_BARRED = 32, /* it conflicts with something better */
    MARK_KEPT = 64,   /* what conflicts with it is barred */
};

/* What the last search made of a skill. */
typedef struct {
    uint32_t search; /* the rest holds only while this is the searcher's */
    uint32_t flags;
    uint32_t predecessor, required_by;
} Mark;

typedef struct {
    uint32_t skill;
    float share; /* of all the leaders' say */
} Leader;

struct Searcher {
    Cursor *cursor;
    const Kernels *kernels;
    Analyzer *analyzer;
    Index index;

    uint32_t view, search;                      /* serial numbers */
    const char *const *paths, *const *metadata; /* borrowed, for the length of a public call */
    bool view_is_plain;                         /* it has no pin, exclusion or filter */
    Buffer glob;
    Buffer pins; /* uint32_t */

    /* By skill. */
    Verdict *verdicts;
    Mark *marks;
    int32_t *seeds; /* from the text's words and the host */
    int32_t *dots;
    int32_t *scores; /* with all that is added to the seeds */

    uint32_t skipped; /* SKILLRT_STAGE_* */
    int32_t unit;     /* the best seed's score */
    Leader leaders[LEADERS];
    uint32_t leader_count;

    Scored *shortlist;      /* for select_best */
    Scored *picked, *queue; /* for closing; the queue has room for each skill twice */
    Buffer hits, why;
    Query *query; /* NULL until the first search, as are the analyser and the index */
};

static inline bool searcher_runs(const Searcher *searcher, uint32_t stage) {
    return !(searcher->skipped & stage);
}

static inline Mark *searcher_mark(Searcher *searcher, uint32_t skill) {
    Mark *mark = &searcher->marks[skill];
    if (mark->search != searcher->search)
        *mark = (Mark){.search = searcher->search};
    return mark;
}

/* view.c */
skillrt_reason view_judge(Searcher *searcher, uint32_t skill);

static inline skillrt_reason view_reason(Searcher *searcher, uint32_t skill) {
    Verdict verdict = searcher->verdicts[skill];
    return verdict.view == searcher->view ? verdict.reason : view_judge(searcher, skill);
}

/* select.c */

/* The best visible skills that score above 0, best first; returns how many, at most `limit`. */
uint32_t select_best(Searcher *searcher, const int32_t *scores, Scored *best, uint32_t limit);

/* A heap with the best on top. */
void heap_push(Scored *heap, size_t *count, Scored item);
Scored heap_pop(Scored *heap, size_t *count);

/* The stages, in order: seed.c, semantic.c, spread.c, close.c. */
void seed_scores(Searcher *searcher, const skillrt_query *query);
void add_semantic_scores(Searcher *searcher);
void spread_scores(Searcher *searcher);
void close_ranking(Searcher *searcher, uint32_t limit);

/* How much of the way to the leader's score an entry of its row rises: below 1. */
static inline float spread_rise(Leader leader, const SpreadRecord *entry) {
    float pull = SPREAD_WEIGHT * leader.share * (float)entry->mass / SPREAD_UNIT;
    return SPREAD_LIMIT * pull / (1 + pull);
}

/* What a skill gains by lying in one folder with the leaders. */
int32_t folder_bonus(const Searcher *searcher, uint32_t skill);

#endif
