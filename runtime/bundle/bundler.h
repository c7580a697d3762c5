/*
 * The scratch space of bundles and catalogs.
 *
 * A bundle is made in three layers. choose.c decides what is worth having. plan.c adds it together
 * with all that it obliges, or not at all. markup.c writes each piece into the draft.
 */
#ifndef RUNTIME_BUNDLE_BUNDLER_H
#define RUNTIME_BUNDLE_BUNDLER_H

#include "runtime/artifact/records.h"
#include "runtime/bundle/bundle.h"
#include "runtime/bundle/draft.h"

#define TWIN_BUCKETS 1024
#define MAX_POINTERS 4 /* to atoms of one skill, and to its scripts */

/* What has become of a skill or an atom. */
enum {
    STATE_PRESENT = 1,    /* in the text, or with the agent already, and its needs are noted */
    STATE_HAD = 2,        /* the host says that the agent has it */
    STATE_HEADED = 4,     /* its heading is in the text */
    STATE_FILE_NAMED = 8, /* on a file's first atom: the file's path is in the text */
    STATE_OMITTED = 16,
    STATE_EXPLORED = 32, /* of a skill: its prerequisites have been queued */
    STATE_LISTS = 64,    /* of a skill: its list of ids has a title */
};

/* A skill that the bundle has looked at. */
typedef struct {
    uint32_t skill;
    const SkillRecord *record;
    uint32_t states;    /* in Bundler.states: the skill's own, then one for each atom */
    bool has_conflicts; /* or contradictions; if not, its edges need no look */
    uint32_t position;  /* in the text */
    float score;        /* from the search; 0 if it is only required */
    bool is_pulled;     /* its score is lent by the hit that requires it */
    Range offers;       /* in Bundler.offers: a heap of its atoms that are worth having */
    bool is_appraised;
    uint32_t passed[MAX_POINTERS], passed_count; /* the best of them that did not fit */
    uint64_t spent;                              /* tokens, on those that did */
} Part;

struct Bundler {
    Cursor *cursor;
    Searcher *searcher;
    skillrt_format format;
    bool skips_closure;
    Draft draft;

    uint32_t *part_of; /* for each skill: 1 + its index in `parts`, or 0 */
    Buffer parts;      /* of Part */
    Buffer states;     /* of uint8_t */
    Buffer changes;    /* to states, so that they can be undone */
    Buffer needs;      /* the queue of what must come too */
    uint32_t needs_met;
    Buffer bodies;                /* those in the text, so that none comes twice */
    uint32_t twins[TWIN_BUCKETS]; /* by hash: 1 + the latest index in `bodies`, or 0 */
    Buffer offers, scores, stack; /* for choose.c and order.c */
    Buffer omitted;               /* of skillrt_item */
    Buffer plain;                 /* text on its way to being escaped */

    Buffer text, items, pointers; /* behind the brief */
    skillrt_brief brief;
};

void bundler_begin(Bundler *b, const skillrt_budget *budget);

/* Makes a brief of the draft and b->omitted. With no skill among its pieces, its text is empty. */
const skillrt_brief *bundler_finish(Bundler *b);

/* Whether the host keeps the thing from the agent, so that no budget would bring it. */
static inline bool reason_hides(skillrt_reason reason) {
    return reason != SKILLRT_SHOWN && reason != SKILLRT_OVER_BUDGET && reason != SKILLRT_CONFLICT;
}

/* Appends to one of the arrays above; false and a fault if memory has run out. */
bool bundler_push(Bundler *b, Buffer *array, const void *item, size_t size);

#endif
