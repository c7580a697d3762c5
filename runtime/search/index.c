#include "runtime/search/index.h"

#include "formats/base/simd.h"

static bool holds(Cursor *cursor, Section section, size_t count, size_t size) {
    return cursor->library->sections[section].size >= count * size ||
           cursor_damaged(cursor, section);
}

static bool open_vectors(Cursor *cursor, Index *index) {
    const IndexHeader *header = &index->header;
    index->dimensions = (uint64_t)header->learned_dimensions + header->model_dimensions;
    if (index->dimensions > MAX_DIMENSIONS || header->learned_dimensions % SIMD_LANES ||
        header->model_dimensions % SIMD_LANES)
        return cursor_damaged(cursor, SECTION_INDEX);
    const SectionView *model = &index->sections[SECTION_MODEL];
    if (header->model_dimensions &&
        (!wordpiece_open(&index->model, (Slice){model->data, model->size}) ||
         index->model.header.dimensions > header->model_dimensions))
        return cursor_damaged(cursor, SECTION_MODEL);
    index->vectors = (const uint8_t *)index->sections[SECTION_VECTORS].data;
    return holds(cursor, SECTION_VECTORS, index->padded_count, index->dimensions);
}

bool index_open(Cursor *cursor, Index *index, Analyzer *analyzer) {
    const skillrt_library *library = cursor->library;
    const SectionView *sections = index->sections = library->sections;
    const IndexHeader *header = guarded_bytes(cursor, SECTION_INDEX, 0, sizeof *header);
    if (!header)
        return false;
    if (header->analysis_version != ANALYSIS_VERSION ||
        header->analysis_probe != analyzer_probe(analyzer))
        return cursor_fail(cursor, SKILLRT_UNSUPPORTED,
                           "the artifact was indexed with another version of the text analyser; "
                           "build it again");
    index->header = *header;
    index->skill_count = library->skill_count;
    index->padded_count = (uint32_t)simd_padded(library->skill_count);
    index->bucket_count = (uint32_t)(sections[SECTION_TERM_BUCKETS].size / sizeof(uint32_t)) - 1;
    index->term_count = (uint32_t)(sections[SECTION_TERMS].size / sizeof(TermRecord)) - 1;
    index->profiles = (const void *)sections[SECTION_PROFILES].data;
    return holds(cursor, SECTION_TERM_BUCKETS, 2, sizeof(uint32_t)) &&
           holds(cursor, SECTION_TERMS, 1, sizeof(TermRecord)) &&
           holds(cursor, SECTION_PROFILES, library->skill_count + 1UL, sizeof(ProfileRecord)) &&
           holds(cursor, SECTION_ATOM_GROUPS, atom_group_count(library->atom_count),
                 sizeof(AtomGroup)) &&
           open_vectors(cursor, index);
}

static IndexTerm read_term(const Index *index, const TermRecord *record) {
    uint32_t size;
    uint16_t head;
    const char *bytes =
        index_run(index, SECTION_POSTINGS, 1, record[0].offset, record[1].offset, &size);
    if (size < sizeof head)
        return (IndexTerm){0};
    memcpy(&head, bytes, sizeof head);
    size_t start =
        sizeof head + (head & TERM_VECTOR ? sizeof(float) + index->header.learned_dimensions : 0);
    if (size < start + (head & TERM_DENSE ? index->padded_count : 0))
        return (IndexTerm){0};
    return (IndexTerm){.postings = (const uint8_t *)bytes + start,
                       .vector = head & TERM_VECTOR ? bytes + sizeof head : NULL,
                       .size = size - (uint32_t)start,
                       .idf = head & TERM_IDF_MASK,
                       .is_dense = head & TERM_DENSE};
}

IndexTerm index_find(const Index *index, Term term) {
    const uint32_t *buckets = (const void *)index->sections[SECTION_TERM_BUCKETS].data;
    const TermRecord *records = (const void *)index->sections[SECTION_TERMS].data;
    const uint32_t *bucket = &buckets[term_bucket(term, index->bucket_count)];
    for (uint32_t i = bucket[0]; i < MIN(bucket[1], index->term_count); i++)
        if (records[i].low_half == (uint32_t)term)
            return read_term(index, &records[i]);
    return (IndexTerm){0};
}

bool index_next_block(const Index *index, const IndexTerm *term, PostingBlock *block) {
    const uint8_t *next = term->postings + block->read * sizeof(Posting);
    size_t count = block->count = MIN(term->size / sizeof(Posting) - block->read, POSTING_BLOCK);
    uint16_t pairs[POSTING_BLOCK];
    if (count == POSTING_BLOCK)
        memcpy(pairs, next, sizeof pairs);
    else
        memcpy(memset(pairs, 0, sizeof pairs), next, count * sizeof *pairs);
    uint32_t span = 0;
    for (size_t i = 0; i < POSTING_BLOCK; i++) {
        uint16_t near = (uint16_t)((pairs[i] & 0xFF) + 1), far = (uint16_t)(pairs[i] << 8);
        block->impacts[i] = (int16_t)(pairs[i] >> 8);
        span += block->steps[i] = block->impacts[i] ? near : far;
    }
    block->read += count;
    block->before = block->last;
    block->last += span;
    return block->steps[0] > 0 && block->last <= index->skill_count;
}

bool index_term_in(const Index *index, const IndexTerm *term, uint32_t skill) {
    if (term->is_dense)
        return term->postings[skill] > 0;
    PostingBlock block = {0};
    while (block.last <= skill)
        if (!index_next_block(index, term, &block))
            return false;
    size_t i = 0, at = block.before;
    while ((at += block.steps[i]) <= skill)
        i++;
    return at == skill + 1UL && block.impacts[i] > 0;
}
