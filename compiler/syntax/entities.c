/* md4c has the table of names, but gives it out only through its HTML renderer. */
#include "compiler/syntax/entities.h"

#include "formats/text/utf8.h"

#include <md4c-html.h>
#include <stdlib.h>

static void take_html(const MD_CHAR *text, MD_SIZE size, void *html) {
    buffer_append(html, text, size);
}

/* The renderer escapes these again. No entity has one of them anywhere but first. */
static void add_unescaped(Buffer *out, Slice html) {
    static const char *const escapes[][2] = {
        {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        if (slice_starts_with(html, slice_of(escapes[i][0]))) {
            buffer_add_string(out, escapes[i][1]);
            html = slice_from(html, strlen(escapes[i][0]));
            break;
        }
    buffer_add(out, html);
}

void entity_add(Arena *scratch, Buffer *out, Slice entity) {
    if (entity.data[1] == '#') {
        bool is_hex = ascii_lower(entity.data[2]) == 'x';
        utf8_add(out, (int32_t)strtol(entity.data + 2 + is_hex, NULL, is_hex ? 16 : 10));
        return;
    }
    Buffer html = arena_buffer(scratch);
    if (md_html(entity.data, (MD_SIZE)entity.size, take_html, &html, 0, 0) != 0)
        arena_exhausted(scratch);
    add_unescaped(out,
                  slice_range(buffer_slice(&html), strlen("<p>"), html.size - strlen("</p>\n")));
}
