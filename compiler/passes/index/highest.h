/* Picks the highest of some one-byte keys. */
#ifndef COMPILER_PASSES_INDEX_HIGHEST_H
#define COMPILER_PASSES_INDEX_HIGHEST_H

#include "formats/base/sieve.h"

/* Lists, in order, the places of the `wanted` highest keys, the earlier on a tie, and returns how
 * many. No key may be 0. SIEVE_WIDTH bytes after the last are overwritten. */
uint32_t pick_highest(uint8_t *keys, uint32_t count, uint32_t wanted, uint32_t *places);

#endif
