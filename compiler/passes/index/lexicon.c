/* Numbers the library's terms, and weighs each by how rare it is. */
#include "compiler/passes/index/indexer.h"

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
    }
}

/* For x >= 1. The C library's may differ in its last bit from one processor to the next. */
static double natural_log(double x) {
    double halvings = 0;
    while (x >= 2) {
        x /= 2;
        halvings++;
    }
    double z = (x - 1) / (x + 1);
    double series = 0;
    for (int n = 13; n > 0; n -= 2)
        series = series * z * z + 1.0 / n;
    return halvings * 0.6931471805599453 + 2 * z * series;
}

static void weigh_lexemes(Indexer *indexer) {
    uint16_t *by_skills = NEW_ARRAY(indexer->arena, uint16_t, indexer->skill_count + 1);
    for (uint32_t skills = 1; skills <= indexer->skill_count; skills++) {
        double idf = natural_log((indexer->skill_count + 1.0) / (skills + 0.5));
        by_skills[skills] = (uint16_t)(idf * IDF_UNIT + 1);
    }
    FOR_EACH (Lexeme, lexeme, indexer->lexicon)
        lexeme->idf = by_skills[lexeme->skills];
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
