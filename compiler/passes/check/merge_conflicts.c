/* The markers of a merge that was never finished. */
#include "compiler/passes/check/checks.h"

#define MARKER_SIZE 7

/* The next line from `at` that has seven of the sign and then a label; or the text's size. */
static uint32_t find_marker(Slice text, size_t at, const char *marker) {
    for (; (at += slice_find(slice_from(text, at), slice_of(marker))) < text.size;
         at += MARKER_SIZE)
        if (at == 0 || text.data[at - 1] == '\n')
            return (uint32_t)at;
    return (uint32_t)text.size;
}

static void report_marker(Inspection *in, const File *file, uint32_t at) {
    add_help(in->worker,
             report(in->worker, CODE_MERGE_CONFLICT,
                    line_place_at(with_lines(&in->worker->arena, file), at),
                    "this is the marker of a merge conflict that was never resolved"),
             "keep one side, and delete the other with the three marker lines");
}

/* Markers that all stand in one code block are an example. Half a conflict may be left too. */
static void check_markdown(Inspection *in, const File *file) {
    Slice text = file->text;
    uint32_t at = find_marker(text, 0, "<<<<<<< ");
    while (at < text.size && code_at(file, at) &&
           find_marker(text, at, ">>>>>>> ") < code_at(file, at)->end)
        at = find_marker(text, code_at(file, at)->end, "<<<<<<< ");
    if (at < text.size && code_at(file, at) && find_marker(text, at, ">>>>>>> ") == text.size)
        return;
    FOR_EACH (const Block, block, file->markdown.blocks)
        if (block->type == BLOCK_QUOTE &&
            slice_starts_with(block_text(file, block), SLICE(">>>>>>> ")))
            at = MIN(at, block->start);
    if (at < text.size)
        report_marker(in, file, at);
}

/* A script that quotes markers is about conflicts, and says so. */
static void check_other_file(Inspection *in, const File *file) {
    uint32_t at = find_marker(file->text, 0, "<<<<<<< ");
    if (at < file->text.size && find_marker(file->text, at, ">>>>>>> ") < file->text.size &&
        !contains_any(file->text, "onflict SEARCH") &&
        slice_find_byte(file->text, '\0') == file->text.size)
        report_marker(in, file, at);
}

void check_merge_conflicts(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files)
        if (file_is_instructions(*file))
            check_markdown(in, *file);
        else if (!file_is_markdown(*file) && !file_is_sample(*file))
            check_other_file(in, *file);
}
