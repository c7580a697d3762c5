/* Scores atoms against the last query by their stored tags alone. */
#include "formats/base/logarithm.h"
#include "runtime/search/searcher.h"

#define STRONG_WEIGHT 1.75F
#define EARLIER_SHARE 0.2F /* earlier turns chose the skill; this one chooses within it */

static const uint16_t *tags_of(const Index *index, uint32_t atom, uint32_t *count) {
    const AtomGroup *groups = (const void *)index->sections[SECTION_ATOM_GROUPS].data;
    const AtomGroup *group = &groups[atom / GROUP_ATOMS];
    uint32_t first = group->first;
    for (uint32_t i = 0; i < atom % GROUP_ATOMS; i++)
        first += group->counts[i];
    return index_run(index, SECTION_ATOM_TERMS, sizeof(uint16_t), first,
                     first + group->counts[atom % GROUP_ATOMS], count);
}

/* The place among the best of the query's term with this tag, from 1; or 0. */
static unsigned place_of(const Query *query, uint16_t tag) {
    for (size_t at = tag % QUERY_SLOTS; query->slots[at]; at = (at + 1) % QUERY_SLOTS)
        if (term_tag(query->terms[query->slots[at] - 1].term) == tag)
            return query->terms[query->slots[at] - 1].place;
    return 0;
}

/* Counts the atoms that have each term, and leaves a score above 0 on those that have any. */
static void count_holders(const Searcher *searcher, Range atoms, float *scores, float *holders) {
    for (uint32_t i = 0, count; i < atoms.count; i++) {
        const uint16_t *tags = tags_of(&searcher->index, atoms.first + i, &count);
        for (uint32_t t = 0; t < count; t++) {
            unsigned place = place_of(searcher->query, tags[t] & TAG_MASK);
            holders[place]++;
            scores[i] += (float)place;
        }
    }
}

/* A word that fills the skill, as its subject does, says little about which atom is wanted. */
void search_score_atoms(Searcher *searcher, Range atoms, float *scores) {
    const Query *query = searcher->query;
    memset(scores, 0, atoms.count * sizeof *scores);
    if (!query || !query->best_count || range_end(atoms) > searcher->cursor->library->atom_count)
        return;
    float holders[1 + QUERY_TERMS] = {0}, weights[1 + QUERY_TERMS] = {0};
    count_holders(searcher, atoms, scores, holders);
    for (uint32_t i = 0; i < query->best_count; i++) {
        const QueryTerm *term = &query->terms[query->best[i]];
        weights[i + 1] = term->weight * (term->parts ? 1 : EARLIER_SHARE) *
                         natural_log(1 + (float)atoms.count / MAX(holders[i + 1], 1));
    }
    for (uint32_t i = 0, count; i < atoms.count; i++) {
        if (scores[i] == 0)
            continue;
        const uint16_t *tags = tags_of(&searcher->index, atoms.first + i, &count);
        scores[i] = 0;
        for (uint32_t t = 0; t < count; t++)
            scores[i] += weights[place_of(query, tags[t] & TAG_MASK)] *
                         (tags[t] & TAG_STRONG ? STRONG_WEIGHT : 1);
    }
}
