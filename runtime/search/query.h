/* The text of a query, as the terms of it that the index knows. */
#ifndef RUNTIME_SEARCH_QUERY_H
#define RUNTIME_SEARCH_QUERY_H

#include "runtime/search/spelling.h"
#include "runtime/search/weights.h"

enum {
    MAX_QUERY_TERMS = 2048, /* distinct; past these limits, the rest of a query goes unused */
    MAX_QUERY_PAIRS = 2048,
    MAX_PARTS = 32,
    MAX_SUSPECTS = 4, /* words whose spelling is looked into */
    MAX_EARLIER_TURNS = 3,
    QUERY_SLOTS = 2 * MAX_QUERY_TERMS,
};

typedef struct {
    Term term;
    IndexTerm found;
    Slice text;             /* where it first stands */
    const char *correction; /* what it is read as, or NULL */
    float count;            /* how often it stands */
    float rarity;           /* in English */
    float worth;            /* as evidence; 0 if it is not used */
    float weight;           /* in the ranking: the same, but for format 1.0 */
    uint32_t parts; /* a bit for each part of the task that has it; none if only earlier turns do */
    bool is_stop, is_jargon;
    uint8_t place; /* among the best, from 1; or 0 */
} QueryTerm;

typedef struct {
    Buffer text; /* the task, and any earlier turns that count, latest first */
    uint32_t word_count, clause_count, term_count, pair_count, phrase_count, best_count;
    uint32_t part_count; /* a part ends with a sentence, or at "and" or "then" */
    uint32_t suspect_count;
    float weight;  /* of the best terms */
    float rarity;  /* of all the words, known or not */
    float unknown; /* of the task's own that no skill has */
    float jargon;  /* how many of those are not English */
    Correction corrections[MAX_SUSPECTS];
    uint16_t best[QUERY_TERMS];         /* terms, the weightiest first */
    uint16_t slots[QUERY_SLOTS];        /* a hash table of terms by tag, counted from 1 */
    Phrase phrases[MAX_QUERY_PAIRS];    /* the distinct pairs of two of the best terms */
    uint16_t pairs[MAX_QUERY_PAIRS][2]; /* of terms that stand in a row */
    QueryTerm terms[MAX_QUERY_TERMS];
} Query;

/* Keeps a copy of the text; `text.failed` says if it could not. `earlier` is as in skillrt_query.
 */
void query_read(Query *query, const Index *index, Analyzer *analyzer, const char *text,
                const char *const *earlier);

/* Of the query's term with this tag; 0 if it has none. */
static inline float query_weight(const Query *query, uint16_t tag) {
    for (size_t at = tag % QUERY_SLOTS; query->slots[at]; at = (at + 1) % QUERY_SLOTS)
        if (term_tag(query->terms[query->slots[at] - 1].term) == tag)
            return query->terms[query->slots[at] - 1].weight;
    return 0;
}

#endif
