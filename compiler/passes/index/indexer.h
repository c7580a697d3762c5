/* What the steps of indexing share. Every sum runs in a fixed order, whatever the thread count. */
#ifndef COMPILER_PASSES_INDEX_INDEXER_H
#define COMPILER_PASSES_INDEX_INDEXER_H

#include "compiler/model/artifact.h"
#include "compiler/model/library.h"
#include "compiler/model/run.h"
#include "compiler/passes/index/dense.h"

/* A term as one skill uses it. */
typedef struct {
    Term term;
    uint32_t id;    /* in the lexicon */
    uint8_t impact; /* as in Posting */
} Usage;

/* A term in one atom: the index of its usage, times MENTION_LIMIT, plus how often it stands there.
 */
typedef uint32_t Mention;
enum {
    MENTION_LIMIT = 8,
    MENTION_STRONG = 3, /* a heading counts this often */
};

/* The words of one skill. */
typedef struct {
    ARRAY(Usage) usages;
    uint32_t name[NAME_TERMS]; /* usages */
    uint32_t name_count;
    ARRAY(Mention) mentions;
    ARRAY(uint32_t) atom_ends; /* in mentions */
    ARRAY(uint32_t) phrases;   /* a Bloom filter */
    ARRAY(uint16_t) cues;
    ARRAY(Phrase) spellings; /* of the words of its SKILL.md; some twice */
    ARRAY(SpreadRecord) spread;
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
    Arena *arenas; /* one for each worker and then `arena`; freed when the index is built */
    Arena *arena;  /* for use outside jobs */
    Analyzer **analyzers;
    uint32_t skill_count;
    Document *documents;
    ARRAY(Lexeme) lexicon;
    Sparse by_skill,
        by_term; /* the terms that tell most about each skill; rows are at most 1 long */

    Dense learned, embedded; /* skills' vectors, of any length; either may have no width */
    uint8_t **term_vectors;  /* by column, as stored, or NULL; NULL if terms have none */
} Indexer;

/* Inside a job: memory that lasts until the index is built. */
static inline Arena *indexer_arena(const Indexer *indexer, const Worker *worker) {
    Arena *arena = &indexer->arenas[worker->index];
    arena->escape = worker->arena.escape;
    return arena;
}

/* Zeroed memory that becomes a section. */
void *indexer_section(Indexer *indexer, Section section, size_t count, size_t size);

/* Keeps the `wanted` highest of some keys, the earlier on a tie: ask cutoff_admits of each in turn.
 */
typedef struct {
    uint8_t key;   /* the lowest that is kept */
    uint32_t ties; /* how many more with just that key are */
} Cutoff;

/* A key of 0 is never kept. */
Cutoff cutoff_find(const uint8_t *keys, size_t count, uint32_t wanted);

static inline bool cutoff_admits(Cutoff *cutoff, uint8_t key) {
    bool is_tie = key == cutoff->key && cutoff->ties > 0;
    cutoff->ties -= is_tie;
    return is_tie || key > cutoff->key;
}

/* The steps, in order. */
void embed_skills(Indexer *indexer);
void read_documents(Indexer *indexer);
void build_lexicon(Indexer *indexer);
void build_matrix(Indexer *indexer);
void learn_vectors(Indexer *indexer);
void link_neighbours(Indexer *indexer);
void spread_rank(Indexer *indexer);
void write_postings(Indexer *indexer);
void write_spellings(Indexer *indexer);
void write_vectors(Indexer *indexer);
void write_profiles(Indexer *indexer);
void write_atom_terms(Indexer *indexer);

#endif
