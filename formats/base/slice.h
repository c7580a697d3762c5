/* A borrowed run of bytes, and the small questions that every stage asks of one. */
#ifndef FORMATS_BASE_SLICE_H
#define FORMATS_BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *data; /* not NUL-terminated; may be NULL when size is 0 */
    size_t size;
} Slice;

#define SLICE(literal) ((Slice){"" literal, sizeof(literal) - 1})
#define SLICE_ARGS(slice) (int)(slice).size, ((slice).data ? (slice).data : "") /* for "%.*s" */

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* The index of nothing. */
#define NONE UINT32_MAX

/* Unlike <ctype.h>, these ignore the locale. */
static inline bool ascii_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool ascii_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool ascii_is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool ascii_is_letter(char c) {
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

static inline bool ascii_is_alnum(char c) {
    return (int)ascii_is_letter(c) | (int)ascii_is_digit(c); /* one branch to guess, not two */
}

static inline bool is_ascii(char c) {
    return (unsigned char)c < 0x80;
}

static inline char ascii_lower(char c) {
    return (char)(ascii_is_upper(c) ? c + ('a' - 'A') : c);
}

static inline bool is_one_of(char c, const char *set) {
    bool found = false;
#pragma GCC unroll 16 /* a literal set then becomes a few comparisons, or one test of a bit */
    for (size_t i = 0, size = strlen(set); i < size; i++)
        found |= c == set[i];
    return found;
}

static inline bool utf8_is_continuation(char c) {
    return ((unsigned char)c & 0xC0) == 0x80;
}

static inline Slice slice_of(const char *string) {
    return (Slice){string, string ? strlen(string) : 0};
}

/* Bytes [start, end), clamped to the slice. */
static inline Slice slice_range(Slice s, size_t start, size_t end) {
    end = MIN(end, s.size);
    start = MIN(start, end);
    return (Slice){start ? s.data + start : s.data, end - start};
}

static inline Slice slice_from(Slice s, size_t start) {
    return slice_range(s, start, s.size);
}

static inline bool slice_equal(Slice a, Slice b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool slice_is(Slice s, const char *string) {
    return slice_equal(s, slice_of(string));
}

static inline int slice_compare(Slice a, Slice b) {
    int order = a.size && b.size ? memcmp(a.data, b.data, MIN(a.size, b.size)) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

/* "Caseless" folds ASCII letters only. */
static inline bool slice_equal_caseless(Slice a, Slice b) {
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++)
        if (ascii_lower(a.data[i]) != ascii_lower(b.data[i]))
            return false;
    return true;
}

/* Four bytes as one number, the same in whichever letter case; for ruling words out. */
static inline uint32_t opening_of(const char *text) {
    uint32_t opening;
    memcpy(&opening, text, sizeof opening);
    return opening | 0x20202020U;
}

static inline bool slice_starts_with(Slice s, Slice prefix) {
    return slice_equal(slice_range(s, 0, prefix.size), prefix);
}

static inline bool slice_starts_caseless(Slice s, Slice prefix) {
    return slice_equal_caseless(slice_range(s, 0, prefix.size), prefix);
}

static inline bool slice_ends_with(Slice s, Slice suffix) {
    return s.size >= suffix.size && slice_equal(slice_from(s, s.size - suffix.size), suffix);
}

static inline bool slice_ends_caseless(Slice s, Slice suffix) {
    return s.size >= suffix.size &&
           slice_equal_caseless(slice_from(s, s.size - suffix.size), suffix);
}

/* The offset of the first match, or s.size. */
static inline size_t slice_find_byte(Slice s, char byte) {
    const char *match = s.size ? memchr(s.data, byte, s.size) : NULL;
    return match ? (size_t)(match - s.data) : s.size;
}

/* The offset of the first match of a needle that is not empty, or s.size. */
size_t slice_find(Slice s, Slice needle);

static inline bool slice_contains(Slice s, Slice needle) {
    return slice_find(s, needle) < s.size;
}

static inline Slice slice_trim_start(Slice s) {
    size_t start = 0;
    while (start < s.size && ascii_is_space(s.data[start]))
        start++;
    return slice_from(s, start);
}

static inline Slice slice_trim_end(Slice s) {
    while (s.size && ascii_is_space(s.data[s.size - 1]))
        s.size--;
    return s;
}

static inline Slice slice_trim(Slice s) {
    return slice_trim_end(slice_trim_start(s));
}

/* Returns what stands before the next separator, and leaves `rest` just past it. */
static inline Slice slice_take(Slice *rest, char separator) {
    Slice head = slice_range(*rest, 0, slice_find_byte(*rest, separator));
    *rest = slice_from(*rest, head.size + 1);
    return head;
}

/* Whether `word` is one of the space-separated `words`, in any letter case. */
static inline bool slice_is_any(Slice word, const char *words) {
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        for (size = 0; words[size] && words[size] != ' ';)
            size++;
        if (slice_equal_caseless(word, (Slice){words, size}))
            return true;
    }
    return false;
}

#endif
