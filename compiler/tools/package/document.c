#include "compiler/tools/package/document.h"

static uint32_t body_start(Slice text) {
    Slice rest = slice_trim_start(text);
    if (slice_is(slice_trim(slice_take(&rest, '\n')), "---"))
        while (rest.size)
            if (slice_is(slice_trim_end(slice_take(&rest, '\n')), "---"))
                return (uint32_t)(text.size - rest.size);
    return 0;
}

Document parse_document(Arena *arena, Slice text) {
    Document document = {.text = text};
    MarkdownRefusal refusal;
    Arena scratch = {.escape = arena->escape};
    if (!markdown_parse(arena, &scratch, text, body_start(text), &document.markdown, &refusal))
        document.markdown = (Markdown){0};
    arena_free(&scratch);
    return document;
}
