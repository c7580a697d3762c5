/* Writes what a search asks of its best candidates: name, phrases and cues. */
#include "compiler/passes/index/indexer.h"

static void describe_name(const Indexer *indexer, const Document *document, ProfileRecord *record) {
    const Lexeme *lexemes[NAME_TERMS];
    uint32_t total = IDF_UNIT; /* so that a name of one common word says little */
    for (uint32_t i = 0; i < document->name_count; i++) {
        lexemes[i] = &indexer->lexicon.items[document->ids.items[document->name[i]]];
        total += lexemes[i]->idf;
    }
    for (uint32_t i = 0; i < document->name_count; i++) {
        record->name_tags[i] = term_tag(lexemes[i]->term);
        record->name_shares[i] = (uint8_t)((uint32_t)NAME_UNIT * lexemes[i]->idf / total);
    }
}

static void write_cues(Indexer *indexer) {
    uint32_t count = indexer->skill_count;
    uint32_t *starts = indexer_section(indexer, SECTION_CUE_STARTS, count + 1, sizeof *starts);
    for (uint32_t i = 0; i < count; i++)
        starts[i + 1] = starts[i] + indexer->documents[i].cues.count;
    uint16_t *cues = indexer_section(indexer, SECTION_CUES, starts[count], sizeof *cues);
    for (uint32_t i = 0; i < count; i++)
        FOR_EACH (uint16_t, cue, indexer->documents[i].cues)
            *cues++ = *cue;
}

void write_profiles(Indexer *indexer) {
    uint32_t count = indexer->skill_count;
    ProfileRecord *records = indexer_section(indexer, SECTION_PROFILES, count + 1, sizeof *records);
    for (uint32_t i = 0; i < count; i++) {
        const Document *document = &indexer->documents[i];
        describe_name(indexer, document, &records[i]);
        records[i + 1].phrases = records[i].phrases + document->phrases.count;
    }
    uint32_t *phrases =
        indexer_section(indexer, SECTION_PHRASES, records[count].phrases, sizeof *phrases);
    for (uint32_t i = 0; i < count; i++) {
        const Document *document = &indexer->documents[i];
        memcpy(phrases + records[i].phrases, document->phrases.items,
               document->phrases.count * sizeof *phrases);
    }
    indexer->profiles = records;
    write_cues(indexer);
}
