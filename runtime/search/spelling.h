/* Finds the word of the library that a slip of the fingers was meant to be. */
#ifndef RUNTIME_SEARCH_SPELLING_H
#define RUNTIME_SEARCH_SPELLING_H

#include "runtime/search/index.h"

typedef struct {
    Term term;
    IndexTerm found; /* no postings if nothing is near */
    char word[MAX_SPELLING + 2];
} Correction;

/* Whether a word that the library lacks could be a slip: it is long enough, and not English. */
bool spelling_is_suspect(const Token *token);

/* Of the words that one letter more, less, changed or swapped would give, the likeliest. */
Correction spelling_correct(const Index *index, Slice word);

#endif
