#include "runtime/bundle/trailers.h"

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

static Thing thing_of(Hydrator *h, skillrt_ref ref) {
    if (ref.type == SKILLRT_SKILL)
        return (Thing){ref.index, NONE};
    return (Thing){file_at(h->context, file_of_atom(h->context, ref.index))->skill, ref.index};
}

/* The room that was kept for naming a few absent things may hold the things themselves. */
static void give_second_chances(Hydrator *h) {
    uint32_t count = ITEM_COUNT(skillrt_item, h->omitted), required = 0;
    for (uint32_t i = 0; i < count; i++)
        required += ITEMS(skillrt_item, h->omitted)[i].required;
    for (uint32_t i = 0; i < count && required <= MAX_SECOND_CHANCES; i++) {
        skillrt_item item = ITEMS(skillrt_item, h->omitted)[i];
        if (item.required && item.reason == SKILLRT_OVER_BUDGET)
            plan_add_whole(h, (Need){thing_of(h, item.ref), item.required_by, SKILLRT_FULL});
    }
}

static void drop_outdated(Hydrator *h) {
    skillrt_item *items = ITEMS(skillrt_item, h->omitted);
    size_t kept = 0;
    for (uint32_t i = 0; i < ITEM_COUNT(skillrt_item, h->omitted); i++) {
        unsigned state = state_of(h, thing_of(h, items[i].ref));
        bool is_listed_again = !items[i].required && (state & STATE_OMITTED);
        if (!(state & STATE_PRESENT) && !is_listed_again)
            items[kept++] = items[i];
    }
    h->omitted.size = kept * sizeof *items;
}

void list_absences(Hydrator *h) {
    draft_allow(&h->draft, 100);
    give_second_chances(h);
    drop_outdated(h);
    bool has_title = false, has_hidden = false; /* hidden things have no names, so one line does */
    for (uint32_t i = 0; i < ITEM_COUNT(skillrt_item, h->omitted); i++) {
        const skillrt_item *item = &ITEMS(skillrt_item, h->omitted)[i];
        if (!item->required || (has_hidden && reason_hides(item->reason)))
            continue;
        has_hidden |= reason_hides(item->reason);
        if (!has_title)
            write_either(h, "# Required, but not included\n\n", "");
        write_absence(h, item);
        if (!(has_title = draft_place(&h->draft, GROUP_LAST, i)))
            return;
    }
}

static void point_at(Hydrator *h, Thing thing, skillrt_ref ref, uint32_t tokens) {
    if (state_of(h, thing) & (STATE_PRESENT | STATE_HAD | STATE_OMITTED) ||
        !draft_may_fit(&h->draft, MIN_POINTER_TOKENS))
        return;
    Piece *piece = plan_point_at(h, thing, ref);
    if (piece) {
        piece->item.reason = SKILLRT_OVER_BUDGET;
        piece->item.tokens = tokens;
    }
}

/* The skill's nth script, or NONE. */
static uint32_t script_of(Hydrator *h, const Part *part, uint32_t nth) {
    Range files = part->record->files;
    for (uint32_t i = files.first + 1; i < range_end(files); i++) {
        const FileRecord *file = file_at(h->context, i);
        if (!(file->flags & FILE_MARKDOWN) &&
            atom_at(h->context, file->atoms.first)->kind == KIND_TOOL && nth-- == 0)
            return file->atoms.first;
    }
    return NONE;
}

/* The skill's nth best atom that is not in the text, or NONE. */
static uint32_t spare_of(Hydrator *h, Part *part, uint32_t nth) {
    if (nth < part->passed_count)
        return part->passed[nth];
    const Offer *offer = nth < MAX_POINTERS ? offers_peek(h, part) : NULL;
    if (!offer || offer->worth < MIN_POINTER_WORTH)
        return NONE;
    uint32_t atom = offer->atom;
    offers_pop(h, part);
    return atom;
}

/* In rounds, so that each skill has its best pointers before any has many; and the first skill has
 * two turns in each. */
static void list_atoms_and_scripts(Hydrator *h) {
    for (uint32_t round = 0; round < MAX_LISTED_SCRIPTS; round++)
        for (uint32_t i = 0; i < MIN(ITEM_COUNT(Part, h->parts), MAX_LISTING_SKILLS); i++) {
            Part *part = &ITEMS(Part, h->parts)[i];
            uint32_t skill = part->skill, turns = i == 0 ? 2 : 1;
            if (!(state_of(h, (Thing){skill, NONE}) & STATE_HEADED))
                continue;
            for (uint32_t nth = round * turns; nth < (round + 1) * turns; nth++) {
                if (!draft_may_fit(&h->draft, MIN_POINTER_TOKENS) || !context_ok(h->context))
                    return;
                uint32_t atoms[] = {script_of(h, part, nth), spare_of(h, part, nth)};
                for (size_t k = 0; k < COUNT_OF(atoms); k++)
                    if (atoms[k] != NONE)
                        point_at(h, (Thing){skill, atoms[k]}, (skillrt_ref){SKILLRT_ATOM, atoms[k]},
                                 atom_at(h->context, atoms[k])->tokens);
            }
        }
}

/* The text may link to a reference of which it holds nothing. */
static void list_references(Hydrator *h, uint32_t skill) {
    Range files = skill_at(h->context, skill)->files;
    uint32_t listed = 0;
    for (uint32_t i = files.first + 1; i < range_end(files) && listed < MAX_LISTED_REFERENCES &&
                                       draft_may_fit(&h->draft, MIN_POINTER_TOKENS);
         i++) {
        const FileRecord *file = file_at(h->context, i);
        Thing opening = {skill, file->atoms.first};
        if (!(file->flags & FILE_MARKDOWN) || (state_of(h, opening) & STATE_FILE_NAMED))
            continue;
        uint32_t tokens = 0;
        for (uint32_t atom = file->atoms.first; atom < range_end(file->atoms); atom++)
            tokens += atom_at(h->context, atom)->tokens;
        point_at(h, opening, (skillrt_ref){SKILLRT_FILE, i}, tokens);
        listed++;
    }
}

void list_pointers(Hydrator *h) {
    list_atoms_and_scripts(h);
    for (uint32_t i = 0; i < MIN(ITEM_COUNT(Part, h->parts), MAX_LISTING_SKILLS); i++) {
        uint32_t skill = ITEMS(Part, h->parts)[i].skill;
        if (state_of(h, (Thing){skill, NONE}) & STATE_HEADED)
            list_references(h, skill);
    }
}
