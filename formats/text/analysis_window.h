/* Sorts 64 bytes of text at once, so that text analysis finds words without a branch for each byte.
 */
#ifndef FORMATS_TEXT_ANALYSIS_WINDOW_H
#define FORMATS_TEXT_ANALYSIS_WINDOW_H

#include "formats/base/slice.h"

enum {
    WINDOW_SIZE = 64
};

/* A bit for each byte, the first lowest. Past the end of the text, all are clear. */
typedef struct {
    uint64_t words; /* letters and digits */
    uint64_t capitals;
    uint64_t signs;  /* + and # */
    uint64_t pauses; /* that end a clause */
    size_t plain;    /* how many bytes come before any that is not ASCII; less than WINDOW_SIZE */
} Window;

typedef int8_t Bytes __attribute__((vector_size(16)));

/* The top bit of each byte. */
static inline uint64_t top_bits(Bytes bytes) {
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    for (size_t i = 0; i < 2; i++)
        halves[i] = (halves[i] & UINT64_C(0x8080808080808080)) * UINT64_C(0x2040810204081) >> 56;
    return halves[0] | halves[1] << 8;
}

static inline size_t lowest_bit(uint64_t bits) {
    return (size_t)__builtin_ctzll(bits);
}

/* For a count below 64. */
static inline uint64_t bits_below(size_t count) {
    return (UINT64_C(1) << count % WINDOW_SIZE) - 1;
}

static inline Window window_at(Slice text, size_t at) {
    const char *first = text.data + at;
    char padded[WINDOW_SIZE];
    if (text.size - at < WINDOW_SIZE)
        first = memcpy(memset(padded, 0, sizeof padded), first, text.size - at);
    Window window = {0};
    uint64_t stops = 0;
    uint64_t spaces = 0;
    uint64_t wide = UINT64_C(1) << (WINDOW_SIZE - 1); /* what follows the last byte is unknown */
    for (size_t i = 0; i < WINDOW_SIZE; i += sizeof(Bytes)) {
        Bytes b;
        memcpy(&b, first + i, sizeof b);
        Bytes capitals = (b >= 'A') & (b <= 'Z');
        window.capitals |= top_bits(capitals) << i;
        window.words |= top_bits(capitals | ((b >= 'a') & (b <= 'z')) | ((b >= '0') & (b <= '9')))
                        << i;
        window.signs |= top_bits((b == '+') | (b == '#')) << i;
        window.pauses |= top_bits((b == ',') | (b == ';') | (b == '!') | (b == '?') | (b == '|'))
                         << i;
        stops |= top_bits(b == '.') << i;
        spaces |= top_bits((b == ' ') | ((b >= '\t') & (b <= '\r'))) << i;
        wide |= top_bits(b) << i;
    }
    window.pauses |= stops & spaces >> 1;
    window.plain = lowest_bit(wide);
    return window;
}

#endif
