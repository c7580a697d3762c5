#include "runtime/host/transcode.h"
#include "formats/text/utf8.h"

#include <errno.h>
#include <iconv.h>

static const struct {
    const char *name;
    size_t unit;
    Slice bom;
} encodings[] = {
    [ENCODING_UTF8] = {"UTF-8", 1, {"", 0}},
    [ENCODING_WINDOWS_1252] = {"CP1252", 1, {"", 0}},
    [ENCODING_UTF16LE] = {"UTF-16LE", 2, {"\xFF\xFE", 2}},
    [ENCODING_UTF16BE] = {"UTF-16BE", 2, {"\xFE\xFF", 2}},
    [ENCODING_UTF32LE] = {"UTF-32LE", 4, {"\xFF\xFE\0\0", 4}},
    [ENCODING_UTF32BE] = {"UTF-32BE", 4, {"\0\0\xFE\xFF", 4}},
};

Encoding encoding_of(Slice bytes) {
    for (Encoding wide = ENCODING_UTF32BE; wide >= ENCODING_UTF16LE; wide--)
        if (slice_starts_with(bytes, encodings[wide].bom))
            return wide;
    /* Without a BOM, UTF-16 shows in the NULs beside its first two characters, which are ASCII. */
    const char *b = bytes.data;
    if (bytes.size >= 4 && bytes.size % 2 == 0 && !b[0] != !b[1] && !b[0] == !b[2] &&
        !b[1] == !b[3])
        return b[0] ? ENCODING_UTF16LE : ENCODING_UTF16BE;
    return utf8_valid_size(bytes) == bytes.size ? ENCODING_UTF8 : ENCODING_WINDOWS_1252;
}

static void convert(Buffer *out, iconv_t converter, Slice bytes, size_t unit) {
    while (bytes.size) {
        char block[4096], *end = block;
        size_t room = sizeof block;
        bool is_malformed =
            iconv(converter, (char **)&bytes.data, &bytes.size, &end, &room) == SIZE_MAX &&
            errno != E2BIG;
        buffer_append(out, block, sizeof block - room);
        if (is_malformed) {
            utf8_add(out, REPLACEMENT_CHARACTER);
            bytes = slice_from(bytes, unit);
        }
    }
}

void transcode(Buffer *out, Slice bytes, Encoding encoding) {
    iconv_t converter = iconv_open("UTF-8", encodings[encoding].name);
    if ((intptr_t)converter == -1) {
        out->failed = true;
        return;
    }
    if (slice_starts_with(bytes, encodings[encoding].bom))
        bytes = slice_from(bytes, encodings[encoding].bom.size);
    /* Valid sequences are kept: files that were edited in two encodings are common. */
    while (encoding == ENCODING_WINDOWS_1252 && bytes.size) {
        size_t valid = utf8_valid_size(bytes);
        buffer_append(out, bytes.data, valid);
        convert(out, converter, slice_range(bytes, valid, valid + 1), 1);
        bytes = slice_from(bytes, valid + 1);
    }
    convert(out, converter, bytes, encodings[encoding].unit);
    iconv_close(converter);
}
