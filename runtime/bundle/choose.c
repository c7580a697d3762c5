/*
 * How to think about it: the budget is a ceiling, and the choices are made in order of how much the
 * agent would miss them. Nothing is weighed against anything of another rank.
 *
 * The leaders are the skills that the task is about, one for each of its needs. An author wrote
 * each SKILL.md to be read from top to bottom, so a leader comes whole if it can. If it cannot, its
 * procedure does. Then the runners-up get a line each, in case the leader is wrong. Then come the
 * leaders' answers: the few atoms that match the task best, in whatever file. A leader that came in
 * part goes on with its first steps and, if the search is sure of it, with the rest of SKILL.md by
 * worth. Prerequisites are present early on, by their descriptions and binding rules, and get their
 * bodies last.
 *
 * A skill that led an earlier turn gets only its answers. So a conversation pays for a skill once,
 * and after that for what each turn newly asks.
 */
#include "runtime/bundle/choose.h"

#include "runtime/artifact/edges.h"
#include "runtime/bundle/appraise.h"
#include "runtime/bundle/markup.h"
#include "runtime/bundle/outline.h"
#include "runtime/bundle/plan.h"

/* In percent of the budget. */
#define EARLY_SHARE 30    /* the most that prerequisites may fill before a leader has its body */
#define LINES_SHARE 8     /* for runners-up, beside a leader that is not whole */
#define OPTIONAL_SHARE 93 /* beyond it, only what must be whole; the rest is kept for ids */

#define MAX_ANSWERS 3
#define MIN_ANSWER_MATCH 0.65F
#define MAX_SECTION_TOKENS 700 /* up to which an atom brings the rest of its section */
#define CONFIDENT 0.4
#define MIN_ATOM_TOKENS 24

/* Notes the point to go back to, should the notes at the end need the room. */
static Checkpoint begin_choice(Bundler *b) {
    Checkpoint checkpoint = checkpoint_take(b);
    bundler_push(b, &b->choices, &checkpoint, sizeof checkpoint);
    return checkpoint;
}

typedef enum {
    PORTION_STEPS,
    PORTION_METHODS,
    PORTION_ALL
} Portion;

static bool is_wanted(Bundler *b, Thing thing, Portion portion) {
    const SkillRecord *skill = skill_at(b->cursor, thing.skill);
    if (agent_will_have(b, thing) || !says_something(b->cursor, skill, thing.atom))
        return false;
    if (portion == PORTION_STEPS)
        return is_in_procedure(b->cursor, skill, thing.atom);
    return portion == PORTION_ALL || atom_at(b->cursor, thing.atom)->kind == KIND_METHOD;
}

/* Takes that portion of a SKILL.md, or none of it. The sum saves decoding what cannot fit. */
static bool take_portion(Bundler *b, uint32_t skill, Portion portion) {
    Range atoms = entry_atoms(b->cursor, skill);
    uint64_t tokens = 0;
    for (Thing thing = {skill, atoms.first}; thing.atom < range_end(atoms); thing.atom++) {
        const AtomRecord *record = atom_at(b->cursor, thing.atom);
        if (is_wanted(b, thing, portion) && !(record->flags & ATOM_DIRECTIVES) &&
            body_twin(b, record) == NONE)
            tokens += MAX(record->tokens, 2U) - 2;
    }
    Checkpoint checkpoint = checkpoint_take(b);
    bool fits = draft_may_fit(&b->draft, tokens);
    for (Thing thing = {skill, atoms.first}; fits && thing.atom < range_end(atoms); thing.atom++)
        if (is_wanted(b, thing, portion)) {
            begin_choice(b);
            fits = plan_add(b, thing) != SKILLRT_OVER_BUDGET;
        }
    if (!fits)
        checkpoint_restore(b, checkpoint);
    return fits;
}

static bool has_steps(Bundler *b, uint32_t skill) {
    Range atoms = entry_atoms(b->cursor, skill);
    for (uint32_t atom = atoms.first; atom < range_end(atoms); atom++)
        if (is_in_procedure(b->cursor, skill_at(b->cursor, skill), atom))
            return true;
    return false;
}

/* A skill's procedure is its steps; or, if it has none, its methods. */
static void take_body(Bundler *b, uint32_t skill) {
    if (!take_portion(b, skill, PORTION_ALL))
        take_portion(b, skill, has_steps(b, skill) ? PORTION_STEPS : PORTION_METHODS);
}

static bool take_atom(Bundler *b, Thing thing) {
    if (agent_will_have(b, thing) || body_twin(b, atom_at(b->cursor, thing.atom)) != NONE)
        return false;
    Checkpoint checkpoint = begin_choice(b);
    if (plan_add_closed(b, thing))
        return true;
    checkpoint_restore(b, checkpoint);
    return false;
}

static void take_rest_of_section(Bundler *b, Thing thing) {
    Range atoms = skill_at(b->cursor, thing.skill)->atoms;
    uint32_t first = section_of(b->cursor, thing.atom), end = first, tokens = 0;
    do
        tokens += atom_at(b->cursor, end++)->tokens;
    while (tokens <= MAX_SECTION_TOKENS && range_holds(atoms, end) &&
           atom_at(b->cursor, end)->part > 1);
    for (thing.atom = first; tokens <= MAX_SECTION_TOKENS && thing.atom < end; thing.atom++)
        if (is_wanted(b, thing, PORTION_ALL))
            take_atom(b, thing);
}

static void take_checks(Bundler *b, Thing thing) {
    Range edges =
        edges_from(b->cursor, skill_at(b->cursor, thing.skill), VERB_VALIDATES_WITH, thing.atom);
    for (uint32_t i = edges.first; i < range_end(edges); i++) {
        const EdgeRecord *edge = edge_at(b->cursor, i);
        if (edge->to == thing.skill && edge->to_atom != NONE)
            take_atom(b, (Thing){edge->to, edge->to_atom});
    }
}

/* An atom comes with what it requires. Its checks and its section follow if they fit. */
static void take_offer(Bundler *b, Thing thing) {
    if (take_atom(b, thing)) {
        take_checks(b, thing);
        take_rest_of_section(b, thing);
    }
}

/* An answer that the agent has already counts too, so the same question brings nothing new. */
static void take_answers(Bundler *b, uint32_t skill) {
    Offer offer;
    for (uint32_t nth = 0, found = 0; found < MAX_ANSWERS && offer_at(b, skill, nth, &offer); nth++)
        if (offer.match >= MIN_ANSWER_MATCH) {
            take_offer(b, (Thing){skill, offer.atom});
            found++;
        }
}

/* Of a procedure that is too long, the agent needs the start first. */
static void take_first_steps(Bundler *b, uint32_t skill) {
    Range atoms = entry_atoms(b->cursor, skill);
    for (Thing thing = {skill, atoms.first}; thing.atom < range_end(atoms); thing.atom++)
        if (is_wanted(b, thing, PORTION_STEPS) &&
            body_twin(b, atom_at(b->cursor, thing.atom)) == NONE && !take_atom(b, thing))
            return;
}

static bool is_confident(Bundler *b, uint32_t skill) {
    const Candidate *candidate = candidate_for(b, skill);
    return candidate && candidate->hit && candidate->hit->confidence >= CONFIDENT;
}

/* The leaders take turns, each with the best that is left of its SKILL.md. */
static void fill(Bundler *b, const Lineup *lineup) {
    bool goes_on = true;
    for (uint32_t nth = 0; goes_on && draft_may_fit(&b->draft, MIN_ATOM_TOKENS); nth++) {
        goes_on = false;
        for (uint32_t i = 0; i < lineup->leader_count; i++) {
            uint32_t skill = lineup->skills[i];
            Offer offer;
            if (!state_has(b, whole(skill), STATE_LEADS) || !is_confident(b, skill) ||
                !offer_at(b, skill, nth, &offer))
                continue;
            if (range_holds(entry_atoms(b->cursor, skill), offer.atom))
                take_offer(b, (Thing){skill, offer.atom});
            goes_on = true;
        }
    }
}

/* In a later turn, a doubtful newcomer gets little. It can still lead when it is asked for. */
static void take_leader(Bundler *b, const Lineup *lineup, uint32_t rank) {
    uint32_t skill = lineup->skills[rank];
    bool is_insisted = rank < lineup->insisted;
    draft_allow(&b->draft, is_insisted ? 100 : OPTIONAL_SHARE);
    if (!is_insisted)
        begin_choice(b);
    if (plan_add(b, whole(skill)) != SKILLRT_SHOWN || state_has(b, whole(skill), STATE_LED_BEFORE))
        return;
    draft_allow(&b->draft, EARLY_SHARE);
    plan_settle(b);
    if (!lineup->is_later_turn || is_confident(b, skill)) {
        state_add(b, whole(skill), STATE_LEADS);
        draft_allow(&b->draft, is_insisted ? 100 : OPTIONAL_SHARE);
    }
    take_body(b, skill);
    draft_allow(&b->draft, 100);
    plan_settle(b);
}

/* Leaders too, if there was no room for them. */
static void name_runners_up(Bundler *b, const Lineup *lineup) {
    Checkpoint checkpoint = begin_choice(b);
    uint64_t start = draft_percent_used(&b->draft);
    bool is_tight = !has_whole_entry(b, lineup->skills[0]);
    write_either(b, "# Other skills that may fit, to fetch by id\n\n", "");
    bool has_title = draft_place(&b->draft, GROUP_RUNNERS_UP, 0), has_line = false;
    for (uint32_t i = 0; has_title && i < lineup->count; i++) {
        Thing skill = whole(lineup->skills[i]);
        if (state_has(b, skill, STATE_HEADED | STATE_HAD | STATE_KNOWN | STATE_NAMED) ||
            plan_obstacle(b, skill) != SKILLRT_SHOWN)
            continue;
        if (has_line)
            begin_choice(b);
        write_runner_up(b, skill.skill);
        Piece *piece = draft_place(&b->draft, GROUP_RUNNERS_UP, 0);
        if (!piece)
            break;
        piece->item.ref = ref_of(skill);
        piece->item.level = SKILLRT_SUMMARY;
        state_add(b, skill, STATE_NAMED);
        has_line = true;
        if (is_tight && draft_percent_used(&b->draft) >= start + LINES_SHARE)
            break;
    }
    if (!has_line)
        checkpoint_restore(b, checkpoint);
}

static void take_prerequisite_bodies(Bundler *b) {
    for (uint32_t i = 0; i < candidate_count(b) && draft_may_fit(&b->draft, MIN_ATOM_TOKENS); i++) {
        Thing skill = whole(candidate_at(b, i)->skill);
        const skillrt_hit *hit = candidate_at(b, i)->hit;
        bool is_leader = hit && hit->need != NONE && hit->required_by == NONE;
        if (!is_leader && state_has(b, skill, STATE_HEADED) && state_has(b, skill, STATE_PRESENT) &&
            !state_has(b, skill, STATE_LEADS | STATE_HAD) &&
            !take_portion(b, skill.skill, PORTION_ALL))
            take_answers(b, skill.skill);
    }
}

void choose_contents(Bundler *b, const Lineup *lineup) {
    for (uint32_t i = 0; i < lineup->insisted; i++)
        plan_insist(b, lineup->skills[i]);
    for (uint32_t i = 0; i < lineup->leader_count; i++)
        take_leader(b, lineup, i);
    draft_allow(&b->draft, 100);
    plan_settle(b);

    name_runners_up(b, lineup);

    draft_allow(&b->draft, OPTIONAL_SHARE);
    for (uint32_t i = 0; i < lineup->leader_count; i++)
        if (state_has(b, whole(lineup->skills[i]), STATE_PRESENT))
            take_answers(b, lineup->skills[i]);
    for (uint32_t i = 0; i < lineup->leader_count; i++)
        if (state_has(b, whole(lineup->skills[i]), STATE_LEADS))
            take_first_steps(b, lineup->skills[i]);
    fill(b, lineup);
    take_prerequisite_bodies(b);
    draft_allow(&b->draft, 100);
    plan_settle(b);
}
