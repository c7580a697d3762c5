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

/* With no `postings`, only moves the cursor. */
static inline void add_posting(uint8_t *postings, Cursor *cursor, uint32_t skill, uint8_t impact) {
    if (cursor->next_skill == NONE) {
        if (postings)
            postings[cursor->offset + skill] = impact;
        return;
    }
    uint32_t gap = skill - cursor->next_skill;
    for (bool done = false; !done; cursor->offset += sizeof(Posting)) {
        uint32_t jumps = MIN(gap / JUMP, UINT8_MAX);
        done = jumps == 0;
        Posting posting = done ? (Posting){(uint8_t)gap, impact} : (Posting){(uint8_t)jumps, 0};
        if (postings)
            memcpy(postings + cursor->offset, &posting, sizeof posting);
        gap -= jumps * JUMP;
    }
    cursor->next_skill = skill + 1;
}

static inline void add_postings(const Indexer *indexer, uint8_t *postings, Cursor *cursors) {
    for (uint32_t skill = 0; skill < indexer->skill_count; skill++)
        FOR_EACH (Usage, usage, indexer->documents[skill].usages)
            add_posting(postings, &cursors[usage->id], skill, usage->impact);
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
    uint32_t *order = NEW_ARRAY(indexer->arena, uint32_t, indexer->lexicon.count);
    for (uint32_t id = indexer->lexicon.count; id-- > 0;)
        order[--buckets[term_bucket(indexer->lexicon.items[id].term, count)]] = id;
    return order;
}

/* Each cursor's offset is the size of its postings. */
static Cursor *measure_postings(Indexer *indexer) {
    Cursor *cursors = NEW_ARRAY(indexer->arena, Cursor, indexer->lexicon.count);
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
