#include "compiler/syntax/anchors.h"

#include "formats/artifact/ids.h"
#include "formats/text/utf8.h"

#include <utf8proc.h>

Slice *heading_anchors(Arena *arena, const Markdown *markdown) {
    Slice *anchors = NEW_ARRAY(arena, Slice, markdown->headings.count);
    Map used = {0}; /* to the last number tried */
    for (uint32_t i = 0; i < markdown->headings.count; i++) {
        Buffer slug = arena_buffer(arena);
        slug_add(&slug, markdown->headings.items[i].title);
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
    for (size_t at = 0; at < fragment.size;) {
        int32_t code = utf8_next(fragment, &at);
        utf8_add(&folded, code < 0 ? REPLACEMENT_CHARACTER : utf8proc_tolower(code));
    }
    return buffer_slice(&folded);
}
