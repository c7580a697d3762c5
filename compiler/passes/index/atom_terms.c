/* Keeps the terms that tell most about each atom, so that a bundle can choose without reading. */
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/weights.h"

/* What a usage brings to any atom that mentions it. */
typedef struct {
    uint16_t tag;
    uint8_t worth;
} Candidate;

/* Past this, a rarer word is no likelier to decide a query: it is likelier to be in none. */
#define RARE_ENOUGH (2 * IDF_UNIT)
#define MAX_WORTH 40

static const Candidate *list_candidates(const Indexer *indexer, const Document *document,
                                        Arena *arena) {
    Candidate *candidates = arena_allocate_raw(arena, document->usages.count * sizeof *candidates);
    for (uint32_t i = 0; i < document->usages.count; i++) {
        const Usage *usage = &document->usages.items[i];
        uint32_t rarity = MIN(indexer->lexicon.items[usage->id].idf, RARE_ENOUGH);
        uint32_t weight = IMPACT_UNIT / 4 + usage->impact * 3U / 4; /* in the skill as a whole */
        uint32_t worth = 1 + MAX_WORTH * rarity * weight / (RARE_ENOUGH * IMPACT_UNIT);
        candidates[i] = (Candidate){term_tag(usage->term), (uint8_t)worth};
    }
    return candidates;
}

/* Replaces an atom's mentions by the tags of the best, from `out` on, and returns how many. */
static uint32_t pick_tags(const Candidate *candidates, uint8_t *keys, const Mention *mentions,
                          uint32_t count, uint32_t most, uint32_t *out) {
    static const uint8_t by_frequency[MENTION_LIMIT] = {0, 2, 3, 4, 4, 5, 5, 5};
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint8_t)(candidates[mentions[i] / MENTION_LIMIT].worth *
                            by_frequency[mentions[i] % MENTION_LIMIT]);
    Cutoff cutoff = cutoff_find(keys, count, most);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool is_strong = mentions[i] % MENTION_LIMIT >= MENTION_STRONG;
        out[kept] = candidates[mentions[i] / MENTION_LIMIT].tag | (is_strong ? TAG_STRONG : 0U);
        kept += cutoff_admits(&cutoff, keys[i]);
    }
    return kept;
}

static void pick_for_skill(Worker *worker, void *context, size_t skill) {
    const Indexer *indexer = context;
    Document *document = &indexer->documents[skill];
    if (document->mentions.count == 0)
        return;
    const Candidate *candidates = list_candidates(indexer, document, &worker->scratch);
    uint8_t *keys = arena_allocate_raw(&worker->scratch, document->usages.count);
    uint32_t start = 0;
    uint32_t kept = 0;
    uint32_t in_entry_file = skill_entry_file(indexer->library->skills.items[skill])->atoms.count;
    FOR_EACH (uint32_t, end, document->atom_ends) {
        uint32_t most =
            end < document->atom_ends.items + in_entry_file ? ENTRY_ATOM_TERMS : OTHER_ATOM_TERMS;
        kept += pick_tags(candidates, keys, document->mentions.items + start, *end - start, most,
                          document->mentions.items + kept);
        start = *end;
        *end = kept;
    }
    document->mentions.count = kept;
}

void write_atom_terms(Indexer *indexer) {
    pool_run(indexer->run->pool, indexer->skill_count, pick_for_skill, indexer);
    size_t atoms = 0;
    size_t total = 0;
    for (uint32_t i = 0; i < indexer->skill_count; i++) {
        atoms += indexer->documents[i].atom_ends.count;
        total += indexer->documents[i].mentions.count;
    }
    AtomGroup *groups =
        indexer_section(indexer, SECTION_ATOM_GROUPS, atom_group_count(atoms), sizeof *groups);
    uint16_t *tags = indexer_section(indexer, SECTION_ATOM_TERMS, total, sizeof *tags);
    uint32_t atom = 0;
    uint32_t used = 0;
    for (uint32_t i = 0; i < indexer->skill_count; i++) {
        const Document *document = &indexer->documents[i];
        for (uint32_t j = 0, at = 0; j < document->atom_ends.count; j++, atom++) {
            AtomGroup *group = &groups[atom / GROUP_ATOMS];
            group->first = atom % GROUP_ATOMS ? group->first : used;
            group->counts[atom % GROUP_ATOMS] = (uint8_t)(document->atom_ends.items[j] - at);
            while (at < document->atom_ends.items[j])
                tags[used++] = (uint16_t)document->mentions.items[at++];
        }
    }
}
