/*
 * A code fence that is not closed where its author meant. Either the block runs to the end of the
 * file, or it is closed by the end of a later block, whose opening fence it then holds as a line.
 * From there on prose is code and code is prose, so only a file's first such fault is reported.
 */
#include "compiler/passes/check/checks.h"
#include "compiler/syntax/markdown_lines.h"

#define MAX_FENCE_INDENT 3

static Slice unquoted(Slice line) {
    while (line.size && is_one_of(line.data[0], "> \t"))
        line = slice_from(line, 1);
    return slice_trim_end(line);
}

/* A line in the block that would have closed it, but for the language after its fence. */
static Slice find_inner_opening(Slice lines, Slice fence, size_t indent) {
    for (size_t at = 0; (at += slice_find(slice_from(lines, at), fence)) < lines.size;
         at = line_end(lines, at)) {
        Slice line = slice_range(lines, line_start(lines, at), line_end(lines, at));
        Slice bare = slice_trim(line), language = slice_from(bare, fence_length(bare));
        if (!language.size && (size_t)(bare.data - line.data) == indent)
            break; /* the author closed it, whatever the list around it makes of that */
        if (bare.data == lines.data + at &&
            (size_t)(bare.data - line.data) <= indent + MAX_FENCE_INDENT && language.size &&
            ascii_is_letter(language.data[0]) &&
            slice_find_byte(language, fence.data[0]) == language.size)
            return bare;
    }
    return SLICE("");
}

static bool report_inner_opening(Inspection *in, Place opening, const Mark *block, Slice inner) {
    Diagnostic *diagnostic = report(
        in->worker, CODE_UNCLOSED_FENCE, opening,
        "this code block is still open where the next one begins, so it ends in the wrong place");
    add_note(in->worker, diagnostic, place_of(opening.file, inner),
             "this is read as a line of the first block");
    add_help(in->worker, diagnostic, "%s",
             slice_is_any(block->value, "markdown md")
                 ? "to show fences inside a block, give the outer one four backticks at both ends"
                 : "close the first block; or, to nest them, give it four backticks at both ends");
    return true;
}

static bool check_block(Inspection *in, const File *file, const Mark *block) {
    Slice lines = slice_range(file->text, block->start, block->end),
          first = slice_take(&lines, '\n');
    Slice bare = markdown_strip_containers(first), fence = slice_range(bare, 0, fence_length(bare));
    bool is_indented_code = !block->value.size && bare.data - first.data > MAX_FENCE_INDENT;
    if (!fence.size || is_indented_code || !slice_trim(lines).size)
        return false;
    Slice inner = find_inner_opening(lines, fence, (size_t)(bare.data - first.data));
    if (inner.size)
        return report_inner_opening(in, place_of(file, bare), block, inner);
    lines = slice_trim_end(lines);
    Slice last = unquoted(slice_from(lines, line_start(lines, lines.size)));
    if ((slice_starts_with(last, fence) && fence_length(last) == last.size) ||
        slice_trim(slice_from(file->text, block->end)).size)
        return false;
    add_help(in->worker,
             report(in->worker, CODE_UNCLOSED_FENCE, place_of(file, bare),
                    "this code fence is never closed, so the rest of the file is read as code"),
             "add a line '%.*s' where the code ends, or remove this one if it is stray",
             SLICE_ARGS(fence));
    return true;
}

void check_fences(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files)
        if (file_is_instructions(*file))
            FOR_EACH (const Mark, mark, (*file)->markdown.marks)
                if (mark->type == MARK_CODE_BLOCK && check_block(in, *file, mark))
                    break;
}
