#include "runtime/search/query.h"

#include "runtime/search/english.h"
#include "runtime/search/format1.h"

typedef struct {
    Query *query;
    const Index *index;
    const QueryTerm *previous; /* word in this clause, or NULL */
    const char *gap;           /* where the last word ended */
    float weight;              /* of the turn */
    bool is_task;              /* the turn is the task itself */
    bool has_part;             /* the latest part has a word that is no stop word */
    bool has_content;          /* a word that is no stop word, known or not */
} Reader;

/* NULL if no skill has the term. */
static QueryTerm *find_or_add(Reader *reader, Term term, Slice text) {
    Query *query = reader->query;
    size_t at = term_tag(term) % QUERY_SLOTS;
    for (; query->slots[at]; at = (at + 1) % QUERY_SLOTS)
        if (query->terms[query->slots[at] - 1].term == term)
            return &query->terms[query->slots[at] - 1];
    IndexTerm found = index_find(reader->index, term);
    if (!found.postings || query->term_count == MAX_QUERY_TERMS)
        return NULL;
    QueryTerm *added = &query->terms[query->term_count++];
    query->slots[at] = (uint16_t)query->term_count;
    *added = (QueryTerm){.term = term, .found = found, .text = text, .is_stop = true};
    return added;
}

static QueryTerm *find_corrected(Reader *reader, const Token *token) {
    Query *query = reader->query;
    if (query->suspect_count == MAX_SUSPECTS || !spelling_is_suspect(token))
        return NULL;
    Correction *correction = &query->corrections[query->suspect_count++];
    *correction = spelling_correct(reader->index, token->text);
    QueryTerm *term =
        correction->found.postings ? find_or_add(reader, correction->term, token->text) : NULL;
    if (term && term->count == 0)
        term->correction = correction->word;
    return term;
}

static float rarity_of(Term term, Slice text) {
    bool is_number = ascii_is_digit(text.data[0]) && ascii_is_digit(text.data[text.size - 1]);
    return is_number ? NUMBER_WEIGHT : english_rarity(term);
}

static bool is_jargon(Term term, Slice text) {
    return text.size > 2 && !ascii_is_digit(text.data[0]) && !english_has(term);
}

static void note_part(Reader *reader, const Token *token) {
    Query *query = reader->query;
    bool is_new = token->is_stop && (slice_equal_caseless(token->text, SLICE("and")) ||
                                     slice_equal_caseless(token->text, SLICE("then")) ||
                                     slice_equal_caseless(token->text, SLICE("also")));
    for (const char *c = reader->gap; token->opens_clause && c < token->text.data; c++)
        is_new |= is_one_of(*c, ".?!;");
    reader->gap = token->text.data + token->text.size;
    if (is_new && reader->has_part && query->part_count < MAX_PARTS) {
        query->part_count++;
        reader->has_part = false;
    }
    reader->has_part |= !token->is_stop;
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

static void note_token(void *context, const Token *token) {
    Reader *reader = context;
    Query *query = reader->query;
    bool is_word = token->kind == TOKEN_WORD, is_task = reader->is_task;
    float count = reader->weight * (is_word ? 1 : QUERY_FRAGMENT_WEIGHT);
    QueryTerm *term = find_or_add(reader, token->term, token->text);
    if (!term && (term = find_corrected(reader, token)))
        count *= CORRECTED_WEIGHT;
    query->word_count += is_word;
    query->clause_count += token->opens_clause;
    reader->has_content |= !token->is_stop;
    if (is_word && is_task)
        note_part(reader, token);
    if (is_word)
        note_pair(reader, token, term);
    if (term) {
        term->count += count;
        term->is_stop &= token->is_stop;
        term->parts |= (uint32_t)is_task << (query->part_count - 1);
    } else if (is_word && is_task && !token->is_stop) {
        query->jargon += is_jargon(token->term, token->text);
        query->unknown += rarity_of(token->term, token->text);
    }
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

/* A word is worth more the rarer it is, both in the library and in English. Stop words count only
 * in a query that has nothing else. */
static void weigh_terms(Query *query, const Index *index, bool has_content) {
    query->rarity = query->unknown;
    for (uint32_t i = 0; i < query->term_count; i++) {
        QueryTerm *term = &query->terms[i];
        if ((term->is_stop && has_content) || term->found.idf == 0)
            continue;
        float repetition = term->count * (QUERY_SATURATION + 1) / (term->count + QUERY_SATURATION);
        float idf = (float)term->found.idf / IDF_UNIT;
        term->rarity = rarity_of(term->term, term->text);
        term->is_jargon = term->count >= 1 && is_jargon(term->term, term->text);
        float scarcity = idf + (index_is_format1(index) ? FORMAT1_RARITY_GAIN : 0);
        term->worth = repetition * term->rarity * scarcity * RARITY_SATURATION /
                      (scarcity + RARITY_SATURATION);
        term->weight =
            index_is_format1(index) ? format1_term_weight(term->count, idf) : term->worth;
        query->rarity += term->rarity * MIN(term->count, 1);
        offer_best(query, (uint16_t)i);
    }
    for (uint32_t i = 0; i < query->best_count; i++)
        query->weight += query->terms[query->best[i]].weight;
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

/* Copies the turns, latest first, and returns how many; each ends at its place in `ends`. */
static size_t copy_turns(Query *query, const char *text, const char *const *earlier,
                         size_t ends[1 + MAX_EARLIER_TURNS]) {
    size_t left = 0, count = 1;
    while (earlier && earlier[left])
        left++;
    buffer_add(buffer_clear(&query->text), slice_of(text));
    ends[0] = query->text.size;
    while (left > 0 && count <= MAX_EARLIER_TURNS) {
        buffer_add_byte(&query->text, '\n');
        buffer_add_string(&query->text, earlier[--left]);
        ends[count++] = query->text.size;
    }
    return count;
}

void query_read(Query *query, const Index *index, Analyzer *analyzer, const char *text,
                const char *const *earlier) {
    memset(&query->word_count, 0, offsetof(Query, corrections) - offsetof(Query, word_count));
    memset(query->slots, 0, sizeof query->slots);
    query->part_count = 1;
    size_t ends[1 + MAX_EARLIER_TURNS];
    size_t turns = copy_turns(query, text, earlier, ends);
    if (!index_is_format1(index))
        english_blank_forbidden(query->text.data, query->text.size);
    Reader reader = {.query = query, .index = index, .gap = query->text.data};
    bool refers_back = turns > 1 && english_refers_back(slice_of(text));
    float weight = refers_back ? 1 / EARLIER_WEIGHT : 1;
    for (size_t i = 0; i < turns; i++, weight *= EARLIER_WEIGHT) {
        reader.is_task = i == 0;
        reader.weight = reader.is_task && refers_back ? FOLLOW_UP_WEIGHT : weight;
        Slice turn = slice_range(buffer_slice(&query->text), i ? ends[i - 1] : 0, ends[i]);
        analyze_with_compounds(analyzer, turn, note_token, &reader);
    }
    weigh_terms(query, index, reader.has_content);
    choose_phrases(query);
}
