#include "compiler/syntax/encoding.h"
#include "formats/text/utf8.h"

Slice to_utf8(Arena *arena, Slice bytes, Encoding encoding) {
    if (encoding == ENCODING_UTF8)
        return bytes;
    Buffer text = arena_buffer(arena);
    transcode(&text, bytes, encoding);
    if (text.failed)
        arena_exhausted(arena);
    return buffer_slice(&text);
}

/* `*all_crlf` says whether adding a CR to each LF gives the input back. */
static Slice with_lf(Arena *arena, Slice text, bool *all_crlf) {
    char *out = arena_allocate_raw(arena, text.size);
    size_t size = 0;
    *all_crlf = true;
    for (size_t at = 0; at < text.size; at++) {
        char c = text.data[at];
        if (c == '\r' && at + 1 < text.size && text.data[at + 1] == '\n')
            at++;
        else if (c == '\r' || c == '\n')
            *all_crlf = false;
        out[size++] = (char)(c == '\r' ? '\n' : c);
    }
    return (Slice){out, size};
}

Decoded decode(Arena *arena, Slice bytes) {
    Encoding encoding = encoding_of(bytes);
    Slice text = to_utf8(arena, bytes, encoding);
    Decoded decoded = {.encoding = encoding,
                       .had_bom = slice_starts_with(text, SLICE(UTF8_BOM)),
                       .had_cr = slice_find_byte(text, '\r') < text.size};
    text = slice_from(text, decoded.had_bom ? sizeof UTF8_BOM - 1 : 0);
    bool all_crlf = true, has_nul = slice_find_byte(text, '\0') < text.size;
    if (decoded.had_cr)
        text = with_lf(arena, text, &all_crlf);
    if (has_nul) {
        Buffer repaired = arena_buffer(arena);
        utf8_add_repaired(&repaired, text);
        text = buffer_slice(&repaired);
    }
    decoded.text = text.size ? text : SLICE("");
    decoded.is_reversible = encoding == ENCODING_UTF8 && all_crlf && !has_nul;
    return decoded;
}
