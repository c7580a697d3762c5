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

typedef struct {
    Slice opening; /* the line of the block's fence; empty if there is no fault */
    Slice inner;   /* the next block's, if the block holds it */
} Fault;

/* A lone fence on the last line swallows nothing, but may show that an earlier block has. */
static Fault fault_of(const File *file, const Mark *block, bool follows_swallowed_heading) {
    Slice lines = slice_range(file->text, block->start, block->end),
          first = slice_take(&lines, '\n');
    Slice bare = markdown_strip_containers(first), fence = slice_range(bare, 0, fence_length(bare));
    size_t indent = (size_t)(bare.data - first.data);
    lines = slice_trim_end(lines);
    if (!fence.size || (!block->value.size && indent > MAX_FENCE_INDENT) ||
        (!lines.size && !follows_swallowed_heading))
        return (Fault){0};
    Slice inner = find_inner_opening(lines, fence, indent);
    Slice last = unquoted(slice_from(lines, line_start(lines, lines.size)));
    bool is_closed = (slice_starts_with(last, fence) && fence_length(last) == last.size) ||
                     slice_trim(slice_from(file->text, block->end)).size;
    return inner.size || !is_closed ? (Fault){bare, inner} : (Fault){0};
}

static Fault first_fault(const File *file) {
    bool has_swallowed_heading = false;
    FOR_EACH (const Mark, mark, file->markdown.marks) {
        if (mark->type != MARK_CODE_BLOCK)
            continue;
        Fault fault = fault_of(file, mark, has_swallowed_heading);
        if (fault.opening.size)
            return fault;
        has_swallowed_heading =
            has_swallowed_heading ||
            (!slice_is_any(mark->value, "markdown md") &&
             slice_contains(slice_range(file->text, mark->start, mark->end), SLICE("## ")));
    }
    return (Fault){0};
}

uint32_t sound_fences_end(const File *file) {
    Slice opening = first_fault(file).opening;
    return opening.size ? place_of(file, opening).start : UINT32_MAX;
}

static void report_fault(Worker *worker, const File *file, Fault fault) {
    Diagnostic *diagnostic =
        report(worker, CODE_UNCLOSED_FENCE, place_of(file, fault.opening), "%s",
               fault.inner.size
                   ? "this code block is still open where the next one begins, so it ends in the "
                     "wrong place"
                   : "this code fence is never closed, so the rest of the file is read as code");
    if (fault.inner.size) {
        add_note(worker, diagnostic, place_of(file, fault.inner),
                 "this is read as a line of the first block");
        add_help(worker, diagnostic,
                 "close the first block; or, to nest them, give it four backticks at both ends");
    } else {
        add_help(worker, diagnostic,
                 "close it where the code ends; if it was meant to close a block, an earlier one "
                 "lacks its fence");
    }
}

void check_fences(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files) {
        Fault fault = file_is_instructions(*file) ? first_fault(*file) : (Fault){0};
        if (fault.opening.size)
            report_fault(in->worker, *file, fault);
    }
}
