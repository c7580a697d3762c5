/* Writes what a search asks of its best candidates: name, folder, phrases and row of PageRank. */
#include "compiler/passes/index/indexer.h"
#include "compiler/support/map.h"

static void describe_name(const Indexer *indexer, const Document *document, ProfileRecord *record) {
    const Lexeme *lexemes[NAME_TERMS];
    uint32_t total = IDF_UNIT; /* so that a name of one common word says little */
    for (uint32_t i = 0; i < document->name_count; i++) {
        lexemes[i] = &indexer->lexicon.items[document->usages.items[document->name[i]].id];
        total += lexemes[i]->idf;
    }
    for (uint32_t i = 0; i < document->name_count; i++) {
        record->name_tags[i] = term_tag(lexemes[i]->term);
        record->name_shares[i] = (uint8_t)((uint32_t)NAME_UNIT * lexemes[i]->idf / total);
    }
}

static uint32_t first_in_folder(Arena *arena, Map *folders, const Skill *skill) {
    const char *slash = strrchr(skill->path, '/');
    uint32_t *first =
        map_at(arena, folders, (Slice){skill->path, slash ? (size_t)(slash - skill->path) : 0});
    if (*first == NONE)
        *first = skill->index;
    return *first;
}

void write_profiles(Indexer *indexer) {
    uint32_t count = indexer->skill_count;
    ProfileRecord *records = indexer_section(indexer, SECTION_PROFILES, count + 1, sizeof *records);
    Map folders = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Document *document = &indexer->documents[i];
        describe_name(indexer, document, &records[i]);
        records[i].folder =
            first_in_folder(indexer->arena, &folders, indexer->library->skills.items[i]);
        records[i + 1].phrases = records[i].phrases + document->phrases.count;
        records[i + 1].spread = records[i].spread + document->spread.count;
    }
    uint32_t *phrases =
        indexer_section(indexer, SECTION_PHRASES, records[count].phrases, sizeof *phrases);
    SpreadRecord *spread =
        indexer_section(indexer, SECTION_SPREAD, records[count].spread, sizeof *spread);
    for (uint32_t i = 0; i < count; i++) {
        const Document *document = &indexer->documents[i];
        memcpy(phrases + records[i].phrases, document->phrases.items,
               document->phrases.count * sizeof *phrases);
        FOR_EACH (SpreadRecord, record, document->spread)
            *spread++ = *record;
    }
}
