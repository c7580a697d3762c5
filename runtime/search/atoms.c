/* Scores atoms against the last query by their stored tags alone. */
#include "runtime/search/searcher.h"

#define STRONG_WEIGHT 1.75F

static const uint16_t *tags_of(const Index *index, uint32_t atom, uint32_t *count) {
    const AtomGroup *groups = (const void *)index->sections[SECTION_ATOM_GROUPS].data;
    const AtomGroup *group = &groups[atom / GROUP_ATOMS];
    uint32_t first = group->first;
    for (uint32_t i = 0; i < atom % GROUP_ATOMS; i++)
        first += group->counts[i];
    return index_run(index, SECTION_ATOM_TERMS, sizeof(uint16_t), first,
                     first + group->counts[atom % GROUP_ATOMS], count);
}

static float score_atom(const Searcher *searcher, uint32_t atom) {
    uint32_t count;
    const uint16_t *tags = tags_of(&searcher->index, atom, &count);
    float score = 0;
    for (uint32_t i = 0; i < count; i++) {
        float weight = query_weight(searcher->query, tags[i] & TAG_MASK);
        if (weight > 0)
            score += weight * (tags[i] & TAG_STRONG ? STRONG_WEIGHT : 1);
    }
    return score;
}

void search_score_atoms(Searcher *searcher, Range atoms, float *scores) {
    uint32_t count = searcher->cursor->library->atom_count;
    bool has_terms = searcher->query && searcher->query->best_count;
    for (uint32_t i = 0; i < atoms.count; i++) {
        uint32_t atom = atoms.first + i;
        scores[i] = has_terms && atom < count ? score_atom(searcher, atom) : 0;
    }
}
