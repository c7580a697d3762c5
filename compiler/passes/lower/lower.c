#include "compiler/passes/lower/lower.h"

#include "compiler/support/path.h"

#define SCRIPT_EXTENSIONS "sh bash zsh py js mjs cjs ts rb pl r ps1 bat go rs php lua jl"

static const char *why_it_is_a_tool(const File *file) {
    if (file->flags & FILE_EXECUTABLE)
        return "it is executable";
    if (slice_starts_with(file->bytes, SLICE("#!")))
        return "it begins with #!";
    if (path_is_within(slice_of(file->local_path), SLICE("scripts")))
        return "it lies under scripts/";
    return slice_is_any(path_extension(slice_of(file->path)), SCRIPT_EXTENSIONS)
               ? "it is a program's source"
               : NULL;
}

static void lower_other_file(Worker *worker, File *file) {
    const char *reason = why_it_is_a_tool(file);
    Atom atom = {.file = file, .end = (uint32_t)file->text.size, .parent = NONE, .part = 1};
    atom.kind = reason ? KIND_TOOL : KIND_ASSET;
    atom.reason = reason ? reason : "it is neither Markdown nor a script";
    file->atoms.items = arena_copy(file_arena(worker, file), &atom, sizeof atom);
    file->atoms.count = file->atoms.capacity = 1;
}

void lower_file(Worker *worker, File *file) {
    if (!file_is_markdown(file)) {
        lower_other_file(worker, file);
        return;
    }
    split_into_atoms(worker, file);
    apply_annotations(worker, file);
    name_atoms(worker, file);
    mark_steps(worker, file);
    infer_kinds(worker, file);
}
