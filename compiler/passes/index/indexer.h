/* What the steps of indexing share. Every sum runs in a fixed order, whatever the thread count. */
#ifndef COMPILER_PASSES_INDEX_INDEXER_H
#define COMPILER_PASSES_INDEX_INDEXER_H

#include "compiler/model/artifact.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"
#include "compiler/passes/index/dense.h"
#include "compiler/passes/index/numbering.h"

/* A term in one atom: its place in the document, times MENTION_LIMIT, plus how often it is there.
 */
typedef uint32_t Mention;
enum {
    MENTION_LIMIT = 8,
    MENTION_STRONG = 3, /* a heading counts this often */
};

/* What one thread holds. */
typedef struct {
    Arena kept;    /* until the index is built */
    Arena passing; /* until the end of a stage */
    Analyzer *analyzer;
    Numbering terms, spellings; /* of the skills that it has read */
} Share;

/* The words of one skill. All but `ids` and `impacts` go with the first stage. */
typedef struct {
    ARRAY(uint32_t) ids;       /* of its terms, in the lexicon; until that is built, in its share */
    ARRAY(uint8_t) impacts;    /* of each, as in Posting */
    uint32_t name[NAME_TERMS]; /* places in those */
    uint32_t name_count;
    ARRAY(uint16_t) mentions, high_halves; /* the second is empty unless it has many terms */
    ARRAY(uint32_t) atom_ends;             /* in mentions */
    uint32_t entry_atoms;                  /* of those, how many are in SKILL.md */
    ARRAY(uint32_t) phrases;               /* a Bloom filter */
    ARRAY(uint16_t) cues;
    uint32_t share;
    Range new_terms; /* that it brought to its share */
} Document;

/* A term across the library. */
typedef struct {
    Term term;
    uint32_t skills; /* that use it */
    uint32_t impact; /* the sum of theirs */
    uint32_t column; /* in the matrix, or NONE */
    uint16_t idf;    /* out of IDF_UNIT */
    uint16_t rarity; /* likewise, but a skill counts only by its impact; a query weighs by this */
} Lexeme;

typedef struct {
    Run *run;
    Library *library;
    Artifact *artifact;
    Job *after_reading;
    void *context;
    Share *shares;         /* one for each worker, and one more for use outside jobs... */
    Arena *kept, *passing; /* ...whose these are */
    uint32_t skill_count;
    Document *documents;
    ARRAY(Lexeme) lexicon;
    ProfileRecord *profiles;
    Sparse by_skill, by_term; /* each skill's most telling terms; rows are at most 1 long */

    Dense learned, embedded; /* skills' vectors, of any length; either may have no width */
    uint8_t **term_vectors;  /* by column, as stored, or NULL; NULL if terms have none */
} Indexer;

/* Zeroed memory that becomes a section. */
void *indexer_section(Indexer *indexer, Section section, size_t count, size_t size);

/* The steps, in order, in three stages. */
void embed_skills(Indexer *indexer);
void read_documents(Indexer *indexer);
void build_lexicon(Indexer *indexer);
void write_spellings(Indexer *indexer);
void write_profiles(Indexer *indexer);
void write_atom_terms(Indexer *indexer);

void build_matrix(Indexer *indexer);
void learn_vectors(Indexer *indexer);
void write_vectors(Indexer *indexer);
void link_neighbours(Indexer *indexer);

void spread_rank(Indexer *indexer);
void write_postings(Indexer *indexer);

#endif
