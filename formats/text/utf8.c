#include "formats/text/utf8.h"

#include "formats/base/sieve.h"

#include <utf8proc.h>

int32_t utf8_next_multibyte(Slice text, size_t *at) {
    int32_t code = -1;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text.data + *at,
                                             (utf8proc_ssize_t)MIN(text.size - *at, 4), &code);
    *at += size > 0 ? (size_t)size : 1;
    return size > 0 ? code : -1;
}

void utf8_add(Buffer *out, int32_t code) {
    uint8_t bytes[4];
    if (code <= 0 || !utf8proc_codepoint_valid(code))
        code = REPLACEMENT_CHARACTER;
    buffer_append(out, bytes, (size_t)utf8proc_encode_char(code, bytes));
}

void utf8_add_repaired(Buffer *out, Slice text) {
    size_t copied = 0;
    for (size_t at = 0; at < text.size;) {
        if (utf8_next(text, &at) > 0)
            continue;
        buffer_add(out, slice_range(text, copied, at - 1));
        utf8_add(out, REPLACEMENT_CHARACTER);
        copied = at;
    }
    buffer_add(out, slice_from(text, copied));
}

size_t utf8_valid_size(Slice text) {
    for (size_t at = 0; (at = sift(text, at, beyond_ascii_at)) < text.size;)
        while (at < text.size && !is_ascii(text.data[at]))
            if (utf8_next_multibyte(text, &at) < 0)
                return at - 1;
    return text.size;
}

size_t utf8_length(Slice text) {
    size_t length = 0;
    for (size_t i = 0; i < text.size; i++)
        length += !utf8_is_continuation(text.data[i]);
    return length;
}

Slice utf8_truncate(Slice text, size_t size) {
    while (size > 0 && size < text.size && utf8_is_continuation(text.data[size]))
        size--;
    return slice_range(text, 0, size);
}

Slice utf8_fit_words(Slice text, size_t size) {
    if (text.size <= size)
        return text;
    size_t end = size;
    while (end > size / 2 && !ascii_is_space(text.data[end]))
        end--;
    return utf8_truncate(text, end > size / 2 ? end : size);
}
