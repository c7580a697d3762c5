/* "Did you mean": picks the candidate nearest to what was written, if one is near. */
#ifndef RUNTIME_HOST_SPELLING_H
#define RUNTIME_HOST_SPELLING_H

#include "formats/base/slice.h"

typedef struct {
    Slice written;
    Slice best;      /* empty until a candidate is near enough; the first wins a tie */
    size_t distance; /* that the next candidate has to beat */
} Guess;

Guess guess_begin(Slice written);
void guess_offer(Guess *guess, Slice candidate);

/* Insertions, deletions, changes and swaps of bytes, ignoring ASCII case; at most `limit`. */
size_t edit_distance(Slice a, Slice b, size_t limit);

#endif
