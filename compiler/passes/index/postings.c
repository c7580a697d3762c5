/* Writes the term dictionary, and each term's head, vector and postings. */
#include "compiler/passes/index/indexer.h"
#include "formats/base/simd.h"

enum {
    TERMS_PER_BUCKET = 4,
    DENSE_SHARE = 4, /* a term in more than one skill of this many gets a row for all */
    JUMP = 256,
};

/* Where the writing of one term's postings stands. */
typedef struct {
    uint32_t offset;
    uint32_t next_skill; /* NONE for a dense row */
} Cursor;

/* With no `postings`, only moves the cursor. Which kind of row comes next cannot be guessed, so the
 * same steps serve both: in a dense row, all that is written falls on the skill's one byte. */
static inline void add_posting(uint8_t *postings, Cursor *cursor, uint32_t skill, uint8_t impact) {
    uint32_t sparse = -(uint32_t)(cursor->next_skill != NONE);
    uint32_t gap = (skill - cursor->next_skill) & sparse, at = cursor->offset + (skill & ~sparse);
    do {
        uint32_t jumps = MIN(gap / JUMP, UINT8_MAX);
        if (postings)
            postings[at] = (uint8_t)jumps; /* its impact is 0 already */
        at += (uint32_t)sizeof(Posting) * (jumps > 0);
        gap -= jumps * JUMP;
    } while (gap >= JUMP);
    if (postings) {
        postings[at] = (uint8_t)gap;
        postings[at + (1 & sparse)] = impact;
    }
    *cursor = (Cursor){at + ((uint32_t)sizeof(Posting) & sparse) - (skill & ~sparse),
                       (skill + 1) | ~sparse};
}

static inline void add_postings(const Indexer *indexer, uint8_t *postings, Cursor *cursors) {
    for (uint32_t skill = 0; skill < indexer->skill_count; skill++) {
        Document document = indexer->documents[skill];
        for (uint32_t i = 0; i < document.ids.count; i++)
            add_posting(postings, &cursors[document.ids.items[i]], skill,
                        document.impacts.items[i]);
    }
}

static bool is_dense(const Indexer *indexer, const Lexeme *lexeme) {
    return lexeme->skills > simd_padded(indexer->skill_count) / DENSE_SHARE;
}

static Slice vector_of(const Indexer *indexer, const Lexeme *lexeme) {
    if (!indexer->term_vectors || lexeme->column == NONE || !indexer->term_vectors[lexeme->column])
        return SLICE("");
    return (Slice){(const char *)indexer->term_vectors[lexeme->column],
                   sizeof(float) + indexer->learned.width};
}

/* Writes the buckets, and returns the lexemes in their order. */
static uint32_t *sort_into_buckets(Indexer *indexer) {
    uint32_t count = indexer->lexicon.count / TERMS_PER_BUCKET + 1;
    uint32_t *buckets = indexer_section(indexer, SECTION_TERM_BUCKETS, count + 1, sizeof *buckets);
    FOR_EACH (Lexeme, lexeme, indexer->lexicon)
        buckets[term_bucket(lexeme->term, count)]++;
    for (uint32_t i = 1; i <= count; i++)
        buckets[i] += buckets[i - 1];
    uint32_t *order = NEW_ARRAY(indexer->passing, uint32_t, indexer->lexicon.count);
    for (uint32_t id = indexer->lexicon.count; id-- > 0;)
        order[--buckets[term_bucket(indexer->lexicon.items[id].term, count)]] = id;
    return order;
}

/* Each cursor's offset is the size of its postings. */
static Cursor *measure_postings(Indexer *indexer) {
    Cursor *cursors = NEW_ARRAY(indexer->passing, Cursor, indexer->lexicon.count);
    for (uint32_t id = 0; id < indexer->lexicon.count; id++)
        if (is_dense(indexer, &indexer->lexicon.items[id]))
            cursors[id] = (Cursor){(uint32_t)simd_padded(indexer->skill_count), NONE};
    add_postings(indexer, NULL, cursors);
    return cursors;
}

/* Writes what comes before a term's postings, and returns a cursor for them. */
static Cursor write_head(const Indexer *indexer, const Lexeme *lexeme, uint8_t *postings,
                         uint32_t offset) {
    Slice vector = vector_of(indexer, lexeme);
    bool dense = is_dense(indexer, lexeme);
    uint16_t head =
        (uint16_t)(lexeme->rarity | (dense ? TERM_DENSE : 0) | (vector.size ? TERM_VECTOR : 0));
    memcpy(postings + offset, &head, sizeof head);
    memcpy(postings + offset + sizeof head, vector.data, vector.size);
    return (Cursor){(uint32_t)(offset + sizeof head + vector.size), dense ? NONE : 0};
}

void write_postings(Indexer *indexer) {
    const Lexeme *lexicon = indexer->lexicon.items;
    uint32_t count = indexer->lexicon.count;
    const uint32_t *order = sort_into_buckets(indexer);
    Cursor *cursors = measure_postings(indexer);
    TermRecord *records = indexer_section(indexer, SECTION_TERMS, count + 1, sizeof *records);
    uint64_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Lexeme *lexeme = &lexicon[order[i]];
        records[i] = (TermRecord){(uint32_t)lexeme->term, (uint32_t)size};
        size += sizeof(uint16_t) + vector_of(indexer, lexeme).size + cursors[order[i]].offset;
    }
    if (size > MAX_SECTION_SIZE) {
        run_fail(indexer->run, EXIT_BAD_INPUT, "the search index would be over its 2 GB limit");
        return;
    }
    records[count].offset = (uint32_t)size;
    uint8_t *postings = indexer_section(indexer, SECTION_POSTINGS, size, 1);
    for (uint32_t i = 0; i < count; i++)
        cursors[order[i]] = write_head(indexer, &lexicon[order[i]], postings, records[i].offset);
    add_postings(indexer, postings, cursors);
}
