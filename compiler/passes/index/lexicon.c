/* Numbers the library's terms, weighs each by how rare it is, and keeps how they are spelled. */
#include "compiler/passes/index/indexer.h"
#include "compiler/passes/index/weights.h"
#include "formats/base/logarithm.h"

/* A hash table of lexemes, counted from 1. */
typedef struct {
    uint32_t *slots;
    size_t count;
} Table;

static uint32_t *find_slot(const Indexer *indexer, Table table, Term term) {
    size_t at = (size_t)term & (table.count - 1);
    while (table.slots[at] && indexer->lexicon.items[table.slots[at] - 1].term != term)
        at = (at + 1) & (table.count - 1);
    return &table.slots[at];
}

static Table make_table(Indexer *indexer, size_t count) {
    Table table = {NEW_ARRAY(indexer->arena, uint32_t, count), count};
    for (uint32_t i = 0; i < indexer->lexicon.count; i++)
        *find_slot(indexer, table, indexer->lexicon.items[i].term) = i + 1;
    return table;
}

static void number_usages(Indexer *indexer, Table table, Document *document) {
    FOR_EACH (Usage, usage, document->usages)
        __builtin_prefetch(&table.slots[usage->term & (table.count - 1)]);
    FOR_EACH (Usage, usage, document->usages) {
        uint32_t *slot = find_slot(indexer, table, usage->term);
        if (!*slot) {
            PUSH(indexer->arena, indexer->lexicon, (Lexeme){.term = usage->term, .column = NONE});
            *slot = indexer->lexicon.count;
        }
        usage->id = *slot - 1;
        indexer->lexicon.items[usage->id].skills++;
        indexer->lexicon.items[usage->id].impact += usage->impact;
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
    Table table = make_table(indexer, 4096);
    for (uint32_t i = 0; i < indexer->skill_count; i++) {
        Document *document = &indexer->documents[i];
        while (2 * ((size_t)indexer->lexicon.count + document->usages.count) > table.count)
            table = make_table(indexer, table.count * 4);
        number_usages(indexer, table, document);
    }
    weigh_lexemes(indexer);
}

void write_spellings(Indexer *indexer) {
    uint32_t count = indexer->lexicon.count / 2 + 64;
    uint32_t *filter = indexer_section(indexer, SECTION_SPELLINGS, count, sizeof *filter);
    for (uint32_t i = 0; i < indexer->skill_count; i++)
        FOR_EACH (Phrase, word, indexer->documents[i].spellings)
            filter[hash_reduce(word->hash, count)] |= word->bits;
}
