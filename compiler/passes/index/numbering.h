/* Numbers 64-bit hashes from 0, in the order in which they first come. */
#ifndef COMPILER_PASSES_INDEX_NUMBERING_H
#define COMPILER_PASSES_INDEX_NUMBERING_H

#include "compiler/support/arena.h"

/* A zeroed one is empty. It grows in one arena all its life. */
typedef struct {
    uint64_t *hashes; /* by number; the place before the first may be read */
    uint32_t *slots;  /* a hash table of numbers, counted from 1 */
    uint32_t count, capacity;
} Numbering;

enum {
    SLOTS_PER_NUMBER = 4
};

/* Makes room for so many new hashes. */
void numbering_reserve(Arena *arena, Numbering *numbering, size_t more);

static inline uint32_t *numbering_home(const Numbering *numbering, uint64_t hash) {
    return &numbering->slots[hash & ((size_t)numbering->capacity * SLOTS_PER_NUMBER - 1)];
}

/* There must be room. Whether the hash is new cannot be guessed, so no branch depends on it. */
static inline uint32_t number_of(Numbering *numbering, uint64_t hash) {
    uint32_t *slot = numbering_home(numbering, hash);
    for (uint64_t at = hash; MIN(*slot, (numbering->hashes - 1)[*slot] ^ hash) != 0;)
        slot = numbering_home(numbering, ++at);
    uint32_t is_new = *slot == 0;
    numbering->count += is_new;
    uint32_t number = (*slot |= numbering->count & -is_new) - 1;
    numbering->hashes[number] = hash;
    return number;
}

/* Makes room, and writes each hash's number unless `numbers` is NULL. */
void number_all(Arena *arena, Numbering *numbering, const uint64_t *hashes, size_t count,
                uint32_t *numbers);

#endif
