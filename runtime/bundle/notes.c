#include "runtime/bundle/notes.h"

#include "formats/artifact/vocabulary.h"
#include "runtime/bundle/appraise.h"
#include "runtime/bundle/markup.h"
#include "runtime/bundle/outline.h"
#include "runtime/bundle/plan.h"

/* The most ids in one gap; the rest of it is counted. */
#define MAX_ENTRY_GAP 16
#define MAX_REFERENCE_GAP 1

#define ASSURED_ABSENCES 6 /* for so many, a choice is given up */
#define MAX_LISTED_ATOMS 3
#define MAX_LISTED_SCRIPTS 6
#define MAX_LISTED_REFERENCES 12
#define MAX_LISTED_DEPTH 3
#define MIN_LISTED_MATCH 0.5F
#define MIN_POINTER_TOKENS 8

static bool is_gap(Bundler *b, const SkillRecord *skill, Thing thing) {
    if (agent_will_have(b, thing) || !says_something(b->cursor, skill, thing.atom) ||
        plan_obstacle(b, thing) != SKILLRT_SHOWN)
        return false;
    if (state_has(b, thing, STATE_OMITTED) ||
        state_has(b, (Thing){thing.skill, section_of(b->cursor, thing.atom)}, STATE_SECTION_BEGUN))
        return true;
    uint32_t sequence = sequence_of(b->cursor, skill, thing.atom);
    return sequence != NONE && state_has(b, (Thing){thing.skill, sequence}, STATE_STEPS_BEGUN);
}

static bool mark_gaps_in(Bundler *b, uint32_t skill, uint32_t file) {
    const SkillRecord *record = skill_at(b->cursor, skill);
    Range atoms = file_at(b->cursor, file)->atoms;
    uint32_t most = file == record->files.first ? MAX_ENTRY_GAP : MAX_REFERENCE_GAP, run = 0;
    for (Thing thing = {skill, atoms.first}; thing.atom <= range_end(atoms); thing.atom++) {
        bool is_past = thing.atom == range_end(atoms);
        if (is_past || state_has(b, thing, STATE_PRESENT | STATE_HEADED)) {
            if (run > most)
                write_gap(b, (skillrt_ref){SKILLRT_FILE, file}, run - most);
            if (run > most && !draft_place(&b->draft, skill, key_of(thing.atom - 1, ROW_BODY)))
                return false;
            run = 0;
        }
        if (is_past || !is_gap(b, record, thing) || ++run > most)
            continue;
        write_gap(b, ref_of(thing), 1);
        Piece *piece = draft_place(&b->draft, skill, key_of(thing.atom, ROW_BODY));
        if (!plan_offer_next(b, piece, ref_of(thing), (Range){thing.atom, 1}))
            return false;
        state_add(b, thing, STATE_LISTED);
    }
    return true;
}

static bool mark_gaps(Bundler *b) {
    for (uint32_t i = 0; i < candidate_count(b); i++) {
        uint32_t skill = candidate_at(b, i)->skill;
        Range files = candidate_at(b, i)->record->files;
        for (uint32_t file = files.first;
             state_has(b, whole(skill), STATE_HEADED) && file < range_end(files); file++) {
            Thing top = {skill, file_at(b->cursor, file)->atoms.first};
            if (state_has(b, top, STATE_FILE_BEGUN) && !mark_gaps_in(b, skill, file))
                return false;
        }
    }
    return true;
}

/* Hidden things have no names, so one line does for them all. */
static bool list_absences(Bundler *b) {
    bool has_hidden = false;
    for (uint32_t i = 0, listed = 0; i < ITEM_COUNT(skillrt_item, b->omitted); i++) {
        const skillrt_item *item = &ITEMS(skillrt_item, b->omitted)[i];
        if (has_hidden && reason_hides(item->reason))
            continue;
        has_hidden |= reason_hides(item->reason);
        if (!listed)
            write_either(b, "# Required, but not included\n\n", "");
        write_absence(b, item);
        if (!draft_place(&b->draft, GROUP_LAST, i))
            return listed >= ASSURED_ABSENCES;
        listed++;
    }
    return true;
}

/* Gives up twice as many choices each time, so that a bundle of very many stays quick. */
static void place_required_notes(Bundler *b) {
    for (uint32_t round = 0;; round++) {
        uint32_t choices = ITEM_COUNT(Checkpoint, b->choices);
        plan_list_omitted(b);
        bool fits = mark_gaps(b);
        if ((list_absences(b) && fits) || !choices || !cursor_ok(b->cursor))
            return;
        uint32_t dropped = MIN(1U << MIN(round / 4, 16U), choices);
        checkpoint_restore(b, ITEMS(Checkpoint, b->choices)[choices - dropped]);
    }
}

static bool point_at(Bundler *b, uint32_t skill, skillrt_ref ref, Range atoms) {
    Thing first = {skill, atoms.first};
    unsigned told = STATE_PRESENT | STATE_HAD | STATE_OMITTED | STATE_LISTED;
    if ((ref.type != SKILLRT_SKILL && state_has(b, first, told)) ||
        !draft_may_fit(&b->draft, MIN_POINTER_TOKENS))
        return false;
    return plan_offer_next(b, plan_point_at(b, first, ref), ref, atoms);
}

static void list_spare_atoms(Bundler *b, uint32_t skill) {
    Offer offer;
    for (uint32_t nth = 0, listed = 0; listed < MAX_LISTED_ATOMS && offer_at(b, skill, nth, &offer);
         nth++)
        if (offer.match >= MIN_LISTED_MATCH &&
            plan_obstacle(b, (Thing){skill, offer.atom}) == SKILLRT_SHOWN)
            listed +=
                point_at(b, skill, (skillrt_ref){SKILLRT_ATOM, offer.atom}, (Range){offer.atom, 1});
}

/* What lies deep in a skill is reached through the files above it. */
static bool is_worth_listing(Slice path) {
    unsigned depth = 0;
    for (Slice rest = path; rest.size; slice_take(&rest, '/'))
        depth += !slice_starts_with(rest, SLICE("../"));
    return depth <= MAX_LISTED_DEPTH &&
           !slice_is_any(path, "CHANGELOG.md HISTORY.md LICENSE.md CONTRIBUTING.md");
}

/* The text names these by their paths, which are no ids. */
static void list_files(Bundler *b, uint32_t skill, bool wants_scripts, uint32_t most) {
    Range files = skill_at(b->cursor, skill)->files;
    for (uint32_t i = files.first + 1; i < range_end(files) && most; i++) {
        const FileRecord *file = file_at(b->cursor, i);
        Thing top = {skill, file->atoms.first};
        if (!is_worth_listing(string_at(b->cursor, file->path)))
            continue;
        if (wants_scripts && !(file->flags & FILE_MARKDOWN) &&
            atom_at(b->cursor, top.atom)->kind == KIND_TOOL)
            most -= point_at(b, skill, ref_of(top), file->atoms);
        else if (!wants_scripts && (file->flags & FILE_MARKDOWN) &&
                 !state_has(b, top, STATE_FILE_BEGUN | STATE_FILE_LISTED))
            most -= point_at(b, skill, (skillrt_ref){SKILLRT_FILE, i}, file->atoms);
    }
}

typedef enum {
    POINT_AT_WHOLE,
    POINT_AT_ATOMS,
    POINT_AT_SCRIPTS,
    POINT_AT_REFERENCES
} Pointers;

static void list_pointers(Bundler *b, uint32_t skill, Pointers pointers) {
    bool leads = state_has(b, whole(skill), STATE_LEADS);
    bool is_new = leads || !state_has(b, whole(skill), STATE_HAD);
    if (pointers == POINT_AT_WHOLE && is_new && !has_whole_entry(b, skill))
        point_at(b, skill, ref_of(whole(skill)), entry_atoms(b->cursor, skill));
    else if (pointers == POINT_AT_SCRIPTS && is_new && (leads || has_whole_entry(b, skill)))
        list_files(b, skill, true, MAX_LISTED_SCRIPTS);
    else if (pointers == POINT_AT_ATOMS && leads)
        list_spare_atoms(b, skill);
    else if (pointers == POINT_AT_REFERENCES && leads)
        list_files(b, skill, false, MAX_LISTED_REFERENCES);
}

/* A runner-up may have come after all, as the prerequisite of a later choice. */
static void erase_outdated_lines(Bundler *b) {
    Piece *title = NULL;
    bool has_line = false;
    for (uint32_t i = 0; i < ITEM_COUNT(Piece, b->draft.pieces); i++) {
        Piece *piece = &ITEMS(Piece, b->draft.pieces)[i];
        if (piece->group != GROUP_RUNNERS_UP)
            continue;
        if (!title)
            title = piece;
        else if (state_has(b, whole(piece->item.ref.index), STATE_HEADED))
            draft_erase(&b->draft, piece);
        else
            has_line = true;
    }
    if (title && !has_line)
        draft_erase(&b->draft, title);
}

void place_notes(Bundler *b) {
    place_required_notes(b);
    erase_outdated_lines(b);
    for (Pointers pointers = POINT_AT_WHOLE; pointers <= POINT_AT_REFERENCES; pointers++)
        for (uint32_t i = 0; i < candidate_count(b) && draft_may_fit(&b->draft, MIN_POINTER_TOKENS);
             i++)
            if (state_has(b, whole(candidate_at(b, i)->skill), STATE_HEADED))
                list_pointers(b, candidate_at(b, i)->skill, pointers);
}
