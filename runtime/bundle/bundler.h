/*
 * The scratch space of bundles and catalogs: what is known of each skill and atom that has been
 * looked at, and how to take that back.
 *
 * A bundle is made in three layers. choose.c decides what is worth having. plan.c adds it together
 * with all that it obliges, or not at all. markup.c writes each piece into the draft.
 */
#ifndef RUNTIME_BUNDLE_BUNDLER_H
#define RUNTIME_BUNDLE_BUNDLER_H

#include "runtime/artifact/records.h"
#include "runtime/bundle/bundle.h"
#include "runtime/bundle/draft.h"

#define BODY_BUCKETS 1024

/* A skill as a whole, if `atom` is NONE; else one of its atoms. */
typedef struct {
    uint32_t skill, atom;
} Thing;

typedef struct {
    Thing thing;
    uint32_t required_by; /* a skill; or NONE, for what the query itself asks for */
    bool by_id;           /* it is enough to give the id of the atom's file */
} Requirement;

/* What has become of a thing. A skill is present when its description and binding rules are. */
enum {
    STATE_PRESENT = 1 << 0,  /* in the text or with the agent, and its requirements are queued */
    STATE_HAD = 1 << 1,      /* the agent has it from before */
    STATE_HEADED = 1 << 2,   /* its heading is in the text */
    STATE_OMITTED = 1 << 3,  /* it is in Bundler.omitted */
    STATE_LISTED = 1 << 4,   /* the text gives its id; of a skill, it has a list of ids */
    STATE_EXPLORED = 1 << 5, /* its requirements are queued */

    /* Of a skill. */
    STATE_KNOWN = 1 << 6, /* the agent has some atom of it */
    STATE_NAMED = 1 << 7, /* it has been offered in one line, now or before */
    STATE_LEADS = 1 << 8, /* it is a leader of this bundle, for the first time */
    STATE_LED_BEFORE = 1 << 9,

    /* Of the first atom of a file, of a section, and of the section around a sequence of steps. */
    STATE_FILE_BEGUN = 1 << 10,
    STATE_FILE_LISTED = 1 << 11,
    STATE_SECTION_BEGUN = 1 << 12,
    STATE_STEPS_BEGUN = 1 << 13,
};

/* A skill that the bundle has looked at. */
typedef struct {
    uint32_t skill;
    const SkillRecord *record;
    const skillrt_hit *hit; /* NULL if the search did not list it */
    uint32_t states;        /* in Bundler.states: the skill's own, then one for each atom */
    bool has_conflicts;     /* or contradictions; if not, its edges need no look */
    bool is_appraised;
    Range offers;      /* in Bundler.offers */
    uint32_t position; /* in the text */
    uint64_t cost;     /* of its pieces */
} Candidate;

struct Bundler {
    Cursor *cursor;
    Searcher *searcher;
    skillrt_format format;
    const char *folder; /* from the budget, or NULL */
    bool skips_closure;
    Draft draft;

    uint32_t *candidate_of; /* for each skill: 1 + its index in `candidates`, or 0 */
    Buffer candidates;      /* the hits by rank, then whatever else was met */
    Buffer states;          /* of uint16_t */
    Buffer changes;         /* to states, so that they can be undone */
    Buffer requirements;    /* all that must come, whether it has or not */
    Buffer bodies;          /* those that the agent will have, so that none comes twice */
    uint32_t latest_body[BODY_BUCKETS]; /* by hash: 1 + an index in `bodies`, or 0 */
    Buffer choices;                     /* a Checkpoint before each that could be given up */
    Buffer offers, scores, stack;       /* for appraise.c and order.c */
    Buffer omitted;                     /* of skillrt_item */
    Buffer plain, raw;                  /* text on its way to being escaped, or filled in */

    Buffer text, delivered, items, pointers; /* behind the brief */
    skillrt_brief brief;
};

void bundler_begin(Bundler *b, const skillrt_budget *budget);

/* Makes the brief from the draft and b->omitted. It has no text unless it lists a skill, or
 * abstains. */
const skillrt_brief *bundler_finish(Bundler *b);

/* Appends to one of the arrays above; false and a fault if memory has run out. */
bool bundler_push(Bundler *b, Buffer *array, const void *item, size_t size);

/* Made on first use, which may move the others. NULL and a fault on failure. */
Candidate *candidate_for(Bundler *b, uint32_t skill);

static inline uint32_t candidate_count(const Bundler *b) {
    return ITEM_COUNT(Candidate, b->candidates);
}

static inline Candidate *candidate_at(const Bundler *b, uint32_t index) {
    return &ITEMS(Candidate, b->candidates)[index];
}

static inline Thing whole(uint32_t skill) {
    return (Thing){skill, NONE};
}

static inline skillrt_ref ref_of(Thing thing) {
    return thing.atom == NONE ? (skillrt_ref){SKILLRT_SKILL, thing.skill}
                              : (skillrt_ref){SKILLRT_ATOM, thing.atom};
}

/* Whether it has any of these STATE_* bits. What has not been looked at has none. */
bool state_has(Bundler *b, Thing thing, unsigned bits);
void state_add(Bundler *b, Thing thing, unsigned bits);

static inline bool agent_will_have(Bundler *b, Thing thing) {
    return state_has(b, thing, STATE_PRESENT | STATE_HAD);
}

/* The atom with the same body that the agent will have, or NONE. */
uint32_t body_twin(Bundler *b, const AtomRecord *atom);
void body_remember(Bundler *b, uint32_t atom);

typedef struct {
    uint32_t pieces, requirements;
    size_t changes, bodies, choices, omitted;
} Checkpoint;

Checkpoint checkpoint_take(const Bundler *b);
void checkpoint_restore(Bundler *b, Checkpoint checkpoint);

/* Whether the host keeps the thing from the agent, so that no budget would bring it. */
static inline bool reason_hides(skillrt_reason reason) {
    return reason == SKILLRT_EXCLUDED || reason == SKILLRT_FILTERED || reason == SKILLRT_MANUAL;
}

#endif
