/* Measures how well an artifact answers queries whose right skills are known. */
#ifndef COMPILER_TOOLS_EVAL_EVAL_H
#define COMPILER_TOOLS_EVAL_EVAL_H

#include "compiler/support/arena.h"
#include "runtime/host/json.h"
#include "runtime/host/reader.h"

typedef enum {
    MEASURE_HIT,
    MEASURE_RECALL,
    MEASURE_COMPLETE,
    MEASURE_PREREQUISITES,
    MEASURE_BUNDLED,
    MEASURE_ANSWERED,
    MEASURE_FOCUS,
    MEASURE_SILENT,
    MEASURE_COUNT
} Measure;

typedef struct {
    const char *key;    /* in JSON */
    const char *option; /* that sets its threshold */
    const char *label;
    bool has_depth; /* its label goes on with @k */
} MeasureInfo;

extern const MeasureInfo measures[MEASURE_COUNT];

/* A share: `total` is 0 where there was nothing to count. */
typedef struct {
    double part, total;
} Share;

typedef ARRAY(uint32_t) SkillSet;

/* One skill that a query needs; any of several may count as it. */
typedef struct {
    const char *written; /* the first of them */
    SkillSet skills;
    uint32_t rank; /* from 1; 0 if it is not among the hits */
    bool is_bundled;
} Need;

typedef struct {
    const char *id, *text;
    ARRAY(Need) needs; /* none if no skill should be offered */
    uint32_t best;     /* the first hit, or NONE */
    uint32_t offered;  /* the first skill of the bundle, or NONE */
    uint64_t tokens, whole_tokens;
} Trial;

/* How often one skill came first for queries that need another, or none. */
typedef struct {
    uint32_t wanted, got; /* `wanted` is NONE for no skill */
    uint32_t count;
} Confusion;

typedef struct {
    Reader *reader;
    Arena *arena;
    uint32_t limit, skip_stages;
    uint64_t budget;
    double min_confidence;
    double thresholds[MEASURE_COUNT];
    uint64_t max_confusion;

    ARRAY(Trial) trials;
    ARRAY(const char *) unknown; /* gold that names no skill */
    ARRAY(Confusion) confusions; /* the commonest first */
    Share shares[MEASURE_COUNT];
    uint64_t tokens, whole_tokens; /* over all trials */
} Evaluation;

/* Fills `trials` and `unknown`. A failure has been printed. */
ExitStatus read_trials(Evaluation *e, const char *path);

void run_trials(Evaluation *e);

static inline double share_value(Share share) {
    return share.total > 0 ? share.part / share.total : 0;
}

/* A threshold is not met by having no query to count, though prerequisites there need not be. */
static inline bool measure_passes(const Evaluation *e, Measure measure) {
    if (e->shares[measure].total == 0)
        return e->thresholds[measure] == 0 || measure == MEASURE_PREREQUISITES;
    /* A sum of fractions may fall a rounding error short of the threshold that it equals. */
    return share_value(e->shares[measure]) + 1e-9 >= e->thresholds[measure];
}

static inline bool confusions_pass(const Evaluation *e) {
    return e->confusions.count == 0 || e->confusions.items[0].count <= e->max_confusion;
}

void add_evaluation_text(Buffer *out, const Evaluation *e);
json_t *evaluation_json(const Evaluation *e);

#endif
