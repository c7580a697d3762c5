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

static bool is_present(Bundler *b, Thing thing) {
    return state_of(b, thing) & (STATE_PRESENT | STATE_HAD);
}

typedef skillrt_reason Adder(Bundler *b, Need need);

/* The rules in an atom's own section, and the rest of a list of steps, come along if they fit. */
static void add_neighbours(Bundler *b, Thing thing, Adder *add, int step) {
    Range atoms = skill_at(b->cursor, thing.skill)->atoms;
    bool in_list = true;
    for (int i = 0; i < MAX_NEIGHBOURS; i++) {
        uint32_t later = thing.atom + (step > 0);
        thing.atom = step > 0 ? later : later - 1;
        if (!range_holds(atoms, thing.atom) || atom_at(b->cursor, later)->part <= 1)
            return;
        const AtomRecord *record = atom_at(b->cursor, thing.atom);
        in_list &=
            (atom_at(b->cursor, later)->flags & ATOM_CONTINUES) && record->kind == KIND_METHOD;
        if ((in_list || record->kind == KIND_RULE) && body_twin(b, record) == NONE)
            add(b, (Need){thing, NONE, SKILLRT_FULL});
    }
}

/* A section's opening words, and its parent's, say what the rest is about. */
static void add_openings(Bundler *b, Thing thing, Adder *add) {
    const AtomRecord *record = atom_at(b->cursor, thing.atom);
    const uint32_t distances[] = {record->part - 1U, record->parent};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        if (distances[i] == 0 || distances[i] > thing.atom)
            continue;
        Thing opening = {thing.skill, thing.atom - distances[i]};
        record = atom_at(b->cursor, opening.atom);
        if (record->tokens && record->tokens <= MAX_OPENING_TOKENS && record->level > 1 &&
            !(record->flags & ATOM_BOILERPLATE) && body_twin(b, record) == NONE)
            add(b, (Need){opening, NONE, SKILLRT_FULL});
    }
}

/* An atom in a section that an edge touches may be required later, and must then be whole. */
static bool may_shorten(Bundler *b, Offer offer) {
    const AtomRecord *record = atom_at(b->cursor, offer.atom);
    if (!record->core || offer.worth < MIN_CORE_WORTH)
        return false;
    for (uint32_t at = offer.atom; !(record->flags & ATOM_LINKED);
         record = atom_at(b->cursor, at)) {
        uint32_t back = record->part > 1 ? record->part - 1U : record->parent;
        if (!back || back > at)
            return true;
        at -= back;
    }
    return false;
}

/* By itself, a wrong way would read as advice. */
static bool lacks_remedy(Bundler *b, Thing thing) {
    if (!atom_at(b->cursor, thing.atom)->is_counterexample)
        return false;
    Range atoms = skill_at(b->cursor, thing.skill)->atoms;
    while (range_holds(atoms, ++thing.atom))
        if (!atom_at(b->cursor, thing.atom)->is_counterexample)
            return !is_present(b, thing);
    return true;
}

/* Takes the skill's best offer, whole if it has at most `largest` tokens. True if it was added. */
static bool take_offer(Bundler *b, uint32_t skill, Adder *add, uint64_t largest) {
    Part *part = part_for(b, skill);
    Offer offer = *offers_peek(b, part);
    Thing thing = {skill, offer.atom};
    offers_pop(b, part);
    const AtomRecord *record = atom_at(b->cursor, thing.atom);
    if (is_present(b, thing) || body_twin(b, record) != NONE || lacks_remedy(b, thing))
        return false;
    uint64_t before = b->draft.used.cost;
    bool added =
        record->tokens <= largest && add(b, (Need){thing, NONE, SKILLRT_FULL}) == SKILLRT_SHOWN;
    if (record->tokens > largest && may_shorten(b, offer) &&
        draft_may_fit(&b->draft, record->core / 4U))
        added = add(b, (Need){thing, NONE, SKILLRT_CORE}) == SKILLRT_SHOWN;
    if (added) {
        add_neighbours(b, thing, add, 1);
        add_neighbours(b, thing, add, -1);
        add_openings(b, thing, add);
    }
    if (!(part = part_for(b, skill)))
        return false;
    part->spent += (b->draft.used.cost - before) / COST_PER_TOKEN;
    if (!added && part->passed_count < COUNT_OF(part->passed))
        part->passed[part->passed_count++] = thing.atom;
    return added;
}

static bool has_offer(Bundler *b, uint32_t skill) {
    Part *part = part_for(b, skill);
    return part && offers_peek(b, part) && cursor_ok(b->cursor);
}

static bool take_first_offer(Bundler *b, uint32_t skill, Adder *add, uint64_t largest) {
    for (unsigned misses = 0; misses < MAX_MISSES && has_offer(b, skill); misses++)
        if (take_offer(b, skill, add, largest))
            return true;
    return false;
}

static uint64_t percent_of_budget(const Bundler *b, unsigned percent) {
    return draft_budget_tokens(&b->draft) * percent / 100;
}

static uint64_t largest_follower_atom(const Bundler *b) {
    return MAX(percent_of_budget(b, 12), 300);
}

static void fund_leader(Bundler *b, uint32_t skill) {
    Need need = {{skill, NONE}, NONE, SKILLRT_FULL};
    if (plan_add(b, need) == SKILLRT_SHOWN) {
        take_first_offer(b, skill, plan_add, percent_of_budget(b, 50));
        return;
    }
    draft_allow(&b->draft, 100);
    skillrt_reason reason = plan_add(b, need);
    if (reason != SKILLRT_SHOWN && (reason = plan_add_description(b, skill)) != SKILLRT_SHOWN)
        plan_omit(b, need, reason, true);
    draft_allow(&b->draft, CONTENT_SHARE);
}

/* Libraries hold copies of one skill in several places; one of them is enough. */
static bool is_copy(Bundler *b, Ranking ranking, size_t rank) {
    StringRef description = skill_at(b->cursor, ranking.hits[rank].skill)->description;
    for (size_t i = 0; i < MIN(rank, MAX_FILLED_SKILLS); i++)
        if (skill_at(b->cursor, ranking.hits[i].skill)->description == description &&
            is_present(b, (Thing){ranking.hits[i].skill, NONE}))
            return true;
    return false;
}

/* A further hit comes with all that it requires and with something to read, or not at all. */
static void fund_follower(Bundler *b, uint32_t skill) {
    Need need = {{skill, NONE}, NONE, SKILLRT_FULL};
    Checkpoint checkpoint = checkpoint_take(b);
    uint64_t before = b->draft.used.cost;
    skillrt_reason reason =
        draft_may_fit(&b->draft, MIN_SKILL_TOKENS) ? plan_add_whole(b, need) : SKILLRT_OVER_BUDGET;
    uint64_t entry_fee = (b->draft.used.cost - before) / COST_PER_TOKEN;
    if (entry_fee > MAX(percent_of_budget(b, ENTRY_SHARE), MIN_ENTRY_FEE))
        reason = SKILLRT_OVER_BUDGET;
    bool has_rules = checkpoint.bodies < b->bodies.size || (state_of(b, need.thing) & STATE_HAD);
    if (reason == SKILLRT_SHOWN && has_offer(b, skill) &&
        !take_first_offer(b, skill, plan_add_whole, largest_follower_atom(b)) && !has_rules)
        reason = SKILLRT_OVER_BUDGET;
    if (reason != SKILLRT_SHOWN) {
        checkpoint_restore(b, checkpoint);
        plan_omit(b, need, reason, false);
    }
}

/* What a skill's next atom is worth now: less, the more of the budget the skill has had. */
static float next_worth(Bundler *b, Part *part) {
    if (!(ITEMS(uint8_t, b->states)[part->states] & STATE_PRESENT))
        return 0;
    const Offer *offer = offers_peek(b, part);
    float score = MAX(part->score * (part->is_pulled ? PULLED_SHARE : 1), PREREQUISITE_SCORE);
    float worth = offer ? offer->worth * score * score * score : 0;
    float fair_share = (float)percent_of_budget(b, LEAD_SHARE) + 1;
    return worth < MIN_WORTH ? 0 : worth / (1 + (float)part->spent / fair_share);
}

static void fill(Bundler *b) {
    for (unsigned misses = 0; misses < MAX_MISSES && draft_may_fit(&b->draft, MIN_ATOM_TOKENS);) {
        uint32_t best = NONE;
        float most = 0;
        for (uint32_t i = 0; i < MIN(ITEM_COUNT(Part, b->parts), MAX_FILLED_SKILLS); i++) {
            Part *part = &ITEMS(Part, b->parts)[i];
            float worth = next_worth(b, part);
            best = worth > most ? part->skill : best;
            most = MAX(most, worth);
        }
        if (best == NONE || !cursor_ok(b->cursor))
            return;
        bool is_tight = !draft_may_fit(&b->draft, percent_of_budget(b, 10));
        misses =
            take_offer(b, best, plan_add_whole, percent_of_budget(b, 35)) ? 0 : misses + is_tight;
    }
}

static bool next_offer_fits(Bundler *b, uint32_t skill) {
    Part *part = part_for(b, skill);
    return part && next_worth(b, part) > 0 && cursor_ok(b->cursor) &&
           draft_may_fit(&b->draft, atom_at(b->cursor, offers_peek(b, part)->atom)->tokens);
}

static void fund_followers(Bundler *b, Ranking ranking, size_t leading, size_t task_size) {
    double shortness = 1 - MIN((double)task_size / LONG_TASK_SIZE, 1);
    double step = LONG_TASK_STEP + (SHORT_TASK_STEP - LONG_TASK_STEP) * shortness;
    step *= MIN(TYPICAL_BUDGET / (double)(draft_budget_tokens(&b->draft) + 1), 1);
    double bar = MIN_HIT_SCORE;
    for (size_t i = leading; i < ranking.count; i++) {
        const skillrt_hit *hit = &ranking.hits[i];
        Thing skill = {hit->skill, NONE};
        if (is_present(b, skill) && has_offer(b, hit->skill)) {
            take_first_offer(b, hit->skill, plan_add_whole, largest_follower_atom(b));
        } else if (hit->score >= bar && !(state_of(b, skill) & STATE_OMITTED) &&
                   !is_copy(b, ranking, i) &&
                   (hit->required_by == NONE || is_present(b, (Thing){hit->required_by, NONE}))) {
            fund_follower(b, hit->skill);
            bar += step;
        }
    }
}

void choose_contents(Bundler *b, Ranking ranking, size_t leading, size_t task_size) {
    draft_allow(&b->draft, CONTENT_SHARE);
    for (size_t i = 0; i < leading; i++)
        fund_leader(b, ranking.hits[i].skill);
    draft_allow(&b->draft, LEAD_SHARE);
    while (next_offer_fits(b, ranking.hits[0].skill))
        take_offer(b, ranking.hits[0].skill, plan_add, UINT64_MAX);
    draft_allow(&b->draft, CONTENT_SHARE);
    plan_settle(b);
    draft_allow(&b->draft, BREADTH_SHARE);
    fund_followers(b, ranking, leading, task_size);
    draft_allow(&b->draft, CONTENT_SHARE);
    fill(b);
}
