#include "formats/base/sieve.h"

static bool stands_at(const char *text, Slice needle) {
    return text[0] == needle.data[0] && memcmp(text, needle.data, needle.size) == 0;
}

/* Few places agree with the needle in both its first byte and its last. */
size_t slice_find(Slice s, Slice needle) {
    size_t at = 0, last = needle.size - 1;
    Bytes firsts = (Bytes){0} + (uint8_t)needle.data[0];
    Bytes lasts = (Bytes){0} + (uint8_t)needle.data[last];
    for (; at + last + SIEVE_WIDTH <= s.size; at += SIEVE_WIDTH) {
        Matches ends = (bytes_at(s.data + at) == firsts) & (bytes_at(s.data + at + last) == lasts);
        for (unsigned bits = match_bits(ends); bits; bits &= bits - 1)
            if (stands_at(s.data + at + __builtin_ctz(bits), needle))
                return at + (size_t)__builtin_ctz(bits);
    }
    for (; at + last < s.size; at++)
        if (stands_at(s.data + at, needle))
            return at;
    return s.size;
}
