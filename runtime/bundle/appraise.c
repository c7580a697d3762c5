#include "runtime/bundle/appraise.h"

#include "formats/artifact/vocabulary.h"
#include "runtime/bundle/outline.h"

#include <math.h>
#include <stdlib.h>

/* What an atom of SKILL.md is worth when it shares no word with the task; the best match adds 1. An
 * agent that has to act needs steps and working code most, and lists of links not at all. */
static const float worth_by_kind[KIND_COUNT] = {
    [KIND_METHOD] = 0.60F, [KIND_RULE] = 0.50F,         [KIND_EXAMPLE] = 0.45F,
    [KIND_FACT] = 0.35F,   [KIND_PATTERN] = 0.35F,      [KIND_TERM] = 0.30F,
    [KIND_CHECK] = 0.25F,  [KIND_ANTI_PATTERN] = 0.35F,
};

#define REFERENCE_SHARE 0.7F /* of its match that an atom outside SKILL.md keeps */
#define BOILERPLATE_SHARE 0.2F
#define MIN_REFERENCE_MATCH 0.5F
#define EARLY_ATOMS 12.0F /* authors begin with what matters most */
#define STUB_TOKENS 40.0F /* less prose than this seldom says anything by itself */
#define TYPICAL_TOKENS 200.0F

/* `place` counts the atoms of SKILL.md; it is NONE for the others. */
static float worth_of(const AtomRecord *atom, float match, uint32_t place) {
    if (atom->kind >= KIND_SOURCE || !atom->tokens ||
        (place == NONE && match < MIN_REFERENCE_MATCH))
        return 0;
    float worth = worth_by_kind[atom->kind], tokens = (float)atom->tokens;
    if (place != NONE)
        worth = match + worth * (0.5F + 0.5F * EARLY_ATOMS / (EARLY_ATOMS + (float)place));
    else
        worth = match * REFERENCE_SHARE;
    if (atom->flags & ATOM_BOILERPLATE)
        worth *= BOILERPLATE_SHARE;
    if (!(atom->flags & ATOM_CODE))
        worth *= MIN(tokens / STUB_TOKENS, 1.0F);
    if (atom->kind == KIND_RULE && place != NONE) /* a long list of rules matters no less */
        return worth;
    return worth / sqrtf(MAX(tokens / TYPICAL_TOKENS, 1.0F));
}

static int compare_offers(const void *left, const void *right) {
    const Offer *a = left, *b = right;
    if (a->worth != b->worth)
        return a->worth > b->worth ? -1 : 1;
    return a->atom < b->atom ? -1 : 1;
}

static void appraise(Bundler *b, Candidate *candidate) {
    Range atoms = candidate->record->atoms;
    candidate->is_appraised = true;
    candidate->offers.first = ITEM_COUNT(Offer, b->offers);
    float *scores = buffer_extend(buffer_clear(&b->scores), atoms.count * sizeof *scores);
    if (!scores) {
        cursor_out_of_memory(b->cursor);
        return;
    }
    search_score_atoms(b->searcher, atoms, scores);
    float best = 0;
    for (uint32_t i = 0; i < atoms.count; i++)
        if (scores[i] > best && atom_at(b->cursor, atoms.first + i)->kind < KIND_SOURCE)
            best = scores[i];
    uint32_t in_entry_file = entry_atoms(b->cursor, candidate->skill).count;
    for (uint32_t i = 0; i < atoms.count; i++) {
        const AtomRecord *atom = atom_at(b->cursor, atoms.first + i);
        float match = best > 0 && atom->kind < KIND_SOURCE ? scores[i] / best : 0;
        Offer offer = {atoms.first + i, worth_of(atom, match, i < in_entry_file ? i : NONE), match};
        if (offer.worth > 0)
            candidate->offers.count += bundler_push(b, &b->offers, &offer, sizeof offer);
    }
    if (candidate->offers.count)
        qsort(&ITEMS(Offer, b->offers)[candidate->offers.first], candidate->offers.count,
              sizeof(Offer), compare_offers);
}

bool offer_at(Bundler *b, uint32_t skill, uint32_t nth, Offer *offer) {
    Candidate *candidate = candidate_for(b, skill);
    if (candidate && !candidate->is_appraised)
        appraise(b, candidate);
    if (!cursor_ok(b->cursor) || !candidate || nth >= candidate->offers.count)
        return false;
    *offer = ITEMS(Offer, b->offers)[candidate->offers.first + nth];
    return true;
}
