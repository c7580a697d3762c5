#include "runtime/bundle/choose.h"

#include "formats/artifact/vocabulary.h"
#include "formats/text/tokens.h"
#include "runtime/bundle/appraise.h"
#include "runtime/bundle/plan.h"

/* How far each phase may fill the budget, in percent. */
#define LEAD_SHARE 35    /* the best hit's atoms, before its prerequisites are funded */
#define BREADTH_SHARE 82 /* further hits */
#define CONTENT_SHARE 93 /* the rest says what is missing and what to fetch next */

/* A further hit needs this share of the best hit's score, and more the lower it ranks. A long task
 * has several needs. A short one mostly has one, and is served better by depth than by rivals. */
#define MIN_HIT_SCORE 0.42
#define LONG_TASK_STEP 0.035
#define SHORT_TASK_STEP 0.06
#define LONG_TASK_SIZE 400.0  /* bytes */
#define TYPICAL_BUDGET 4000.0 /* above it, the steps shrink */

/* The most that a further hit's description, rules and prerequisites may take. */
#define ENTRY_SHARE 25
#define MIN_ENTRY_FEE 500

#define PREREQUISITE_SCORE 0.45F
#define PULLED_SHARE 0.7F
#define MIN_WORTH 0.02F
#define MIN_CORE_WORTH 0.4F /* a piece of an atom is only of use if the atom matches the task */
#define MAX_FILLED_SKILLS 32
#define MAX_MISSES 12 /* atoms in a row that do not fit, before the budget counts as spent */
#define MAX_NEIGHBOURS 3
#define MAX_OPENING_TOKENS 80
#define MIN_ATOM_TOKENS 24
#define MIN_SKILL_TOKENS 48

static bool is_present(Hydrator *h, Thing thing) {
    return state_of(h, thing) & (STATE_PRESENT | STATE_HAD);
}

typedef skillrt_reason Adder(Hydrator *h, Need need);

/* The rules in an atom's own section, and the rest of a list of steps, come along if they fit. */
static void add_neighbours(Hydrator *h, Thing thing, Adder *add, int step) {
    Range atoms = skill_at(h->context, thing.skill)->atoms;
    bool in_list = true;
    for (int i = 0; i < MAX_NEIGHBOURS; i++) {
        uint32_t later = thing.atom + (step > 0);
        thing.atom = step > 0 ? later : later - 1;
        if (!range_holds(atoms, thing.atom) || atom_at(h->context, later)->part <= 1)
            return;
        const AtomRecord *record = atom_at(h->context, thing.atom);
        in_list &=
            (atom_at(h->context, later)->flags & ATOM_CONTINUES) && record->kind == KIND_METHOD;
        if ((in_list || record->kind == KIND_RULE) && body_twin(h, record) == NONE)
            add(h, (Need){thing, NONE, SKILLRT_FULL});
    }
}

/* A section's opening words, and its parent's, say what the rest is about. */
static void add_openings(Hydrator *h, Thing thing, Adder *add) {
    const AtomRecord *record = atom_at(h->context, thing.atom);
    const uint32_t distances[] = {record->part - 1U, record->parent};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        if (distances[i] == 0 || distances[i] > thing.atom)
            continue;
        Thing opening = {thing.skill, thing.atom - distances[i]};
        record = atom_at(h->context, opening.atom);
        if (record->tokens && record->tokens <= MAX_OPENING_TOKENS && record->level > 1 &&
            !(record->flags & ATOM_BOILERPLATE) && body_twin(h, record) == NONE)
            add(h, (Need){opening, NONE, SKILLRT_FULL});
    }
}

/* An atom in a section that an edge touches may be required later, and must then be whole. */
static bool may_shorten(Hydrator *h, Offer offer) {
    const AtomRecord *record = atom_at(h->context, offer.atom);
    if (!record->core || offer.worth < MIN_CORE_WORTH)
        return false;
    for (uint32_t at = offer.atom; !(record->flags & ATOM_LINKED);
         record = atom_at(h->context, at)) {
        uint32_t back = record->part > 1 ? record->part - 1U : record->parent;
        if (!back || back > at)
            return true;
        at -= back;
    }
    return false;
}

/* By itself, a wrong way would read as advice. */
static bool lacks_remedy(Hydrator *h, Thing thing) {
    if (!atom_at(h->context, thing.atom)->is_counterexample)
        return false;
    Range atoms = skill_at(h->context, thing.skill)->atoms;
    while (range_holds(atoms, ++thing.atom))
        if (!atom_at(h->context, thing.atom)->is_counterexample)
            return !is_present(h, thing);
    return true;
}

/* Takes the skill's best offer, whole if it has at most `largest` tokens. True if it was added. */
static bool take_offer(Hydrator *h, uint32_t skill, Adder *add, uint64_t largest) {
    Part *part = part_for(h, skill);
    Offer offer = *offers_peek(h, part);
    Thing thing = {skill, offer.atom};
    offers_pop(h, part);
    const AtomRecord *record = atom_at(h->context, thing.atom);
    if (is_present(h, thing) || body_twin(h, record) != NONE || lacks_remedy(h, thing))
        return false;
    uint64_t before = h->draft.used.cost;
    bool added =
        record->tokens <= largest && add(h, (Need){thing, NONE, SKILLRT_FULL}) == SKILLRT_SHOWN;
    if (record->tokens > largest && may_shorten(h, offer) &&
        draft_may_fit(&h->draft, record->core / 4U))
        added = add(h, (Need){thing, NONE, SKILLRT_CORE}) == SKILLRT_SHOWN;
    if (added) {
        add_neighbours(h, thing, add, 1);
        add_neighbours(h, thing, add, -1);
        add_openings(h, thing, add);
    }
    if (!(part = part_for(h, skill)))
        return false;
    part->spent += (h->draft.used.cost - before) / COST_PER_TOKEN;
    if (!added && part->passed_count < COUNT_OF(part->passed))
        part->passed[part->passed_count++] = thing.atom;
    return added;
}

static bool has_offer(Hydrator *h, uint32_t skill) {
    Part *part = part_for(h, skill);
    return part && offers_peek(h, part) && context_ok(h->context);
}

static bool take_first_offer(Hydrator *h, uint32_t skill, Adder *add, uint64_t largest) {
    for (unsigned misses = 0; misses < MAX_MISSES && has_offer(h, skill); misses++)
        if (take_offer(h, skill, add, largest))
            return true;
    return false;
}

static uint64_t percent_of_budget(const Hydrator *h, unsigned percent) {
    return draft_budget_tokens(&h->draft) * percent / 100;
}

static uint64_t largest_follower_atom(const Hydrator *h) {
    return MAX(percent_of_budget(h, 12), 300);
}

static void fund_leader(Hydrator *h, uint32_t skill) {
    Need need = {{skill, NONE}, NONE, SKILLRT_FULL};
    if (plan_add(h, need) == SKILLRT_SHOWN) {
        take_first_offer(h, skill, plan_add, percent_of_budget(h, 50));
        return;
    }
    draft_allow(&h->draft, 100);
    skillrt_reason reason = plan_add(h, need);
    if (reason != SKILLRT_SHOWN && (reason = plan_add_description(h, skill)) != SKILLRT_SHOWN)
        plan_omit(h, need, reason, true);
    draft_allow(&h->draft, CONTENT_SHARE);
}

/* Libraries hold copies of one skill in several places; one of them is enough. */
static bool is_copy(Hydrator *h, Ranking ranking, size_t rank) {
    StringRef description = skill_at(h->context, ranking.hits[rank].skill)->description;
    for (size_t i = 0; i < MIN(rank, MAX_FILLED_SKILLS); i++)
        if (skill_at(h->context, ranking.hits[i].skill)->description == description &&
            is_present(h, (Thing){ranking.hits[i].skill, NONE}))
            return true;
    return false;
}

/* A further hit comes with all that it requires and with something to read, or not at all. */
static void fund_follower(Hydrator *h, uint32_t skill) {
    Need need = {{skill, NONE}, NONE, SKILLRT_FULL};
    Checkpoint checkpoint = checkpoint_take(h);
    uint64_t before = h->draft.used.cost;
    skillrt_reason reason =
        draft_may_fit(&h->draft, MIN_SKILL_TOKENS) ? plan_add_whole(h, need) : SKILLRT_OVER_BUDGET;
    uint64_t entry_fee = (h->draft.used.cost - before) / COST_PER_TOKEN;
    if (entry_fee > MAX(percent_of_budget(h, ENTRY_SHARE), MIN_ENTRY_FEE))
        reason = SKILLRT_OVER_BUDGET;
    bool has_rules = checkpoint.bodies < h->bodies.size || (state_of(h, need.thing) & STATE_HAD);
    if (reason == SKILLRT_SHOWN && has_offer(h, skill) &&
        !take_first_offer(h, skill, plan_add_whole, largest_follower_atom(h)) && !has_rules)
        reason = SKILLRT_OVER_BUDGET;
    if (reason != SKILLRT_SHOWN) {
        checkpoint_restore(h, checkpoint);
        plan_omit(h, need, reason, false);
    }
}

/* What a skill's next atom is worth now: less, the more of the budget the skill has had. */
static float next_worth(Hydrator *h, Part *part) {
    if (!(ITEMS(uint8_t, h->states)[part->states] & STATE_PRESENT))
        return 0;
    const Offer *offer = offers_peek(h, part);
    float score = MAX(part->score * (part->is_pulled ? PULLED_SHARE : 1), PREREQUISITE_SCORE);
    float worth = offer ? offer->worth * score * score * score : 0;
    float fair_share = (float)percent_of_budget(h, LEAD_SHARE) + 1;
    return worth < MIN_WORTH ? 0 : worth / (1 + (float)part->spent / fair_share);
}

static void fill(Hydrator *h) {
    for (unsigned misses = 0; misses < MAX_MISSES && draft_may_fit(&h->draft, MIN_ATOM_TOKENS);) {
        uint32_t best = NONE;
        float most = 0;
        for (uint32_t i = 0; i < MIN(ITEM_COUNT(Part, h->parts), MAX_FILLED_SKILLS); i++) {
            Part *part = &ITEMS(Part, h->parts)[i];
            float worth = next_worth(h, part);
            best = worth > most ? part->skill : best;
            most = MAX(most, worth);
        }
        if (best == NONE || !context_ok(h->context))
            return;
        bool is_tight = !draft_may_fit(&h->draft, percent_of_budget(h, 10));
        misses =
            take_offer(h, best, plan_add_whole, percent_of_budget(h, 35)) ? 0 : misses + is_tight;
    }
}

static bool next_offer_fits(Hydrator *h, uint32_t skill) {
    Part *part = part_for(h, skill);
    return part && next_worth(h, part) > 0 && context_ok(h->context) &&
           draft_may_fit(&h->draft, atom_at(h->context, offers_peek(h, part)->atom)->tokens);
}

static void fund_followers(Hydrator *h, Ranking ranking, size_t leading, size_t task_size) {
    double shortness = 1 - MIN((double)task_size / LONG_TASK_SIZE, 1);
    double step = LONG_TASK_STEP + (SHORT_TASK_STEP - LONG_TASK_STEP) * shortness;
    step *= MIN(TYPICAL_BUDGET / (double)(draft_budget_tokens(&h->draft) + 1), 1);
    double bar = MIN_HIT_SCORE;
    for (size_t i = leading; i < ranking.count; i++) {
        const skillrt_hit *hit = &ranking.hits[i];
        Thing skill = {hit->skill, NONE};
        if (is_present(h, skill) && has_offer(h, hit->skill)) {
            take_first_offer(h, hit->skill, plan_add_whole, largest_follower_atom(h));
        } else if (hit->score >= bar && !(state_of(h, skill) & STATE_OMITTED) &&
                   !is_copy(h, ranking, i) &&
                   (hit->required_by == NONE || is_present(h, (Thing){hit->required_by, NONE}))) {
            fund_follower(h, hit->skill);
            bar += step;
        }
    }
}

void choose_contents(Hydrator *h, Ranking ranking, size_t leading, size_t task_size) {
    draft_allow(&h->draft, CONTENT_SHARE);
    for (size_t i = 0; i < leading; i++)
        fund_leader(h, ranking.hits[i].skill);
    draft_allow(&h->draft, LEAD_SHARE);
    while (next_offer_fits(h, ranking.hits[0].skill))
        take_offer(h, ranking.hits[0].skill, plan_add, UINT64_MAX);
    draft_allow(&h->draft, CONTENT_SHARE);
    plan_settle(h);
    draft_allow(&h->draft, BREADTH_SHARE);
    fund_followers(h, ranking, leading, task_size);
    draft_allow(&h->draft, CONTENT_SHARE);
    fill(h);
}
