/*
 * The artifact holds no list of words, only a Bloom filter of them. So every word within one edit
 * is tried against the filter, and the few that pass are stemmed and looked up in the dictionary.
 */
#include "runtime/search/spelling.h"

#include "formats/base/hash.h"
#include "formats/text/stem.h"
#include "runtime/search/english.h"

/* A wrong letter is the likeliest way to turn one real word into another, so it ranks last. */
#define WRONG_LETTER_COST IDF_UNIT

typedef struct {
    const Index *index;
    const uint32_t *filter;
    uint32_t filter_size;
    char word[MAX_SPELLING + 2]; /* being tried */
    size_t size;
    Correction best;
    unsigned best_cost;
} Speller;

static void try_word(Speller *speller, unsigned cost) {
    char stem[sizeof speller->word];
    memcpy(stem, speller->word, sizeof stem);
    Term term = hash_bytes(stem, stem_english(stem, speller->size));
    IndexTerm found = index_find(speller->index, term);
    if (!found.postings || cost + found.idf >= speller->best_cost)
        return;
    speller->best_cost = cost + found.idf;
    speller->best = (Correction){term, found, ""};
    memcpy(speller->best.word, speller->word, speller->size);
}

static bool is_spelled(const Speller *speller, uint64_t hash) {
    return filter_holds(speller->filter, speller->filter_size, spelling_bits(hash));
}

/* Puts `middle` in the place of `removed` letters of the word, and returns the hash of that. */
static uint64_t splice(Speller *speller, Slice word, size_t at, size_t removed, Slice middle) {
    speller->size = word.size - removed + middle.size;
    for (size_t i = 0; i < speller->size; i++)
        speller->word[i] =
            ascii_lower(i < at                 ? word.data[i]
                        : i < at + middle.size ? middle.data[i - at]
                                               : word.data[i + removed - middle.size]);
    return spelling_hash((Slice){speller->word, speller->size});
}

/* `step` is what the next letter of the alphabet adds to the hash, at that place. */
static void try_letters(Speller *speller, Slice word, size_t at, size_t removed, uint64_t step) {
    uint64_t hash = splice(speller, word, at, removed, SLICE("a"));
    for (int letter = 'a'; letter <= 'z'; letter++, hash += step) {
        speller->word[at] = (char)letter;
        if (is_spelled(speller, hash))
            try_word(speller, removed ? WRONG_LETTER_COST : 0);
    }
}

bool spelling_is_suspect(const Token *token) {
    Slice word = token->text;
    return token->kind == TOKEN_WORD && !token->is_stop && word.size > MIN_SPELLING &&
           has_spelling(word) && !english_has(token->term);
}

Correction spelling_correct(const Index *index, Slice word) {
    const SectionView *filter = &index->sections[SECTION_SPELLINGS];
    Speller speller = {index, (const void *)filter->data,
                       (uint32_t)(filter->size / sizeof(uint32_t)), .best_cost = UINT32_MAX};
    uint64_t step = 1;
    for (size_t at = word.size + 1; speller.filter_size && at-- > 0; step *= SPELLING_BASE) {
        try_letters(&speller, word, at, 0, step);
        if (at == 0)
            break;
        try_letters(&speller, word, at - 1, 1, step);
        if (is_spelled(&speller, splice(&speller, word, at - 1, 1, SLICE(""))))
            try_word(&speller, 0);
        char swapped[] = {word.data[MIN(at, word.size - 1)], word.data[at - 1]};
        if (at < word.size &&
            is_spelled(&speller, splice(&speller, word, at - 1, 2, (Slice){swapped, 2})))
            try_word(&speller, 0);
    }
    return speller.best;
}
