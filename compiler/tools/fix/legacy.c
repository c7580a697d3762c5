/* Converts files from the encoding that the user names. */
#include "compiler/tools/fix/repair.h"

#include "formats/text/utf8.h"

#include <errno.h>
#include <iconv.h>

bool encoding_is_known(const char *name) {
    iconv_t converter = iconv_open("UTF-8", name);
    return (intptr_t)converter != -1 && iconv_close(converter) == 0 && *name;
}

/* False if the bytes are not text in that encoding. */
static bool convert(Buffer *out, const char *encoding, Slice bytes) {
    size_t room = 4 * bytes.size, left = room;
    char *end = buffer_extend(out, room);
    iconv_t converter = iconv_open("UTF-8", encoding);
    bool is_text = iconv(converter, (char **)&bytes.data, &bytes.size, &end, &left) == 0 &&
                   iconv(converter, NULL, NULL, &end, &left) == 0;
    iconv_close(converter);
    out->size -= left;
    return is_text;
}

/* For a file that was edited in two encodings: a run of high bytes that is UTF-8 already stays. */
static bool convert_stray_runs(Buffer *out, const char *encoding, Slice bytes) {
    while (bytes.size) {
        size_t end = utf8_valid_size(bytes), start = end;
        while (end < bytes.size && start > 0 && !is_ascii(bytes.data[start - 1]))
            start--;
        while (end < bytes.size && !is_ascii(bytes.data[end]))
            end++;
        buffer_add(out, slice_range(bytes, 0, start));
        if (start < end && !convert(out, encoding, slice_range(bytes, start, end)))
            return false;
        bytes = slice_from(bytes, end);
    }
    return true;
}

/* Whether no byte is the start of a longer character, or of a shift sequence. */
static bool is_single_byte(const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    bool is_single = true;
    for (unsigned value = 1; is_single && value <= UINT8_MAX; value++) {
        char byte = (char)value, text[16], *from = &byte, *to = text;
        is_single = iconv(converter, &from, &(size_t){1}, &to, &(size_t){sizeof text}) == 0 ||
                    errno != EINVAL;
    }
    iconv_close(converter);
    return is_single;
}

static void offer_conversion(Compilation *c, Diagnostic *diagnostic, const char *encoding) {
    const File *file = diagnostic->place.file;
    Buffer text = arena_buffer(c->arena);
    bool is_text = is_single_byte(encoding) ? convert_stray_runs(&text, encoding, file->bytes)
                                            : convert(&text, encoding, file->bytes);
    if (is_text && !slice_equal(buffer_slice(&text), file->bytes))
        diagnostic->fix = (Fix){FIX_BYTES, diagnostic->place, buffer_slice(&text)};
    else
        run_fail(c->run, EXIT_BAD_INPUT, "%s is not in %s; nothing was changed", file->path,
                 encoding);
}

void offer_conversions(Compilation *c, const char *encoding) {
    FOR_EACH (Diagnostic *, each, c->diagnostics->list)
        if ((*each)->code == CODE_INVALID_ENCODING && (*each)->place.file && (*each)->skill &&
            !(*each)->skill->mount && (*each)->place.file->encoding <= ENCODING_WINDOWS_1252)
            offer_conversion(c, *each, encoding);
}
