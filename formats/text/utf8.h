/* Walks and writes UTF-8. */
#ifndef FORMATS_TEXT_UTF8_H
#define FORMATS_TEXT_UTF8_H

#include "formats/base/buffer.h"

#define UTF8_BOM "\xEF\xBB\xBF"
#define REPLACEMENT_CHARACTER 0xFFFD

int32_t utf8_next_multibyte(Slice text, size_t *at);

/* The code point at `*at`, which moves past it; -1, and one byte on, where none is valid. */
static inline int32_t utf8_next(Slice text, size_t *at) {
    return is_ascii(text.data[*at]) ? text.data[(*at)++] : utf8_next_multibyte(text, at);
}

void utf8_add(Buffer *out, int32_t code);

/* Adds `text` with U+FFFD for each NUL and each invalid byte. */
void utf8_add_repaired(Buffer *out, Slice text);

/* The offset of the first invalid byte, or text.size. */
size_t utf8_valid_size(Slice text);

/* In code points. */
size_t utf8_length(Slice text);

/* The longest prefix of at most `size` bytes that does not end inside a character. */
Slice utf8_truncate(Slice text, size_t size);

/* The same, ending at a space if there is one in its second half. */
Slice utf8_fit_words(Slice text, size_t size);

#endif
