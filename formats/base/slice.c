#include "formats/base/sieve.h"

#define STRETCH 256

/* memchr is the quickest way to a first byte that is rare. After each, a stretch is sieved by the
 * needle's first byte and its last, in case it is common. */
size_t slice_find(Slice s, Slice needle) {
    size_t last = needle.size - 1;
    for (size_t at = 0;
         (at += slice_find_byte(slice_from(s, at), needle.data[0])) + last < s.size;) {
        if (s.data[at + last] == needle.data[last] && memcmp(s.data + at, needle.data, last) == 0)
            return at;
        Bytes firsts = (Bytes){0} + (uint8_t)needle.data[0];
        Bytes lasts = (Bytes){0} + (uint8_t)needle.data[last];
        at++;
        for (size_t end = MIN(at + STRETCH, s.size - last); at + SIEVE_WIDTH <= end;
             at += SIEVE_WIDTH) {
            const char *text = s.data + at;
            unsigned bits =
                match_bits((bytes_at(text) == firsts) & (bytes_at(text + last) == lasts));
            for (; bits; bits &= bits - 1)
                if (memcmp(text + __builtin_ctz(bits), needle.data, last) == 0)
                    return at + (size_t)__builtin_ctz(bits);
        }
    }
    return s.size;
}
