/* What a search knows of English, whatever the library. */
#ifndef RUNTIME_SEARCH_ENGLISH_H
#define RUNTIME_SEARCH_ENGLISH_H

#include "formats/text/analysis.h"

/* Near 0 for "the", and 1 for any stem beyond the commonest two thousand or so. */
float english_rarity(Term term);

/* Whether it is the stem of an ordinary word. Wrongly true for about one other term in thirty. */
bool english_has(Term term);

/* Overwrites with spaces what the task forbids: the X of "Do not X". */
void english_blank_forbidden(char *bytes, size_t size);

/* Whether the text asks for what was asked before: "do the same", "once more". */
bool english_refers_back(Slice text);

#endif
