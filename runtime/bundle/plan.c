#include "runtime/bundle/plan.h"

#include "runtime/artifact/edges.h"
#include "runtime/bundle/markup.h"
#include "runtime/bundle/outline.h"

#define MAX_REQUIRED_REFERENCE 800 /* tokens */

/* What the agent will have that opposes the thing by this verb. Its skill is NONE if none does. */
static Thing find_opponent(Bundler *b, Thing thing, Verb verb) {
    if (thing.atom != NONE && !(atom_at(b->cursor, thing.atom)->flags & ATOM_LINKED))
        return whole(NONE);
    const Candidate *candidate = candidate_for(b, thing.skill);
    const SkillRecord *record = candidate && candidate->has_conflicts ? candidate->record : NULL;
    for (Direction direction = OUTGOING; record && direction <= INCOMING; direction++) {
        Range edges = edges_with_verbs(b->cursor, record, direction, verb, verb);
        for (uint32_t i = edges.first; i < range_end(edges); i++) {
            const EdgeRecord *edge = edge_toward(b->cursor, direction, i);
            Thing ends[] = {{edge->from, edge->from_atom}, {edge->to, edge->to_atom}};
            Thing other = ends[direction == OUTGOING];
            unsigned seen = STATE_PRESENT | STATE_HAD | (other.atom == NONE ? STATE_HEADED : 0U);
            if (edge->origin != ORIGIN_INFERRED && ends[direction].atom == thing.atom &&
                state_has(b, other, seen) && memcmp(&other, &thing, sizeof thing) != 0)
                return other;
        }
    }
    return whole(NONE);
}

skillrt_reason plan_obstacle(Bundler *b, Thing thing) {
    if (state_has(b, thing, STATE_HAD))
        return SKILLRT_SHOWN;
    skillrt_reason reason = search_visibility(b->searcher, thing.skill);
    bool conflicts =
        reason == SKILLRT_SHOWN && find_opponent(b, thing, VERB_CONFLICTS).skill != NONE;
    return conflicts ? SKILLRT_CONFLICT : reason;
}

static void require(Bundler *b, Thing thing, uint32_t required_by) {
    bundler_push(b, &b->requirements, &(Requirement){thing, required_by, false},
                 sizeof(Requirement));
}

/* To require a heading is to require its section, with all its parts and subsections. */
static void require_section(Bundler *b, Thing thing, uint32_t required_by) {
    require(b, thing, required_by);
    uint32_t end = thing.atom == NONE ? 0 : section_end(b->cursor, thing.atom);
    while (end && ++thing.atom < end)
        if (atom_at(b->cursor, thing.atom)->tokens)
            require(b, thing, required_by);
}

/* By itself, a wrong way would read as advice. */
static void require_remedy(Bundler *b, Thing thing) {
    Range atoms = skill_at(b->cursor, thing.skill)->atoms;
    while (range_holds(atoms, thing.atom) && atom_at(b->cursor, thing.atom)->is_counterexample)
        thing.atom++;
    if (range_holds(atoms, thing.atom))
        require(b, thing, thing.skill);
}

/* "Read references/x.md first" is an instruction that the agent can follow, given the id. */
static bool is_long_reference(Cursor *cursor, const EdgeRecord *edge) {
    if (edge->origin != ORIGIN_STATED || edge->from != edge->to || edge->to_atom == NONE ||
        range_holds(file_at(cursor, edge->file)->atoms, edge->to_atom) ||
        range_holds(entry_atoms(cursor, edge->to), edge->to_atom))
        return false;
    Range section = {edge->to_atom, section_end(cursor, edge->to_atom) - edge->to_atom};
    return section.count > 1 && tokens_in(cursor, section) > MAX_REQUIRED_REFERENCE;
}

static void queue_requirements(Bundler *b, Thing thing) {
    if (state_has(b, thing, STATE_EXPLORED))
        return;
    state_add(b, thing, STATE_EXPLORED);
    const AtomRecord *atom = thing.atom == NONE ? NULL : atom_at(b->cursor, thing.atom);
    if (atom && atom->is_counterexample)
        require_remedy(b, thing);
    if (b->skips_closure || (atom && !(atom->flags & ATOM_LINKED)))
        return;
    Range edges =
        edges_from(b->cursor, skill_at(b->cursor, thing.skill), VERB_REQUIRES, thing.atom);
    for (uint32_t i = edges.first; i < range_end(edges); i++) {
        const EdgeRecord *edge = edge_at(b->cursor, i);
        Requirement what = {
            {edge->to, edge->to_atom}, thing.skill, is_long_reference(b->cursor, edge)};
        if (what.by_id)
            bundler_push(b, &b->requirements, &what, sizeof what);
        else if (edge->origin != ORIGIN_INFERRED)
            require_section(b, what.thing, thing.skill);
    }
}

static bool place_skill_opening(Bundler *b, uint32_t skill, uint32_t required_by) {
    if (state_has(b, whole(skill), STATE_HEADED))
        return true;
    state_add(b, whole(skill), STATE_HEADED);
    write_skill_opening(b, skill, required_by, !state_has(b, whole(skill), STATE_HAD));
    Piece *piece = draft_place(&b->draft, skill, 0);
    if (!piece)
        return false;
    piece->item.ref = ref_of(whole(skill));
    piece->item.required_by = required_by;
    write_either(b, "", "</skill>\n");
    return draft_place(&b->draft, skill, KEY_LAST);
}

/* A file's title is left out: the skill's name or the file's path stands in its place. */
static bool place_headings(Bundler *b, Thing thing, const FileRecord *file) {
    Thing top = {thing.skill, file->atoms.first};
    bool in_entry_file = top.atom == skill_at(b->cursor, thing.skill)->atoms.first;
    if (!state_has(b, top, STATE_FILE_BEGUN) && !in_entry_file) {
        write_file_heading(b, file);
        if (!draft_place(&b->draft, thing.skill, key_of(top.atom, ROW_FILE)))
            return false;
    }
    state_add(b, top, STATE_FILE_BEGUN);
    Thing section = {thing.skill, section_of(b->cursor, thing.atom)};
    while (!state_has(b, section, STATE_HEADED) && cursor_ok(b->cursor)) {
        const AtomRecord *record = atom_at(b->cursor, section.atom);
        state_add(b, section, STATE_HEADED);
        bool is_title = record->level == 1 && section.atom <= top.atom + 1 &&
                        (section.atom == top.atom || atom_at(b->cursor, top.atom)->level == 0);
        if (record->level && !is_title) {
            write_section_heading(b, record, in_entry_file);
            if (!draft_place(&b->draft, thing.skill, key_of(section.atom, ROW_HEADING)))
                return false;
        }
        section.atom -= record->parent;
    }
    return true;
}

Piece *plan_point_at(Bundler *b, Thing atom, skillrt_ref ref) {
    Checkpoint checkpoint = checkpoint_take(b);
    bool has_title = state_has(b, whole(atom.skill), STATE_LISTED);
    if (!has_title) {
        state_add(b, whole(atom.skill), STATE_LISTED);
        write_either(b, "To fetch by id:\n", "");
        has_title = draft_place(&b->draft, atom.skill, KEY_LIST);
        write_either(b, "\n", "");
        has_title &= draft_place(&b->draft, atom.skill, KEY_LAST - 1) != NULL;
    }
    write_pointer(b, ref);
    Piece *piece = draft_place(&b->draft, atom.skill, KEY_LIST + key_of(atom.atom, ROW_BODY));
    if (!piece || !has_title) {
        checkpoint_restore(b, checkpoint);
        return NULL;
    }
    piece->item.ref = ref;
    piece->item.level = SKILLRT_SUMMARY;
    return piece;
}

bool plan_offer_next(Bundler *b, Piece *piece, skillrt_ref ref, Range atoms) {
    if (piece) {
        piece->item.ref = ref;
        piece->item.level = SKILLRT_SUMMARY;
        piece->item.reason = SKILLRT_OVER_BUDGET;
        piece->item.tokens = tokens_in(b->cursor, atoms);
    }
    return piece;
}

/* What is absent from a section or sequence is a gap from now on. A rule can stand alone, unless it
 * is cut from a list. */
static void note_begun(Bundler *b, const SkillRecord *skill, Thing thing) {
    unsigned flags = atom_at(b->cursor, thing.atom)->flags;
    if (range_holds(skill->atoms, thing.atom + 1))
        flags |= atom_at(b->cursor, thing.atom + 1)->flags & ATOM_CONTINUES;
    if ((flags & ATOM_CONTINUES) || !(flags & ATOM_BINDING))
        state_add(b, (Thing){thing.skill, section_of(b->cursor, thing.atom)}, STATE_SECTION_BEGUN);
    uint32_t sequence = sequence_of(b->cursor, skill, thing.atom);
    if (sequence != NONE)
        state_add(b, (Thing){thing.skill, sequence}, STATE_STEPS_BEGUN);
}

/* A script or an asset is present when the agent knows where to get it. */
static Piece *place_atom(Bundler *b, Thing thing) {
    const AtomRecord *record = atom_at(b->cursor, thing.atom);
    if (record->kind == KIND_TOOL || record->kind == KIND_ASSET)
        return plan_point_at(b, thing, ref_of(thing));
    const SkillRecord *skill = skill_at(b->cursor, thing.skill);
    const FileRecord *file =
        file_at(b->cursor, file_of_atom_among(b->cursor, skill->files, thing.atom));
    Showing showing = {file, thing.atom, body_twin(b, record),
                       find_opponent(b, thing, VERB_CONTRADICTS).atom};
    /* Trimming makes the text a little shorter than the body. */
    if (showing.twin == NONE && !(record->flags & ATOM_DIRECTIVES) && record->tokens > 2 &&
        !draft_may_fit(&b->draft, record->tokens - 2))
        return NULL;
    if (!place_headings(b, thing, file))
        return NULL;
    write_atom(b, &showing);
    Piece *piece = draft_place(&b->draft, thing.skill, key_of(thing.atom, ROW_BODY));
    if (!piece)
        return NULL;
    piece->item.ref = ref_of(thing);
    piece->item.contradicts = showing.contradicts;
    if (showing.twin == NONE)
        body_remember(b, thing.atom);
    note_begun(b, skill, thing);
    return piece;
}

/* The skill is present already, or on its way. */
static skillrt_reason add_atom(Bundler *b, Thing thing, uint32_t required_by) {
    if (!agent_will_have(b, thing)) {
        skillrt_reason reason = plan_obstacle(b, thing);
        if (reason != SKILLRT_SHOWN)
            return reason;
        Piece *piece = place_skill_opening(b, thing.skill, NONE) ? place_atom(b, thing) : NULL;
        if (!piece)
            return SKILLRT_OVER_BUDGET;
        piece->item.required_by = required_by;
    }
    state_add(b, thing, STATE_PRESENT);
    queue_requirements(b, thing);
    return SKILLRT_SHOWN;
}

/* Of a skill that the agent knows, the opening waits until there is something to put under it. */
static skillrt_reason add_description(Bundler *b, uint32_t skill, uint32_t required_by) {
    skillrt_reason reason = plan_obstacle(b, whole(skill));
    if (reason != SKILLRT_SHOWN || state_has(b, whole(skill), STATE_HAD | STATE_KNOWN))
        return reason;
    return place_skill_opening(b, skill, required_by) ? SKILLRT_SHOWN : SKILLRT_OVER_BUDGET;
}

/* The next binding rule of a skill from `atom` on, or NONE; start with 0. */
static uint32_t next_binding_rule(Bundler *b, uint32_t skill, uint32_t atom) {
    Range atoms = entry_atoms(b->cursor, skill);
    for (atom = MAX(atom, atoms.first); atom < range_end(atoms); atom++)
        if (atom_at(b->cursor, atom)->flags & ATOM_BINDING)
            return atom;
    return NONE;
}

/* Of two rules of one skill that conflict, the first stands; else the skill could never come. */
static skillrt_reason add_binding_rule(Bundler *b, Thing rule) {
    skillrt_reason reason = add_atom(b, rule, NONE);
    if (reason != SKILLRT_CONFLICT || find_opponent(b, rule, VERB_CONFLICTS).skill != rule.skill)
        return reason;
    require(b, rule, NONE);
    return SKILLRT_SHOWN;
}

static skillrt_reason add_skill(Bundler *b, uint32_t skill, uint32_t required_by) {
    if (state_has(b, whole(skill), STATE_PRESENT))
        return SKILLRT_SHOWN;
    skillrt_reason reason = add_description(b, skill, required_by);
    for (uint32_t rule = 0;
         reason == SKILLRT_SHOWN && (rule = next_binding_rule(b, skill, rule)) != NONE; rule++)
        reason = add_binding_rule(b, (Thing){skill, rule});
    if (reason == SKILLRT_SHOWN) {
        state_add(b, whole(skill), STATE_PRESENT);
        queue_requirements(b, whole(skill));
    }
    return reason;
}

/* Unless the agent has been told of it with the skill. */
static bool list_file_of(Bundler *b, Thing thing) {
    uint32_t file = file_of_atom(b->cursor, thing.atom);
    Range atoms = file_at(b->cursor, file)->atoms;
    Thing top = {thing.skill, atoms.first};
    skillrt_ref ref = {SKILLRT_FILE, file};
    if (state_has(b, top, STATE_FILE_LISTED) || !state_has(b, whole(thing.skill), STATE_HEADED))
        return true;
    if (!plan_offer_next(b, plan_point_at(b, top, ref), ref, atoms))
        return false;
    state_add(b, top, STATE_FILE_LISTED);
    return true;
}

static skillrt_reason meet(Bundler *b, Requirement what) {
    if (what.by_id)
        return list_file_of(b, what.thing) ? SKILLRT_SHOWN : SKILLRT_OVER_BUDGET;
    Thing thing = what.thing;
    Checkpoint checkpoint = checkpoint_take(b);
    /* A rule needs no other rule beside it; anything else comes only with all of them. */
    bool is_lone_rule = thing.atom != NONE && state_has(b, whole(thing.skill), STATE_HEADED) &&
                        (atom_at(b->cursor, thing.atom)->flags & ATOM_BINDING);
    skillrt_reason reason =
        is_lone_rule ? SKILLRT_SHOWN : add_skill(b, thing.skill, what.required_by);
    if (reason == SKILLRT_SHOWN && thing.atom != NONE)
        reason = add_atom(b, thing, what.required_by);
    if (reason != SKILLRT_SHOWN)
        checkpoint_restore(b, checkpoint);
    return reason;
}

skillrt_reason plan_add(Bundler *b, Thing thing) {
    return meet(b, (Requirement){thing, NONE, false});
}

/* The queue grows while it is read. */
static bool next_requirement(Bundler *b, uint32_t *at, Requirement *what) {
    if (*at >= ITEM_COUNT(Requirement, b->requirements) || !cursor_ok(b->cursor))
        return false;
    *what = ITEMS(Requirement, b->requirements)[(*at)++];
    return true;
}

bool plan_add_closed(Bundler *b, Thing thing) {
    Checkpoint checkpoint = checkpoint_take(b);
    bool holds = plan_add(b, thing) == SKILLRT_SHOWN;
    Requirement what;
    for (uint32_t at = checkpoint.requirements; holds && next_requirement(b, &at, &what);) {
        skillrt_reason reason = meet(b, what);
        holds = reason == SKILLRT_SHOWN || reason_hides(reason);
    }
    if (!holds)
        checkpoint_restore(b, checkpoint);
    return holds;
}

void plan_insist(Bundler *b, uint32_t skill) {
    if (plan_add(b, whole(skill)) == SKILLRT_SHOWN)
        return;
    Checkpoint checkpoint = checkpoint_take(b);
    if (add_description(b, skill, NONE) != SKILLRT_SHOWN) {
        checkpoint_restore(b, checkpoint);
        require(b, whole(skill), NONE);
        return;
    }
    for (uint32_t rule = 0; (rule = next_binding_rule(b, skill, rule)) != NONE; rule++)
        require(b, (Thing){skill, rule}, skill);
    queue_requirements(b, whole(skill));
}

void plan_settle(Bundler *b) {
    Requirement what;
    for (uint32_t at = 0; next_requirement(b, &at, &what);)
        meet(b, what);
}

void plan_omit(Bundler *b, Requirement what, skillrt_reason reason, bool is_required) {
    skillrt_item item = {ref_of(what.thing), .reason = reason, .required_by = what.required_by,
                         .contradicts = NONE, .required = is_required};
    bundler_push(b, &b->omitted, &item, sizeof item);
    state_add(b, what.thing, STATE_OMITTED);
}

static skillrt_reason why_absent(Bundler *b, Thing thing) {
    skillrt_reason reason = plan_obstacle(b, whole(thing.skill));
    if (reason == SKILLRT_SHOWN)
        reason = plan_obstacle(b, thing);
    bool lacks_rules = !state_has(b, whole(thing.skill), STATE_PRESENT | STATE_HEADED);
    for (uint32_t rule = 0; reason == SKILLRT_SHOWN && lacks_rules &&
                            (rule = next_binding_rule(b, thing.skill, rule)) != NONE;
         rule++)
        reason = plan_obstacle(b, (Thing){thing.skill, rule});
    return reason == SKILLRT_SHOWN ? SKILLRT_OVER_BUDGET : reason;
}

/* What an omitted thing requires is required all the same, unless the agent can never have it. */
void plan_list_omitted(Bundler *b) {
    Requirement what;
    for (uint32_t at = 0; next_requirement(b, &at, &what);) {
        if (state_has(b, what.thing, STATE_PRESENT | STATE_OMITTED) ||
            (what.by_id && list_file_of(b, what.thing)))
            continue;
        skillrt_reason reason = why_absent(b, what.thing);
        if (!state_has(b, what.thing, STATE_HAD))
            plan_omit(b, what, reason, true);
        if (reason == SKILLRT_OVER_BUDGET)
            queue_requirements(b, what.thing);
    }
}

bool has_whole_entry(Bundler *b, uint32_t skill) {
    Range atoms = entry_atoms(b->cursor, skill);
    const SkillRecord *record = skill_at(b->cursor, skill);
    for (Thing thing = {skill, atoms.first}; thing.atom < range_end(atoms); thing.atom++)
        if (!agent_will_have(b, thing) && says_something(b->cursor, record, thing.atom))
            return false;
    return true;
}
