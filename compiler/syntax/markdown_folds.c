#include "compiler/syntax/markdown_folds.h"

#include "compiler/syntax/markdown.h"
#include "compiler/syntax/markdown_lines.h"

#define MAX_INDENT 3

typedef struct {
    uint32_t start, end; /* of its line */
    size_t length;       /* 0 if there is none */
    Slice rest;          /* of the line, without its newline */
    bool is_indented;
} Fence;

/* The next line from `at`, the start of one, that opens with backticks enough for a fence. */
static Fence next_fence(Slice text, uint32_t at) {
    while ((at += (uint32_t)slice_find_byte(slice_from(text, at), '`')) < text.size) {
        uint32_t start = at, end = line_end(text, at);
        while (start > 0 && at - start < MAX_INDENT && text.data[start - 1] == ' ')
            start--;
        Slice line = slice_range(text, at, end - (text.data[end - 1] == '\n'));
        size_t length = start == 0 || text.data[start - 1] == '\n' ? fence_length(line) : 0;
        if (length)
            return (Fence){start, end, length, slice_from(line, length), start < at};
        at = end;
    }
    return (Fence){at, .end = at};
}

static bool closes(Fence fence, Fence opening) {
    for (size_t i = 0; i < fence.rest.size; i++)
        if (!is_one_of(fence.rest.data[i], " \t"))
            return false;
    return fence.length >= opening.length;
}

Folds fold_fenced_code(Arena *arena, Slice text, char *copy) {
    Folds folds = {0};
    for (Fence fence = next_fence(text, 0); fence.length; fence = next_fence(text, fence.end)) {
        Fence opening = fence;
        /* One that is indented may be in a list, where more than a fence can end it. */
        if (opening.is_indented || slice_find_byte(opening.rest, '`') < opening.rest.size)
            continue;
        do
            fence = next_fence(text, fence.end);
        while (fence.length && !closes(fence, opening));
        if (fence.length && fence.start > opening.end + 1) {
            memset(copy + opening.end, 'x', fence.start - 1 - opening.end);
            PUSH(arena, folds, opening.end);
        }
    }
    return folds;
}
