#include "compiler/passes/index/numbering.h"

enum {
    LEAST_CAPACITY = 1024,
    AHEAD = 16, /* slots are fetched early: a library's lie outside the cache */
};

static void number_each(Numbering *numbering, const uint64_t *hashes, size_t count,
                        uint32_t *numbers) {
    Numbering local = *numbering; /* so that it stays in registers */
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(numbering_home(&local, hashes[MIN(i + AHEAD, count - 1)]));
        uint32_t number = number_of(&local, hashes[i]);
        if (numbers)
            numbers[i] = number;
    }
    numbering->count = local.count;
}

void numbering_reserve(Arena *arena, Numbering *numbering, size_t more) {
    size_t count = numbering->count, old = numbering->capacity, capacity = LEAST_CAPACITY;
    if (count + more <= old)
        return;
    if (count + more > INT32_MAX)
        arena_exhausted(arena);
    while (capacity < count + more)
        capacity *= 2;
    size_t slots_size = SLOTS_PER_NUMBER * sizeof(uint32_t), each = sizeof(uint64_t) + slots_size;
    uint64_t *block = arena_resize(arena, old ? numbering->hashes - 1 : NULL, (old + 1) * each,
                                   (capacity + 1) * each);
    block[0] = 0;
    *numbering = (Numbering){block + 1, memset(block + 1 + capacity, 0, capacity * slots_size), 0,
                             (uint32_t)capacity};
    number_each(numbering, numbering->hashes, count, NULL);
}

void number_all(Arena *arena, Numbering *numbering, const uint64_t *hashes, size_t count,
                uint32_t *numbers) {
    numbering_reserve(arena, numbering, count);
    number_each(numbering, hashes, count, numbers);
}
