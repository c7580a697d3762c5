/*
 * What the stages of a search share. In order, they are:
 *
 *   query.c       reads the task into weighted terms
 *   seed.c        scores every skill by them; candidates.c looks closer at the best
 *   semantic.c    adds closeness to the task and to the leaders, the best few so far
 *   spread.c      lets rank flow from the leaders along edges
 *   confidence.c  judges how likely each candidate is to be right
 *   close.c       turns the scores into hits, with their prerequisites
 *
 * Scores of all skills are integers, and other sums run in a fixed order, so every instruction set
 * ranks alike.
 */
#ifndef RUNTIME_SEARCH_SEARCHER_H
#define RUNTIME_SEARCH_SEARCHER_H

#include "formats/base/simd.h"
#include "runtime/search/encoder.h"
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
    MARK_BARRED = 32,         /* it conflicts with something better */
    MARK_KEPT = 64,           /* what conflicts with it is barred */
    MARK_NEEDED = 128,        /* it is the best answer to a part of the task */
    MARK_FAMILY_PLACED = 256, /* of an original: it, or a copy of it, is a hit */
};

/* What the last search made of a skill. */
typedef struct {
    uint32_t skill;
    uint32_t flags;
    uint32_t predecessor, required_by;
    uint32_t family; /* of an original: how many of it and its copies competed for the hits */
    float confidence;
} Mark;

/* What confidence is judged by. A word is claimed if it is in the skill's name, description,
 * triggers or examples, and jargon if it is not English. */
#define SIGNS(X)                                                                                   \
    X(ONE)              /* always 1 */                                                             \
    X(EVIDENCE)         /* all of it */                                                            \
    X(CLAIMED)          /* the task's words that the skill claims */                               \
    X(TASK_COVER)       /* how much of the task it has */                                          \
    X(NAME_COVER)       /* how much of its name the task has */                                    \
    X(JARGON_COVER)     /* how much of the task is jargon that it has */                           \
    X(JARGON_MISSED)    /* the jargon that it lacks */                                             \
    X(MARGIN)           /* over the other candidates */                                            \
    X(DESCRIPTION_SIZE) /* a long one matches more by chance... */                                 \
    X(LIBRARY_SIZE)     /* ...as does the best of many */                                          \
    X(PART)             /* the evidence from one part of the task */                               \
    X(OPEN)             /* how much of that the better hits lack */

typedef enum {
#define X(name) SIGN_##name,
    SIGNS(X)
#undef X
    SIGN_COUNT
} Sign;

typedef enum {
    QUESTION_FIT,
    QUESTION_LEAD,
    QUESTION_NEED,
    QUESTION_COUNT
} Question;

/* One of the best matches, and what speaks for it. */
typedef struct {
    uint32_t skill;
    int32_t seed;                  /* its score before vectors and edges */
    float words, phrases, against; /* the weight of the task's that it has */
    float name_cover;              /* how much of its name the task holds, from 0 to 1 */
    float example, counterexample; /* how like the task its likest is, from 0 to 1 */
    float meaning;                 /* what the encoder adds */
    float evidence;                /* from all of those */
    float need;                    /* if it is the best of a part: the chance that it is needed */
    float promise;                 /* the same, or some of it if it is nearly the best */
    float confidence;
    float signs[SIGN_COUNT]; /* of the first, and of the best of a part */
} Candidate;

typedef struct {
    uint32_t skill;
    float share; /* of all the leaders' influence */
} Leader;

struct Searcher {
    Cursor *cursor;
    const Kernels *kernels;
    Analyzer *analyzer;
    Index index;
    EncoderSearch *encoder; /* NULL if the artifact has none */

    uint32_t view;                              /* a serial number */
    const char *const *paths, *const *metadata; /* borrowed, for the length of a public call */
    bool view_is_plain;                         /* it has no pin, exclusion or filter */
    Buffer pins;                                /* uint32_t */

    Mark *marks; /* in the order in which they were made, so that few pages are touched */
    uint32_t mark_count;

    /* By skill. */
    Verdict *verdicts;
    uint32_t *mark_places; /* each holds only if the mark there is its skill's */
    int32_t *scores; /* first the seeds, from the text and the host; later stages add to them */
    int32_t *scratch;
    uint8_t *labels; /* all 0, but for a moment within a stage */

    Candidate candidates[CANDIDATES];
    uint8_t impacts[QUERY_TERMS][CANDIDATES]; /* of the query's best terms */
    uint32_t candidate_count, first;
    float meaning_weight; /* of a cosine of the encoder's; 0 if that took no part */

    uint32_t skipped; /* SKILLRT_STAGE_* */
    int32_t unit;     /* the best seed's score */
    Leader leaders[LEADERS];
    uint32_t leader_count;

    Scored *shortlist, *picked; /* select_best's heap, and its last result */
    uint32_t picked_count;
    uint32_t reach; /* how many of the best seeds have their vectors read; 0 if every skill has */
    Scored *queue;  /* for closing; it has room for each skill twice */
    Buffer hits, why;
    Query *query; /* NULL until the first search, as are the analyser and the index */
};

static inline bool searcher_runs(const Searcher *searcher, uint32_t stage) {
    return !(searcher->skipped & stage);
}

static inline Mark *searcher_mark(Searcher *searcher, uint32_t skill) {
    uint32_t *place = &searcher->mark_places[skill];
    if (*place >= searcher->mark_count || searcher->marks[*place].skill != skill)
        searcher->marks[ *place = searcher->mark_count++] = (Mark){.skill = skill};
    return &searcher->marks[*place];
}

/* view.c */
skillrt_reason view_judge(Searcher *searcher, uint32_t skill);

static inline skillrt_reason view_reason(Searcher *searcher, uint32_t skill) {
    Verdict verdict = searcher->verdicts[skill];
    return verdict.view == searcher->view ? verdict.reason : view_judge(searcher, skill);
}

/* select.c */

/* Fills `picked` with up to `limit` visible skills above 0, best first. Returns how many. */
uint32_t select_best(Searcher *searcher, uint32_t limit);

/* A heap with the best on top. */
void heap_push(Scored *heap, size_t *count, Scored item);
Scored heap_pop(Scored *heap, size_t *count);

/* Adds what a term gives to each candidate. */
static inline void add_evidence(float *restrict sums, const uint8_t *restrict impacts,
                                float worth) {
    for (size_t c = 0; c < CANDIDATES; c++)
        sums[c] += worth / IMPACT_UNIT * (float)impacts[c];
}

/* The stages. `per_weight` is the score that evidence of 1 comes to. */
void seed_scores(Searcher *searcher, const skillrt_query *query);
void weigh_candidates(Searcher *searcher, float per_weight);
void add_semantic_scores(Searcher *searcher);
void spread_scores(Searcher *searcher);
void judge_candidates(Searcher *searcher);
void close_ranking(Searcher *searcher, uint32_t limit);

/* The searcher's `reach` for this limit on hits. */
uint32_t semantic_reach(const Index *index, uint32_t limit);

/* How much of the way to the leader's score an entry of its row rises: below 1. */
static inline float spread_rise(Leader leader, const SpreadRecord *entry) {
    float pull = SPREAD_WEIGHT * leader.share * (float)entry->mass / SPREAD_UNIT;
    return SPREAD_LIMIT * pull / (1 + pull);
}

#endif
