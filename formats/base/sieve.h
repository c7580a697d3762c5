/* Searches text sixteen bytes at a time, in vectors that GCC and Clang have on every processor. */
#ifndef FORMATS_BASE_SIEVE_H
#define FORMATS_BASE_SIEVE_H

#include "formats/base/slice.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define SIEVE_WIDTH ((size_t)16)

typedef uint8_t Bytes __attribute__((vector_size(SIEVE_WIDTH)));
typedef int8_t Matches __attribute__((vector_size(SIEVE_WIDTH))); /* what comparing Bytes gives */

static inline Bytes bytes_at(const char *text) {
    Bytes bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

/* Letters in lower case. Other bytes may change too. */
static inline Bytes letters_at(const char *text) {
    return bytes_at(text) | 0x20;
}

/* Where three lower-case letters stand, in whichever case. */
static inline Matches spells_at(const char *text, const char letters[static 3]) {
    return (letters_at(text) == (uint8_t)letters[0]) &
           (letters_at(text + 1) == (uint8_t)letters[1]) &
           (letters_at(text + 2) == (uint8_t)letters[2]);
}

static inline Matches alnums_at(const char *text) {
    return (letters_at(text) - 'a' < 26) | (bytes_at(text) - '0' < 10);
}

static inline Matches beyond_ascii_at(const char *text) {
    return (Matches)bytes_at(text) < 0;
}

/* A bit for each byte; the first is the lowest. */
static inline unsigned match_bits(Matches matches) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)matches);
#else
    uint64_t halves[2], tops = 0x8080808080808080U, gather = 0x0002040810204081U;
    memcpy(halves, &matches, sizeof halves);
    return (unsigned)((halves[0] & tops) * gather >> 56 | (halves[1] & tops) * gather >> 56 << 8);
#endif
}

/* Tests sixteen places. It may read as many bytes again, which past the end of the text are NUL. */
typedef Matches Sieve(const char *text);

/* The first offset in [at, end) that passes, or `end`. */
static inline __attribute__((always_inline)) size_t sift_to(Slice text, size_t at, size_t end,
                                                            Sieve *sieve) {
    for (; at < end && at + 2 * SIEVE_WIDTH <= text.size; at += SIEVE_WIDTH) {
        unsigned bits = match_bits(sieve(text.data + at));
        if (bits)
            return MIN(at + (size_t)__builtin_ctz(bits), end);
    }
    if (at >= end)
        return end;
    char last[3 * SIEVE_WIDTH] = {0};
    memcpy(last, text.data + at, text.size - at);
    unsigned bits = match_bits(sieve(last)) | match_bits(sieve(last + SIEVE_WIDTH)) << SIEVE_WIDTH;
    return at + (size_t)__builtin_ctz(bits | 1U << (end - at));
}

static inline __attribute__((always_inline)) size_t sift(Slice text, size_t at, Sieve *sieve) {
    return sift_to(text, at, text.size, sieve);
}

#endif
