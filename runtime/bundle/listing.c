#include "runtime/bundle/listing.h"

#include "formats/artifact/vocabulary.h"
#include "runtime/bundle/appraise.h"
#include "runtime/bundle/markup.h"
#include "runtime/bundle/plan.h"

#define MAX_SECOND_CHANCES 4
#define MAX_LISTING_SKILLS 16
#define MAX_LISTED_SCRIPTS 8
#define MAX_LISTED_REFERENCES 12
#define MIN_POINTER_TOKENS 8
#define MIN_POINTER_WORTH 0.2F

static Thing thing_of(Bundler *b, skillrt_ref ref) {
    if (ref.type == SKILLRT_SKILL)
        return (Thing){ref.index, NONE};
    return (Thing){file_at(b->cursor, file_of_atom(b->cursor, ref.index))->skill, ref.index};
}

/* The room that was kept for naming a few absent things may hold the things themselves. */
static void give_second_chances(Bundler *b) {
    uint32_t count = ITEM_COUNT(skillrt_item, b->omitted), required = 0;
    for (uint32_t i = 0; i < count; i++)
        required += ITEMS(skillrt_item, b->omitted)[i].required;
    for (uint32_t i = 0; i < count && required <= MAX_SECOND_CHANCES; i++) {
        skillrt_item item = ITEMS(skillrt_item, b->omitted)[i];
        if (item.required && item.reason == SKILLRT_OVER_BUDGET)
            plan_add_whole(b, (Need){thing_of(b, item.ref), item.required_by, SKILLRT_FULL});
    }
}

static void drop_outdated(Bundler *b) {
    skillrt_item *items = ITEMS(skillrt_item, b->omitted);
    size_t kept = 0;
    for (uint32_t i = 0; i < ITEM_COUNT(skillrt_item, b->omitted); i++) {
        unsigned state = state_of(b, thing_of(b, items[i].ref));
        bool is_listed_again = !items[i].required && (state & STATE_OMITTED);
        if (!(state & STATE_PRESENT) && !is_listed_again)
            items[kept++] = items[i];
    }
    b->omitted.size = kept * sizeof *items;
}

void list_absences(Bundler *b) {
    draft_allow(&b->draft, 100);
    give_second_chances(b);
    drop_outdated(b);
    bool has_title = false, has_hidden = false; /* hidden things have no names, so one line does */
    for (uint32_t i = 0; i < ITEM_COUNT(skillrt_item, b->omitted); i++) {
        const skillrt_item *item = &ITEMS(skillrt_item, b->omitted)[i];
        if (!item->required || (has_hidden && reason_hides(item->reason)))
            continue;
        has_hidden |= reason_hides(item->reason);
        if (!has_title)
            write_either(b, "# Required, but not included\n\n", "");
        write_absence(b, item);
        if (!(has_title = draft_place(&b->draft, GROUP_LAST, i)))
            return;
    }
}

static void point_at(Bundler *b, Thing thing, skillrt_ref ref, uint32_t tokens) {
    if (state_of(b, thing) & (STATE_PRESENT | STATE_HAD | STATE_OMITTED) ||
        !draft_may_fit(&b->draft, MIN_POINTER_TOKENS))
        return;
    Piece *piece = plan_point_at(b, thing, ref);
    if (piece) {
        piece->item.reason = SKILLRT_OVER_BUDGET;
        piece->item.tokens = tokens;
    }
}

/* The skill's nth script, or NONE. */
static uint32_t script_of(Bundler *b, const Part *part, uint32_t nth) {
    Range files = part->record->files;
    for (uint32_t i = files.first + 1; i < range_end(files); i++) {
        const FileRecord *file = file_at(b->cursor, i);
        if (!(file->flags & FILE_MARKDOWN) &&
            atom_at(b->cursor, file->atoms.first)->kind == KIND_TOOL && nth-- == 0)
            return file->atoms.first;
    }
    return NONE;
}

/* The skill's nth best atom that is not in the text, or NONE. */
static uint32_t spare_of(Bundler *b, Part *part, uint32_t nth) {
    if (nth < part->passed_count)
        return part->passed[nth];
    const Offer *offer = nth < MAX_POINTERS ? offers_peek(b, part) : NULL;
    if (!offer || offer->worth < MIN_POINTER_WORTH)
        return NONE;
    uint32_t atom = offer->atom;
    offers_pop(b, part);
    return atom;
}

/* In rounds, so that each skill has its best pointers before any has many; and the first skill has
 * two turns in each. */
static void list_atoms_and_scripts(Bundler *b) {
    for (uint32_t round = 0; round < MAX_LISTED_SCRIPTS; round++)
        for (uint32_t i = 0; i < MIN(ITEM_COUNT(Part, b->parts), MAX_LISTING_SKILLS); i++) {
            Part *part = &ITEMS(Part, b->parts)[i];
            uint32_t skill = part->skill, turns = i == 0 ? 2 : 1;
            if (!(state_of(b, (Thing){skill, NONE}) & STATE_HEADED))
                continue;
            for (uint32_t nth = round * turns; nth < (round + 1) * turns; nth++) {
                if (!draft_may_fit(&b->draft, MIN_POINTER_TOKENS) || !cursor_ok(b->cursor))
                    return;
                uint32_t atoms[] = {script_of(b, part, nth), spare_of(b, part, nth)};
                for (size_t k = 0; k < COUNT_OF(atoms); k++)
                    if (atoms[k] != NONE)
                        point_at(b, (Thing){skill, atoms[k]}, (skillrt_ref){SKILLRT_ATOM, atoms[k]},
                                 atom_at(b->cursor, atoms[k])->tokens);
            }
        }
}

/* The text may link to a reference of which it holds nothing. */
static void list_references(Bundler *b, uint32_t skill) {
    Range files = skill_at(b->cursor, skill)->files;
    uint32_t listed = 0;
    for (uint32_t i = files.first + 1; i < range_end(files) && listed < MAX_LISTED_REFERENCES &&
                                       draft_may_fit(&b->draft, MIN_POINTER_TOKENS);
         i++) {
        const FileRecord *file = file_at(b->cursor, i);
        Thing opening = {skill, file->atoms.first};
        if (!(file->flags & FILE_MARKDOWN) || (state_of(b, opening) & STATE_FILE_NAMED))
            continue;
        uint32_t tokens = 0;
        for (uint32_t atom = file->atoms.first; atom < range_end(file->atoms); atom++)
            tokens += atom_at(b->cursor, atom)->tokens;
        point_at(b, opening, (skillrt_ref){SKILLRT_FILE, i}, tokens);
        listed++;
    }
}

void list_pointers(Bundler *b) {
    list_atoms_and_scripts(b);
    for (uint32_t i = 0; i < MIN(ITEM_COUNT(Part, b->parts), MAX_LISTING_SKILLS); i++) {
        uint32_t skill = ITEMS(Part, b->parts)[i].skill;
        if (state_of(b, (Thing){skill, NONE}) & STATE_HEADED)
            list_references(b, skill);
    }
}
