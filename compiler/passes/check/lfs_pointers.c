/* Files that hold a Git LFS pointer in place of their content. */
#include "compiler/passes/check/checks.h"

#define MAX_POINTER_SIZE 1024 /* by the pointer format */

static bool is_pointer(Slice text) {
    return text.size < MAX_POINTER_SIZE &&
           slice_starts_with(text, SLICE("version https://git-lfs.github.com/spec/")) &&
           slice_contains(text, SLICE("\noid sha256:")) && slice_contains(text, SLICE("\nsize "));
}

void check_lfs_pointers(Inspection *in) {
    FOR_EACH (File *, file, in->skill->files) {
        if (!is_pointer((*file)->text))
            continue;
        Diagnostic *diagnostic =
            report(in->worker, CODE_LFS_POINTER, line_place_at(*file, 0),
                   "this is a Git LFS pointer, not the file that it stands for");
        add_help(in->worker, diagnostic, "run `git lfs pull`%s",
                 in->library->tree.commit
                     ? " and build the working tree, or keep the file in git itself"
                     : "");
    }
}
