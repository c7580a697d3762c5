#include "runtime/search/query.h"

typedef struct {
    Query *query;
    const Index *index;
    const QueryTerm *previous; /* word in this clause, or NULL */
    uint32_t clauses;
    bool has_content; /* a word that is no stop word, known or not */
} Reader;

/* NULL if no skill has the term. */
static QueryTerm *find_or_add(Reader *reader, const Token *token) {
    Query *query = reader->query;
    size_t at = term_tag(token->term) % QUERY_SLOTS;
    for (; query->slots[at]; at = (at + 1) % QUERY_SLOTS)
        if (query->terms[query->slots[at] - 1].term == token->term)
            return &query->terms[query->slots[at] - 1];
    IndexTerm found = index_find(reader->index, token->term);
    if (!found.postings || query->term_count == MAX_QUERY_TERMS)
        return NULL;
    QueryTerm *term = &query->terms[query->term_count++];
    query->slots[at] = (uint16_t)query->term_count;
    *term = (QueryTerm){.term = token->term, .found = found, .text = token->text, .is_stop = true};
    return term;
}

static void note_pair(Reader *reader, const Token *token, const QueryTerm *term) {
    Query *query = reader->query;
    if (token->opens_clause)
        reader->previous = NULL;
    if (token->is_stop)
        return;
    const QueryTerm *first = reader->previous;
    reader->previous = term;
    if (!first || !term || query->pair_count == MAX_QUERY_PAIRS)
        return;
    query->pairs[query->pair_count][0] = (uint16_t)(first - query->terms);
    query->pairs[query->pair_count++][1] = (uint16_t)(term - query->terms);
}

static void note_token(void *cursor, const Token *token) {
    Reader *reader = cursor;
    QueryTerm *term = find_or_add(reader, token);
    reader->query->word_count += token->kind == TOKEN_WORD;
    reader->clauses += token->opens_clause;
    reader->has_content |= !token->is_stop;
    if (term) {
        term->count += token->kind == TOKEN_WORD ? 1 : QUERY_FRAGMENT_WEIGHT;
        term->is_stop &= token->is_stop;
    }
    if (token->kind == TOKEN_WORD)
        note_pair(reader, token, term);
}

static void offer_best(Query *query, uint16_t index) {
    float weight = query->terms[index].weight;
    uint32_t place = query->best_count;
    for (; place > 0 && query->terms[query->best[place - 1]].weight < weight; place--)
        if (place < QUERY_TERMS)
            query->best[place] = query->best[place - 1];
    if (place < QUERY_TERMS)
        query->best[place] = index;
    query->best_count = MIN(query->best_count + 1, QUERY_TERMS);
}

/* Stop words count only in a query that has nothing else. */
static void weigh_terms(Query *query, bool has_content) {
    for (uint32_t i = 0; i < query->term_count; i++) {
        QueryTerm *term = &query->terms[i];
        if ((term->is_stop && has_content) || term->found.idf == 0)
            continue;
        float repetition = term->count * (QUERY_SATURATION + 1) / (term->count + QUERY_SATURATION);
        float idf = (float)term->found.idf / IDF_UNIT;
        term->weight = repetition * idf * IDF_SATURATION / (idf + IDF_SATURATION);
        offer_best(query, (uint16_t)i);
    }
}

static void choose_phrases(Query *query) {
    _Static_assert(QUERY_TERMS < 64, "a bit for each place");
    uint64_t followers[QUERY_TERMS + 1] = {0};
    for (uint32_t i = 0; i < query->best_count; i++)
        query->terms[query->best[i]].place = (uint8_t)(i + 1);
    for (uint32_t i = 0; i < query->pair_count; i++) {
        const QueryTerm *first = &query->terms[query->pairs[i][0]];
        const QueryTerm *second = &query->terms[query->pairs[i][1]];
        if (first->place && second->place && !(followers[first->place] >> second->place & 1))
            query->phrases[query->phrase_count++] = phrase_of(first->term, second->term);
        followers[first->place] |= UINT64_C(1) << second->place;
    }
}

void query_read(Query *query, const Index *index, Analyzer *analyzer, Slice text) {
    memset(query->slots, 0, sizeof query->slots);
    query->word_count = query->term_count = query->pair_count = query->phrase_count =
        query->best_count = 0;
    buffer_add(buffer_clear(&query->text), text);
    Reader reader = {.query = query, .index = index};
    analyze_with_compounds(analyzer, buffer_slice(&query->text), note_token, &reader);
    weigh_terms(query, reader.has_content);
    choose_phrases(query);
    query->has_parts = reader.clauses > 1;
}
