/* Scripts that were saved on Windows, and so do not start anywhere else. */
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"
#include "formats/text/utf8.h"

static Slice with_lf(Arena *arena, Slice bytes) {
    Buffer out = arena_buffer(arena);
    for (size_t end; bytes.size; bytes = slice_from(bytes, end + 1)) {
        end = slice_find(bytes, SLICE("\r\n"));
        buffer_add(&out, slice_range(bytes, 0, end));
    }
    return buffer_slice(&out);
}

/* Other languages take CRLF, so there only the #! line fails, and only if the system reads it. */
void check_script_endings_of(Worker *worker, const File *file) {
    bool has_bom = slice_starts_with(file->bytes, SLICE(UTF8_BOM));
    Slice bytes = slice_from(file->bytes, has_bom ? sizeof UTF8_BOM - 1 : 0);
    Slice first = slice_range(bytes, 0, slice_find_byte(slice_range(bytes, 0, 256), '\n'));
    bool has_shebang = slice_starts_with(first, SLICE("#!"));
    bool is_shell = slice_is_any(path_extension(slice_of(file->path)), "sh bash zsh") ||
                    (has_shebang && has_any_word(first, "sh bash zsh dash ksh"));
    if (!is_shell && !(has_shebang && file->flags & FILE_EXECUTABLE))
        return;
    bool has_crlf =
        is_shell ? slice_contains(bytes, SLICE("\r\n")) : slice_ends_with(first, SLICE("\r"));
    if (!(has_crlf || has_bom) || slice_find_byte(bytes, '\0') < bytes.size)
        return;
    Diagnostic *diagnostic =
        report_path(worker, CODE_SCRIPT_LINE_ENDINGS, file->skill, file->path,
                    "'%.*s' %s, so it does not run on Linux or macOS",
                    SLICE_ARGS(path_name(slice_of(file->path))),
                    has_crlf ? "has CRLF line endings" : "begins with a byte order mark");
    add_help(worker, diagnostic, "%s",
             has_crlf ? "save it with LF, and keep it so with `eol=lf` in .gitattributes"
                      : "save it without the mark");
    diagnostic->fix =
        (Fix){FIX_BYTES, {.file = file}, has_crlf ? with_lf(&worker->arena, bytes) : bytes};
}

void check_script_endings(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files)
        if (!file_is_markdown(*file) && !file_is_under(*file, "tests fixtures"))
            check_script_endings_of(in->worker, *file);
}
