/* The index of terms, for a program that ranks where this library cannot run. */
#include "runtime/api/context.h"
#include "runtime/search/index.h"

static void keep_first_term(void *first, const Token *token) {
    if (!((Token *)first)->text.size)
        *(Token *)first = *token;
}

static void add_posting(Buffer *out, const Index *index, size_t skill, uint8_t impact) {
    skillrt_posting posting = {(uint32_t)skill, (float)impact / IMPACT_UNIT};
    if (impact && skill < index->skill_count)
        buffer_append(out, &posting, sizeof posting);
}

static void add_postings(Buffer *out, const Index *index, const IndexTerm *term) {
    const Posting *postings = (const Posting *)term->postings;
    for (size_t i = 0; term->is_dense && i < index->skill_count; i++)
        add_posting(out, index, i, term->postings[i]);
    for (size_t i = 0, at = 0; !term->is_dense && i < term->size / sizeof *postings; i++) {
        at = posting_skill(at, postings[i]);
        add_posting(out, index, at - 1, postings[i].impact);
    }
}

skillrt_status skillrt_postings(skillrt_context *context, const char *word, double *rarity,
                                const skillrt_posting **postings, size_t *count) {
    if (!context || !word || !rarity || !postings || !count)
        return SKILLRT_INVALID;
    Cursor *cursor = call_begin(context);
    Buffer *out = buffer_clear(&context->read);
    Analyzer *analyzer = analyzer_new(0);
    Index index = {0};
    Token first = {0};
    IndexTerm term = {0};
    if (!analyzer)
        cursor_out_of_memory(cursor);
    else if (index_open(cursor, &index, analyzer))
        analyze(analyzer, slice_of(word), keep_first_term, &first);
    analyzer_free(analyzer);
    if (first.text.size)
        term = index_find(&index, first.term);
    add_postings(out, &index, &term);
    *rarity = (double)term.idf / IDF_UNIT;
    *postings = (const void *)cursor_string(cursor, out);
    *count = cursor_ok(cursor) ? out->size / sizeof **postings : 0;
    return call_finish(cursor);
}
