/* From the bytes that someone saved to UTF-8, by iconv. */
#ifndef RUNTIME_HOST_TRANSCODE_H
#define RUNTIME_HOST_TRANSCODE_H

#include "formats/base/buffer.h"

typedef enum {
    ENCODING_UTF8,
    ENCODING_WINDOWS_1252, /* wherever the bytes are not UTF-8 */
    ENCODING_UTF16LE,
    ENCODING_UTF16BE,
    ENCODING_UTF32LE,
    ENCODING_UTF32BE,
} Encoding;

Encoding encoding_of(Slice bytes);

/* Appends the text, with U+FFFD for what is malformed. The BOM of UTF-16 or UTF-32 is dropped. */
void transcode(Buffer *out, Slice bytes, Encoding encoding);

#endif
