/* Files that the text sends an agent to, and that have nothing in them. */
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"

#define MAX_BLANK 64 /* bytes */

/* These do their work by being there, or are for the skill to fill. */
static bool may_be_empty(const File *file) {
    Slice name = path_name(slice_of(file->path));
    return !path_extension(name).size ||
           slice_is_any(name, "__init__.py py.typed requirements.txt") ||
           slice_is_any(path_extension(name), "log lock jsonl db") ||
           file_is_under(file, "tests fixtures evals");
}

static bool is_in_name(Slice text, size_t at) {
    return at < text.size && (ascii_is_alnum(text.data[at]) || is_one_of(text.data[at], "-_"));
}

/* Where the instructions first name it; a place without a file if they never do. */
static Place find_mention(const Inspection *in, Slice name) {
    FOR_EACH (File *, file, in->skill->files) {
        Slice text = file_is_instructions(*file) ? (*file)->text : SLICE("");
        for (size_t at = 0; (at += slice_find(slice_from(text, at), name)) < text.size; at++)
            if (!is_in_name(text, at - 1) && !is_in_name(text, at + name.size))
                return place_of(*file, slice_range(text, at, at + name.size));
    }
    return (Place){0};
}

static void check_file(Inspection *in, const File *file) {
    Place mention = find_mention(in, path_name(slice_of(file->path)));
    if (!mention.file || has_any_word(place_text(line_place_at(mention.file, mention.start)),
                                      "append appends record write save log empty"))
        return;
    Diagnostic *diagnostic =
        report_path(in->worker, CODE_EMPTY_FILE, in->skill, file->path,
                    "the skill sends an agent to '%s', which is empty", file->local_path);
    add_note(in->worker, diagnostic, mention, "named here");
    add_help(in->worker, diagnostic, "write or restore its content, or remove what points at it");
    diagnostic->cause.message = "this skill sends an agent to files that are empty";
}

void check_empty_files(Inspection *in) {
    FOR_EACH (File *, each, in->skill->files) {
        const File *file = *each;
        if (file->is_readable && file->text.size <= MAX_BLANK && !slice_trim(file->text).size &&
            (file_is_markdown(file) || !in->checker->has_only_markdown) && !may_be_empty(file))
            check_file(in, file);
    }
}
