#include "compiler/model/steps.h"

#define MAX_DIGITS 2

static size_t count_digits(Slice text, size_t from) {
    size_t end = from;
    while (end < text.size && ascii_is_digit(text.data[end]))
        end++;
    return end - from;
}

/* "2", "2.1", "2a" or "B"; empty if the text opens with none. */
static Slice leading_number(Slice text) {
    size_t size = count_digits(text, 0);
    if (size > MAX_DIGITS)
        return SLICE("");
    while (size && size < text.size && text.data[size] == '.' && count_digits(text, size + 1))
        size += 1 + count_digits(text, size + 1);
    if (size < text.size && (size ? ascii_is_letter(text.data[size]) : ascii_is_upper(*text.data)))
        size++;
    return slice_range(text, 0, size < text.size && ascii_is_alnum(text.data[size]) ? 0 : size);
}

Numbering numbering_of(Slice text, const char *words) {
    Slice word = slice_range(text, 0, 0);
    for (Slice rest = slice_of(words); rest.size && !word.size;) {
        Slice each = slice_take(&rest, ' ');
        word.size = slice_starts_caseless(text, each) ? each.size : 0;
    }
    size_t start = word.size + (word.size && word.size < text.size && text.data[word.size] == ' ');
    Slice number = leading_number(slice_from(text, start));
    if (!number.size || (ascii_is_letter(*number.data) && start == word.size))
        return (Numbering){0};
    uint32_t rank = ascii_is_letter(*number.data) ? (uint32_t)(*number.data - 'A' + 1) : 0;
    for (size_t i = 0; i < count_digits(number, 0); i++)
        rank = rank * 10 + (uint32_t)(number.data[i] - '0');
    return (Numbering){slice_range(text, 0, start + number.size), word, number, rank};
}
