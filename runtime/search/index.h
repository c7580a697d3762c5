/* Reads the index sections. Whatever they hold, all that is returned lies inside them. */
#ifndef RUNTIME_SEARCH_INDEX_H
#define RUNTIME_SEARCH_INDEX_H

#include "formats/text/wordpiece.h"
#include "runtime/artifact/records.h"

/* Its fixed-size arrays are known to be whole. */
typedef struct {
    const SectionView *sections;
    IndexHeader header;
    uint32_t skill_count, padded_count;
    uint32_t bucket_count, term_count;
    const ProfileRecord *profiles;
    const uint8_t *vectors;
    size_t dimensions;    /* learned and the model's */
    WordpieceModel model; /* if it has any */
} Index;

/* False and a fault if the sections do not fit together, or were made by another analyser. */
bool index_open(Cursor *cursor, Index *index, Analyzer *analyzer);

typedef struct {
    const uint8_t *postings; /* NULL if no skill has the term */
    const char *vector;      /* its scale and components, or NULL */
    uint32_t size;           /* of the postings, in bytes */
    uint16_t idf;
    bool is_dense;
} IndexTerm;

IndexTerm index_find(const Index *index, Term term);

/* Whether the skill uses the term. Slow: for explaining. */
bool index_term_in(const Index *index, const IndexTerm *term, uint32_t skill);

/* The skill that a posting stands at, after the one that the posting before it stood at. */
static inline size_t posting_skill(size_t previous, Posting posting) {
    return previous + (posting.impact ? posting.gap + 1U : posting.gap * 256U);
}

#define POSTING_BLOCK 32

/* Sparse postings are read a block at a time, which is vector work and needs one bounds check.
 * Start with all 0. */
typedef struct {
    size_t read;                   /* postings so far, with this block's */
    size_t before, last;           /* it covers the skills [before, last) */
    size_t count;                  /* of its postings */
    uint16_t steps[POSTING_BLOCK]; /* from the skill of the posting before, or from before - 1 */
    int16_t impacts[POSTING_BLOCK];
} PostingBlock;

/* False at the end, or if the block leads out of the library. */
bool index_next_block(const Index *index, const IndexTerm *term, PostingBlock *block);

/* Elements [first, end) of a section, with their count; none if they do not lie inside it. */
static inline const void *index_run(const Index *index, Section section, size_t element_size,
                                    uint32_t first, uint32_t end, uint32_t *count) {
    const SectionView *view = &index->sections[section];
    *count = first < end && end <= view->size / element_size ? end - first : 0;
    return *count ? view->data + first * element_size : NULL;
}

static inline bool index_is_format1(const Index *index) {
    return index->header.ranking == 0;
}

static inline const uint16_t *index_cues(const Index *index, uint32_t skill, uint32_t *count) {
    const uint32_t *starts =
        index_run(index, SECTION_CUE_STARTS, sizeof *starts, skill, skill + 2, count);
    return starts ? index_run(index, SECTION_CUES, sizeof(uint16_t), starts[0], starts[1], count)
                  : NULL;
}

static inline const SpreadRecord *index_spread(const Index *index, uint32_t skill,
                                               uint32_t *count) {
    const ProfileRecord *profile = &index->profiles[skill];
    return index_run(index, SECTION_SPREAD, sizeof(SpreadRecord), profile[0].spread,
                     profile[1].spread, count);
}

#endif
