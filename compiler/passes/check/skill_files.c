/* A SKILL.md that hosts will not find, or that looks like a skill and is not read as one. */
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"

static void check_letter_case(Inspection *in) {
    Slice name = path_name(slice_of(in->entry->path));
    if (slice_is(name, ENTRY_FILE_NAME))
        return;
    Diagnostic *diagnostic = report_path(
        in->worker, CODE_SKILL_FILE_CASE, in->skill, in->entry->path,
        "most hosts look for " ENTRY_FILE_NAME " and will not find %.*s", SLICE_ARGS(name));
    add_help(in->worker, diagnostic, "rename it to " ENTRY_FILE_NAME);
    diagnostic->fix =
        (Fix){.type = FIX_RENAME, .place = {.file = in->entry}, .text = SLICE(ENTRY_FILE_NAME)};
}

/* A sample seldom bears its folder's name, and is something that its skill points at. */
static bool is_meant_as_skill(Inspection *in, const File *file) {
    Slice folder = path_folder(slice_of(file->local_path));
    Slice head = slice_range(file->text, 0, file->body);
    Yaml yaml = yaml_read(in->scratch, in->scratch, file->text, line_end(head, 0),
                          MAX(line_end(head, 0), line_start(head, head.size - 1)));
    return slice_equal(yaml_text(yaml_child(yaml.root, "name")), path_name(folder)) &&
           yaml_text(yaml_child(yaml.root, "description")).size &&
           (slice_is_any(path_name(folder), RESOURCE_FOLDERS) ||
            !slice_contains(in->entry->text, folder));
}

static void check_other_skill_file(Inspection *in, const File *file) {
    if (!strchr(file->local_path, '/'))
        add_help(in->worker,
                 report_path(in->worker, CODE_SKILL_NOT_READ, in->skill, file->path,
                             "this is not read as a skill, because %s stands beside it",
                             in->entry->local_path),
                 "merge the two; where letter case is ignored, one overwrites the other");
    else if (file->body && is_meant_as_skill(in, file))
        add_help(
            in->worker,
            report_path(in->worker, CODE_SKILL_NOT_READ, in->skill, file->path,
                        "this is read as a plain file of the skill '%.*s', not as a skill",
                        SLICE_ARGS(in->skill->name)),
            "if it is a skill, no folder between the two may be named any of: " RESOURCE_FOLDERS
            "; if it is not, give the file another name");
}

void check_skill_files(Inspection *in) {
    check_letter_case(in);
    FOR_EACH (File *, file, in->skill->files)
        if (*file != in->entry && !file_is_outside(*file) && (*file)->entry != in->entry->entry &&
            slice_equal_caseless(path_name(slice_of((*file)->path)), SLICE(ENTRY_FILE_NAME)))
            check_other_skill_file(in, *file);
}
