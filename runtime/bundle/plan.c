#include "runtime/bundle/plan.h"

#include "runtime/artifact/edges.h"
#include "runtime/bundle/markup.h"
#include "runtime/search/search.h"

#define MAX_SECTION_DEPTH 6

enum {
    ROW_FILE,
    ROW_HEADING,
    ROW_BODY,
    ROWS
};

static uint64_t key_of(uint32_t atom, unsigned row) {
    return ((uint64_t)atom + 1) * ROWS + row;
}

static Thing whole(uint32_t skill) {
    return (Thing){skill, NONE};
}

static skillrt_ref ref_of(Thing thing) {
    return thing.atom == NONE ? (skillrt_ref){SKILLRT_SKILL, thing.skill}
                              : (skillrt_ref){SKILLRT_ATOM, thing.atom};
}

/* What the agent will have that opposes the thing by this verb; its skill is NONE if nothing does.
 */
static Thing find_opponent(Bundler *b, Thing thing, Verb verb) {
    const Part *part = part_for(b, thing.skill);
    const SkillRecord *record = part && part->has_conflicts ? part->record : NULL;
    for (Direction direction = OUTGOING; record && direction <= INCOMING; direction++) {
        Range edges = edges_with_verbs(b->cursor, record, direction, verb, verb);
        for (uint32_t i = edges.first; i < range_end(edges); i++) {
            const EdgeRecord *edge = edge_toward(b->cursor, direction, i);
            Thing ends[] = {{edge->from, edge->from_atom}, {edge->to, edge->to_atom}};
            Thing other = ends[direction == OUTGOING];
            unsigned seen = STATE_PRESENT | STATE_HAD | (other.atom == NONE ? STATE_HEADED : 0U);
            if (edge->origin != ORIGIN_INFERRED && ends[direction].atom == thing.atom &&
                (state_of(b, other) & seen) && memcmp(&other, &thing, sizeof thing) != 0)
                return other;
        }
    }
    return whole(NONE);
}

/* To require a heading is to require its section, with all its parts and subsections. */
static void queue_section(Bundler *b, Need need) {
    bundler_push(b, &b->needs, &need, sizeof need);
    const AtomRecord *first = need.thing.atom == NONE ? NULL : atom_at(b->cursor, need.thing.atom);
    if (!first || first->part != 1 || !first->level || (first->flags & ATOM_EXPLICIT_ID))
        return;
    uint32_t end = range_end(file_at(b->cursor, file_of_atom(b->cursor, need.thing.atom))->atoms);
    while (++need.thing.atom < end && cursor_ok(b->cursor)) {
        const AtomRecord *next = atom_at(b->cursor, need.thing.atom);
        if (next->part == 1 && next->level <= first->level)
            break;
        if (next->tokens)
            bundler_push(b, &b->needs, &need, sizeof need);
    }
}

static void queue_requirements(Bundler *b, Thing thing) {
    if (thing.atom == NONE && (state_of(b, thing) & STATE_EXPLORED))
        return;
    if (thing.atom == NONE)
        state_add(b, thing, STATE_EXPLORED);
    if (b->skips_closure)
        return;
    Range edges = requirements_of(b->cursor, skill_at(b->cursor, thing.skill), thing.atom);
    for (uint32_t i = edges.first; i < range_end(edges); i++) {
        const EdgeRecord *edge = edge_at(b->cursor, i);
        Need need = {{edge->to, edge->to_atom}, thing.skill, SKILLRT_FULL};
        if (edge->origin != ORIGIN_INFERRED)
            queue_section(b, need);
    }
}

static bool place_skill_opening(Bundler *b, uint32_t skill, uint32_t required_by) {
    unsigned state = state_of(b, whole(skill));
    if (state & STATE_HEADED)
        return true;
    state_add(b, whole(skill), STATE_HEADED);
    write_skill_opening(b, skill, required_by, !(state & STATE_HAD));
    Piece *piece = draft_place(&b->draft, skill, 0);
    if (!piece)
        return false;
    piece->item.ref = ref_of(whole(skill));
    piece->item.required_by = required_by;
    write_either(b, "", "</skill>\n");
    return draft_place(&b->draft, skill, KEY_LAST);
}

/* A file's title is left out: the skill's name or the file's path stands in its place. */
static bool place_headings(Bundler *b, Thing thing, uint32_t file_index) {
    const FileRecord *file = file_at(b->cursor, file_index);
    bool in_entry_file = file_index == skill_at(b->cursor, thing.skill)->files.first;
    Thing opening = {thing.skill, file->atoms.first};
    if (!in_entry_file && !(state_of(b, opening) & STATE_FILE_NAMED)) {
        state_add(b, opening, STATE_FILE_NAMED);
        write_file_heading(b, file);
        if (!draft_place(&b->draft, thing.skill, key_of(opening.atom, ROW_FILE)))
            return false;
    }
    const AtomRecord *record = atom_at(b->cursor, thing.atom);
    Thing section = {thing.skill, thing.atom - MIN(record->part - 1U, thing.atom - opening.atom)};
    for (unsigned depth = 0; depth < MAX_SECTION_DEPTH && !(state_of(b, section) & STATE_HEADED);
         depth++) {
        record = atom_at(b->cursor, section.atom);
        state_add(b, section, STATE_HEADED);
        bool is_title =
            record->level == 1 && section.atom <= opening.atom + 1 &&
            (section.atom == opening.atom || atom_at(b->cursor, opening.atom)->level == 0);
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
    bool has_title = state_of(b, whole(atom.skill)) & STATE_LISTS;
    if (!has_title) {
        state_add(b, whole(atom.skill), STATE_LISTS);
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

/* A script or an asset is present when the agent knows where to get it. */
static Piece *place_atom(Bundler *b, Need need) {
    Thing thing = need.thing;
    const AtomRecord *record = atom_at(b->cursor, thing.atom);
    if (record->kind == KIND_TOOL || record->kind == KIND_ASSET)
        return plan_point_at(b, thing, ref_of(thing));
    uint32_t file =
        file_of_atom_among(b->cursor, skill_at(b->cursor, thing.skill)->files, thing.atom);
    Showing showing = {file_at(b->cursor, file), thing.atom, need.level,
                       record->tokens ? body_twin(b, record) : NONE,
                       find_opponent(b, thing, VERB_CONTRADICTS).atom};
    bool is_long = showing.twin == NONE && need.level == SKILLRT_FULL;
    /* Trimming and leaving out directives make the text a little shorter than the body. */
    if (is_long && !(record->flags & ATOM_DIRECTIVES) && record->tokens > 2 &&
        !draft_may_fit(&b->draft, record->tokens - 2))
        return NULL;
    if (!place_headings(b, thing, file))
        return NULL;
    write_atom(b, &showing);
    Piece *piece = draft_place(&b->draft, thing.skill, key_of(thing.atom, ROW_BODY));
    if (!piece)
        return NULL;
    piece->item.ref = ref_of(thing);
    piece->item.level = need.level;
    piece->item.contradicts = showing.contradicts;
    if (is_long)
        body_remember(b, thing.atom);
    return piece;
}

/* The skill is present already, or on its way. */
static skillrt_reason add_atom(Bundler *b, Need need) {
    Thing thing = need.thing;
    unsigned state = state_of(b, thing);
    if (state & STATE_PRESENT)
        return SKILLRT_SHOWN;
    if (!(state & STATE_HAD)) {
        if (find_opponent(b, thing, VERB_CONFLICTS).skill != NONE)
            return SKILLRT_CONFLICT;
        Piece *piece = place_skill_opening(b, thing.skill, NONE) ? place_atom(b, need) : NULL;
        if (!piece)
            return SKILLRT_OVER_BUDGET;
        piece->item.required_by = need.required_by;
    }
    state_add(b, thing, STATE_PRESENT);
    if (atom_at(b->cursor, thing.atom)->flags & ATOM_LINKED)
        queue_requirements(b, thing);
    return SKILLRT_SHOWN;
}

static skillrt_reason add_description(Bundler *b, uint32_t skill, uint32_t required_by) {
    skillrt_reason reason = search_visibility(b->searcher, skill);
    if (state_of(b, whole(skill)) & STATE_HAD)
        return SKILLRT_SHOWN;
    if (reason != SKILLRT_SHOWN)
        return reason;
    if (find_opponent(b, whole(skill), VERB_CONFLICTS).skill != NONE)
        return SKILLRT_CONFLICT;
    return place_skill_opening(b, skill, required_by) ? SKILLRT_SHOWN : SKILLRT_OVER_BUDGET;
}

/* The next binding rule of a skill from `atom` on, or NONE; start with 0. */
static uint32_t next_binding_rule(Bundler *b, uint32_t skill, uint32_t atom) {
    Range atoms = file_at(b->cursor, skill_at(b->cursor, skill)->files.first)->atoms;
    for (atom = MAX(atom, atoms.first); atom < range_end(atoms); atom++)
        if (atom_at(b->cursor, atom)->flags & ATOM_BINDING)
            return atom;
    return NONE;
}

/* Of two rules of one skill that conflict, the first stands; else the skill could never come. */
static skillrt_reason add_binding_rule(Bundler *b, Thing rule) {
    Need need = {rule, NONE, SKILLRT_FULL};
    skillrt_reason reason = add_atom(b, need);
    if (reason != SKILLRT_CONFLICT || find_opponent(b, rule, VERB_CONFLICTS).skill != rule.skill)
        return reason;
    plan_omit(b, need, reason, true);
    return SKILLRT_SHOWN;
}

static skillrt_reason add_skill(Bundler *b, uint32_t skill, uint32_t required_by) {
    if (state_of(b, whole(skill)) & STATE_PRESENT)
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

skillrt_reason plan_add(Bundler *b, Need need) {
    Thing thing = need.thing;
    Checkpoint checkpoint = checkpoint_take(b);
    /* A rule needs no other rule beside it; anything else comes only with all of them. */
    bool is_lone_rule = thing.atom != NONE && (state_of(b, whole(thing.skill)) & STATE_HEADED) &&
                        (atom_at(b->cursor, thing.atom)->flags & ATOM_BINDING);
    skillrt_reason reason =
        is_lone_rule ? SKILLRT_SHOWN : add_skill(b, thing.skill, need.required_by);
    if (reason == SKILLRT_SHOWN && thing.atom != NONE) {
        /* Having a hidden skill does not open its other files. */
        if (!(state_of(b, thing) & STATE_HAD))
            reason = search_visibility(b->searcher, thing.skill);
        if (reason == SKILLRT_SHOWN)
            reason = add_atom(b, need);
    }
    if (reason != SKILLRT_SHOWN)
        checkpoint_restore(b, checkpoint);
    return reason;
}

skillrt_reason plan_add_description(Bundler *b, uint32_t skill) {
    Checkpoint checkpoint = checkpoint_take(b);
    skillrt_reason reason = add_description(b, skill, NONE);
    if (reason != SKILLRT_SHOWN) {
        checkpoint_restore(b, checkpoint);
        return reason;
    }
    for (uint32_t rule = 0; (rule = next_binding_rule(b, skill, rule)) != NONE; rule++)
        bundler_push(b, &b->needs, &(Need){{skill, rule}, skill, SKILLRT_FULL}, sizeof(Need));
    queue_requirements(b, whole(skill));
    return reason;
}

/* What an omitted thing requires is required all the same, unless the agent can never have it. */
void plan_omit(Bundler *b, Need need, skillrt_reason reason, bool required) {
    if (required && (state_of(b, need.thing) & STATE_OMITTED))
        return;
    skillrt_item item = {ref_of(need.thing), .reason = reason, .required_by = need.required_by,
                         .contradicts = NONE, .required = required};
    bundler_push(b, &b->omitted, &item, sizeof item);
    if (required)
        state_add(b, need.thing, STATE_OMITTED);
    if (required && reason == SKILLRT_OVER_BUDGET)
        queue_requirements(b, need.thing);
}

static bool take_need(Bundler *b, Need *need) {
    if (b->needs_met == ITEM_COUNT(Need, b->needs) || !cursor_ok(b->cursor))
        return false;
    *need = ITEMS(Need, b->needs)[b->needs_met++];
    return true;
}

skillrt_reason plan_complete(Bundler *b, Checkpoint checkpoint) {
    for (Need need; take_need(b, &need);) {
        skillrt_reason reason = plan_add(b, need);
        if (reason_hides(reason)) {
            plan_omit(b, need, reason, true);
        } else if (reason != SKILLRT_SHOWN) {
            checkpoint_restore(b, checkpoint);
            return reason;
        }
    }
    return SKILLRT_SHOWN;
}

skillrt_reason plan_add_whole(Bundler *b, Need need) {
    Checkpoint checkpoint = checkpoint_take(b);
    skillrt_reason reason = plan_add(b, need);
    return reason == SKILLRT_SHOWN ? plan_complete(b, checkpoint) : reason;
}

void plan_settle(Bundler *b) {
    for (Need need; take_need(b, &need);) {
        skillrt_reason reason =
            state_of(b, need.thing) & STATE_OMITTED ? SKILLRT_SHOWN : plan_add(b, need);
        if (reason != SKILLRT_SHOWN)
            plan_omit(b, need, reason, true);
    }
}
