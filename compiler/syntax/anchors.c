#include "compiler/syntax/anchors.h"

#include "formats/artifact/ids.h"
#include "formats/base/sieve.h"
#include "formats/text/utf8.h"

#include <utf8proc.h>

#define CAPITAL_DOTTED_I 0x130

/* The one capital whose lower case is two code points keeps its dot. */
static void add_lower_case(Buffer *out, int32_t code) {
    utf8_add(out, utf8proc_tolower(code));
    if (code == CAPITAL_DOTTED_I)
        utf8_add(out, 0x307);
}

/* Circled and squared letters, which Unicode calls both symbols and alphabetic. */
static bool is_enclosed_letter(int32_t code) {
    return (code >= 0x24B6 && code <= 0x24E9) || (code >= 0x1F130 && code <= 0x1F149) ||
           (code >= 0x1F150 && code <= 0x1F169) || (code >= 0x1F170 && code <= 0x1F189);
}

/* The format's slug is fixed, and misses these few characters. */
bool anchor_add(Buffer *out, Slice heading) {
    size_t done = 0;
    for (size_t at = 0; (at = sift(heading, at, beyond_ascii_at)) < heading.size;) {
        size_t start = at;
        int32_t code = utf8_next(heading, &at);
        if (code != CAPITAL_DOTTED_I && !is_enclosed_letter(code))
            continue;
        slug_add(out, slice_range(heading, done, start));
        add_lower_case(out, code);
        done = at;
    }
    slug_add(out, slice_from(heading, done));
    return !done;
}

Slice *heading_anchors(Arena *arena, const Markdown *markdown) {
    Slice *anchors = NEW_ARRAY(arena, Slice, markdown->headings.count);
    Map used = {0}; /* to the last number tried */
    for (uint32_t i = 0; i < markdown->headings.count; i++) {
        Buffer slug = arena_buffer(arena);
        anchor_add(&slug, markdown->headings.items[i].title);
        Slice base = anchors[i] = buffer_slice(&slug);
        while (map_get(&used, anchors[i]) != NONE)
            anchors[i] = slice_of(
                arena_format(arena, "%.*s-%u", SLICE_ARGS(base), ++*map_at(arena, &used, base)));
        *map_at(arena, &used, anchors[i]) = 0;
    }
    return anchors;
}

static void add_html_anchors(Arena *arena, Map *anchors, const Mark *mark) {
    Slice html = mark->value;
    for (size_t at = 0; (at += slice_find_byte(slice_from(html, at), '=')) < html.size; at++) {
        size_t start = at;
        while (start > 0 && ascii_is_letter(html.data[start - 1]))
            start--;
        if (start == 0 || !ascii_is_space(html.data[start - 1]) ||
            !slice_is_any(slice_range(html, start, at), "id name"))
            continue;
        start = at + 1 + (at + 1 < html.size && is_one_of(html.data[at + 1], "\"'"));
        const char *enders = start == at + 1 ? " \t\n>" : "\"'";
        for (at = start; at < html.size && !is_one_of(html.data[at], enders);)
            at++;
        *map_at(arena, anchors, slice_range(html, start, at)) = mark->start;
    }
}

Map markdown_anchors(Arena *arena, const Markdown *markdown) {
    Map anchors = {0};
    FOR_EACH (const Mark, mark, markdown->marks)
        if (mark->type == MARK_HTML)
            add_html_anchors(arena, &anchors, mark);
    const Slice *of_headings = heading_anchors(arena, markdown);
    for (uint32_t i = 0; i < markdown->headings.count; i++)
        *map_at(arena, &anchors, of_headings[i]) = markdown->headings.items[i].start;
    return anchors;
}

Slice anchor_folded(Arena *arena, Slice fragment) {
    Buffer folded = arena_buffer(arena);
    for (size_t at = 0; at < fragment.size;)
        add_lower_case(&folded, utf8_next(fragment, &at));
    return buffer_slice(&folded);
}
