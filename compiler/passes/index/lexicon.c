/* Numbers the library's terms, weighs each by how rare it is, and keeps how they are spelled. */
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/weights.h"
#include "formats/base/logarithm.h"

/* Returns, for each share, the ids of its terms. Each thread read its skills in order, so ids
 * follow the order in which terms first stand in the library, whoever read what. */
static uint32_t **merge_shares(Indexer *indexer) {
    unsigned workers = pool_size(indexer->run->pool);
    uint32_t **ids = NEW_ARRAY(indexer->passing, uint32_t *, workers);
    for (unsigned i = 0; i < workers; i++)
        ids[i] = NEW_ARRAY(indexer->passing, uint32_t, indexer->shares[i].terms.count);
    Numbering all = {0};
    for (uint32_t i = 0; i < indexer->skill_count; i++) {
        uint32_t share = indexer->documents[i].share;
        Range terms = indexer->documents[i].new_terms;
        if (terms.count)
            number_all(indexer->passing, &all, indexer->shares[share].terms.hashes + terms.first,
                       terms.count, ids[share] + terms.first);
    }
    indexer->lexicon.count = all.count;
    indexer->lexicon.items = NEW_ARRAY(indexer->kept, Lexeme, all.count);
    for (uint32_t id = 0; id < all.count; id++)
        indexer->lexicon.items[id] = (Lexeme){.term = all.hashes[id], .column = NONE};
    return ids;
}

static void count_terms(Lexeme *lexicon, const uint32_t *ids, Document document) {
    for (uint32_t i = 0; i < document.ids.count; i++) {
        uint32_t id = document.ids.items[i] = ids[document.ids.items[i]];
        lexicon[id].skills++;
        lexicon[id].impact += document.impacts.items[i];
    }
}

static uint16_t inverse_frequency(float all, float some) {
    return (uint16_t)(natural_log(all / (some + 0.5F)) * IDF_UNIT + 1);
}

/* Long skills mention nearly every word somewhere, so mere presence makes none of them common. */
static void weigh_lexemes(Indexer *indexer) {
    float count = (float)indexer->skill_count;
    FOR_EACH (Lexeme, lexeme, indexer->lexicon) {
        lexeme->idf = inverse_frequency(count + 1, (float)lexeme->skills);
        lexeme->rarity =
            inverse_frequency(count + UNSEEN_SKILLS, (float)lexeme->impact / IMPACT_UNIT);
    }
}

void build_lexicon(Indexer *indexer) {
    uint32_t **ids = merge_shares(indexer);
    for (uint32_t i = 0; i < indexer->skill_count; i++)
        count_terms(indexer->lexicon.items, ids[indexer->documents[i].share],
                    indexer->documents[i]);
    weigh_lexemes(indexer);
}

void write_spellings(Indexer *indexer) {
    uint32_t count = indexer->lexicon.count / 2 + 64;
    uint32_t *filter = indexer_section(indexer, SECTION_SPELLINGS, count, sizeof *filter);
    for (unsigned i = 0; i < pool_size(indexer->run->pool); i++) {
        const Numbering *spellings = &indexer->shares[i].spellings;
        for (uint32_t j = 0; j < spellings->count; j++) {
            Phrase word = spelling_bits(spellings->hashes[j]);
            filter[hash_reduce(word.hash, count)] |= word.bits;
        }
    }
}
