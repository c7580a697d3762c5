#include "compiler/tools/fix/rewrite.h"

#include "formats/text/utf8.h"

Rewrite rewrite_begin(Arena *arena, Slice saved) {
    Rewrite rewrite = {arena_buffer(arena), .saved = saved};
    rewrite.at = slice_starts_with(saved, SLICE(UTF8_BOM)) ? sizeof UTF8_BOM - 1 : 0;
    buffer_add(&rewrite.out, slice_range(saved, 0, rewrite.at));
    return rewrite;
}

/* The line ending at `at`, or an empty slice. */
static Slice ending_at(Slice saved, size_t at) {
    Slice rest = slice_from(saved, at);
    if (slice_starts_with(rest, SLICE("\r\n")))
        return slice_range(rest, 0, 2);
    return slice_range(rest, 0, rest.size && is_one_of(rest.data[0], "\r\n"));
}

/* Returns the saved bytes that were passed. In the text, each NUL is a U+FFFD. */
static Slice advance(Rewrite *rewrite, uint32_t offset) {
    size_t start = rewrite->at;
    while (rewrite->offset < offset && rewrite->at < rewrite->saved.size) {
        rewrite->offset += rewrite->saved.data[rewrite->at] ? 1 : 3;
        rewrite->at += MAX(ending_at(rewrite->saved, rewrite->at).size, 1);
    }
    return slice_range(rewrite->saved, start, rewrite->at);
}

/* That of the line which holds `at`, or else of the one before. */
static size_t nearest_ending(Slice saved, size_t at) {
    while (at < saved.size && !ending_at(saved, at).size)
        at++;
    while (at > 0 && !ending_at(saved, at).size)
        at--;
    return at - (at > 0 && ending_at(saved, at - 1).size == 2);
}

/* Each new line ends as the line that it replaces did. */
static void add_with_endings(Rewrite *rewrite, Slice text, size_t replaced_at) {
    for (size_t size; (size = slice_find_byte(text, '\n')) < text.size;) {
        size_t at = nearest_ending(rewrite->saved, replaced_at);
        Slice ending = ending_at(rewrite->saved, at);
        buffer_add(&rewrite->out, slice_range(text, 0, size));
        buffer_add(&rewrite->out, ending.size ? ending : SLICE("\n"));
        text = slice_from(text, size + 1);
        replaced_at = at < rewrite->at ? at + ending.size : at;
    }
    buffer_add(&rewrite->out, text);
}

bool rewrite_replace(Rewrite *rewrite, Place place, Slice text) {
    if (place.start < rewrite->offset)
        return false;
    buffer_add(&rewrite->out, advance(rewrite, place.start));
    size_t replaced_at = rewrite->at;
    advance(rewrite, place.end);
    add_with_endings(rewrite, text, replaced_at);
    return true;
}

Slice rewrite_finish(Rewrite *rewrite) {
    buffer_add(&rewrite->out, slice_from(rewrite->saved, rewrite->at));
    return buffer_slice(&rewrite->out);
}
