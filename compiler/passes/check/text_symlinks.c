/* Where git cannot make symlinks, it writes each as a file that holds only the target's path. */
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"

#define MAX_TARGET 1024

static void check_content(Checker *checker, Skill *skill, const Entry *entry, Slice bytes) {
    if (!bytes.size || bytes.size > MAX_TARGET || slice_find_byte(bytes, '\n') < bytes.size ||
        slice_find_byte(bytes, '\0') < bytes.size || bytes.data[0] == '/' || slice_is(bytes, "."))
        return;
    const char *path = path_resolve(checker->arena, slice_of(entry->parent->path), bytes);
    const Entry *target = path ? tree_find(&checker->library->tree, slice_of(path)) : NULL;
    bool leads_up =
        slice_starts_with(bytes, SLICE("../")) && slice_find_byte(bytes, ' ') == bytes.size;
    if ((target && target != entry) || leads_up)
        add_help(checker->worker,
                 report_path(checker->worker, CODE_SYMLINK_AS_TEXT, skill, entry->path,
                             "this file holds only the path '%.*s': it is a symlink that was "
                             "checked out as text",
                             SLICE_ARGS(bytes)),
                 "clone again with `git -c core.symlinks=true`, or copy the target here");
}

/* Such a file may also stand for a skill's whole folder, or for the folder of all skills. */
static bool may_stand_for_skills(const Entry *entry) {
    return !path_extension(entry->name).size &&
           (slice_is(entry->name, "skills") || slice_is(entry->parent->name, "skills") ||
            !entry->parent->parent);
}

void check_text_symlinks(Checker *checker) {
    const Tree *tree = &checker->library->tree;
    FOR_EACH (Entry *const, each, tree->entries) {
        const Entry *entry = *each;
        if (entry->file)
            check_content(checker, entry->file->skill, entry, entry->file->bytes);
        else if (entry->type == ENTRY_FILE && !entry->is_leftover && may_stand_for_skills(entry))
            check_content(checker, NULL, entry,
                          source_read(tree, checker->arena, entry, MAX_TARGET).bytes);
    }
}
