#include "runtime/bundle/appraise.h"

#include "formats/artifact/vocabulary.h"
#include "runtime/search/search.h"

#include <math.h>

/* What an atom is worth when it shares no word with the task; the best match adds 1. An agent that
 * has to act needs steps and working code most, and pointers least. */
static const float worth_by_kind[KIND_COUNT] = {
    [KIND_METHOD] = 0.50F, [KIND_RULE] = 0.50F,         [KIND_EXAMPLE] = 0.45F,
    [KIND_FACT] = 0.35F,   [KIND_PATTERN] = 0.35F,      [KIND_TERM] = 0.30F,
    [KIND_CHECK] = 0.25F,  [KIND_ANTI_PATTERN] = 0.35F,
};

#define POINTER_SHARE 0.1F      /* of its match that an index or a source keeps */
#define REFERENCE_SHARE 0.6F    /* of its match that an atom outside SKILL.md keeps */
#define FIRST_METHOD_BONUS 0.5F /* it says how the skill is used, whatever words the task has */
#define BOILERPLATE_SHARE 0.2F
#define REMEDY_LEAD 1.01F /* over the counterexample that it answers */
#define MIN_REFERENCE_MATCH 0.3F
#define EARLY_ATOMS 12.0F /* authors begin with what matters most */
#define STUB_TOKENS 40.0F /* less prose than this seldom says anything by itself */
#define TYPICAL_TOKENS 200.0F

static float appraise_atom(const AtomRecord *atom, float match, bool in_entry_file,
                           uint32_t place) {
    if (atom->kind >= KIND_TOOL || !atom->tokens || (!in_entry_file && match < MIN_REFERENCE_MATCH))
        return 0;
    float worth = worth_by_kind[atom->kind], tokens = (float)atom->tokens;
    if (atom->kind == KIND_INDEX || atom->kind == KIND_SOURCE)
        worth = match * POINTER_SHARE;
    else if (in_entry_file)
        worth = match + worth * (0.5F + 0.5F * EARLY_ATOMS / (EARLY_ATOMS + (float)place));
    else
        worth = match * REFERENCE_SHARE;
    if (atom->flags & ATOM_BOILERPLATE)
        worth *= BOILERPLATE_SHARE;
    if (!(atom->flags & ATOM_CODE))
        worth *= MIN(tokens / STUB_TOKENS, 1.0F);
    return worth / sqrtf(MAX(tokens / TYPICAL_TOKENS, 1.0F));
}

static bool is_better(Offer a, Offer b) {
    return a.worth > b.worth || (a.worth == b.worth && a.atom < b.atom);
}

static void sift_down(Offer *heap, uint32_t count, uint32_t at) {
    Offer moving = heap[at];
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_better(heap[child + 1], heap[child]);
        if (!is_better(heap[child], moving))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

static void appraise(Bundler *b, Part *part) {
    Range atoms = part->record->atoms;
    part->is_appraised = true;
    part->offers.first = ITEM_COUNT(Offer, b->offers);
    float *scores = buffer_extend(buffer_clear(&b->scores), atoms.count * sizeof *scores);
    Offer *heap = buffer_extend(&b->offers, atoms.count * sizeof *heap);
    const AtomRecord *records = guarded_bytes(
        b->cursor, SECTION_ATOMS, atoms.first * sizeof *records, atoms.count * sizeof *records);
    if (!scores || !heap || !records) {
        cursor_out_of_memory(b->cursor);
        return;
    }
    search_score_atoms(b->searcher, atoms, scores);
    float best = 0;
    for (uint32_t i = 0; i < atoms.count; i++)
        if (records[i].kind < KIND_SOURCE)
            best = MAX(best, scores[i]);
    uint32_t in_entry_file = file_at(b->cursor, part->record->files.first)->atoms.count, count = 0;
    bool has_method = false;
    float owed = 0; /* a task often names the wrong way, and needs the right one */
    for (uint32_t i = 0; i < atoms.count; i++) {
        float match = best > 0 ? MIN(scores[i] / best, 1.0F) : 0;
        if (!has_method && i < in_entry_file && records[i].kind == KIND_METHOD) {
            match += FIRST_METHOD_BONUS;
            has_method = true;
        }
        float worth = appraise_atom(&records[i], match, i < in_entry_file, i);
        if (records[i].is_counterexample) {
            owed = MAX(owed, worth * REMEDY_LEAD);
        } else {
            worth = MAX(worth, owed);
            owed = 0;
        }
        heap[count] = (Offer){worth, atoms.first + i};
        count += worth > 0;
    }
    part->offers.count = count;
    for (uint32_t i = count / 2; i-- > 0;)
        sift_down(heap, count, i);
}

const Offer *offers_peek(Bundler *b, Part *part) {
    if (!part->is_appraised)
        appraise(b, part);
    return part->offers.count ? &ITEMS(Offer, b->offers)[part->offers.first] : NULL;
}

void offers_pop(Bundler *b, Part *part) {
    Offer *heap = &ITEMS(Offer, b->offers)[part->offers.first];
    heap[0] = heap[--part->offers.count];
    sift_down(heap, part->offers.count, 0);
}
