#include "compiler/passes/index/highest.h"

enum {
    RUN = 15 * SIEVE_WIDTH /* keys whose count fits a byte */
};

static Matches keys_above(const uint8_t *keys, uint8_t bar) {
    return bytes_at((const char *)keys) > bar;
}

static inline uint32_t count_above(const uint8_t *keys, size_t count, uint8_t bar) {
    uint32_t above = 0;
    for (size_t at = 0; at < count;) {
        Matches sums = {0};
        for (size_t end = MIN(count, at + RUN); at < end; at += SIEVE_WIDTH)
            sums -= keys_above(keys + at, bar);
        uint64_t halves[2];
        memcpy(halves, &sums, sizeof halves);
        above += (uint32_t)((halves[0] + halves[1]) * UINT64_C(0x0101010101010101) >> 56);
    }
    return above;
}

uint32_t pick_highest(uint8_t *keys, uint32_t count, uint32_t wanted, uint32_t *places) {
    memset(keys + count, 0, SIEVE_WIDTH);
    uint8_t bar = 0; /* the highest that enough keys are above; found bit by bit */
    for (unsigned bit = 0x80; bit && count > wanted; bit /= 2)
        bar |= (uint8_t)(bit * (count_above(keys, count, (uint8_t)(bar | bit)) >= wanted));
    uint8_t lowest = (uint8_t)(bar + 1);
    uint32_t ties = wanted - count_above(keys, count, lowest), picked = 0;
    for (uint32_t at = 0; at < count; at += SIEVE_WIDTH)
        for (unsigned bits = match_bits(keys_above(keys + at, bar)); bits; bits &= bits - 1) {
            uint32_t place = at + (uint32_t)__builtin_ctz(bits);
            bool is_tie = keys[place] == lowest;
            if (is_tie & (ties == 0))
                continue;
            ties -= is_tie;
            places[picked++] = place;
        }
    return picked;
}
