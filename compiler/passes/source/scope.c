#include "compiler/passes/source/scope.h"

#include "compiler/passes/source/repository.h"
#include "compiler/support/disk.h"
#include "compiler/support/path.h"

#include <unistd.h>

/* Whether a search for the root that began at this folder would end where the compilation's did. */
static bool has_same_root(Compilation *c, const Entry *folder, const char *absolute) {
    if (c->options.root)
        return true;
    while (folder->parent && !entry_child(folder, SLICE(CONFIG_NAME)))
        folder = folder->parent;
    return !folder->parent && entry_child(folder, SLICE(CONFIG_NAME)) &&
           slice_equal(slice_of(find_work_tree(c->arena, absolute)),
                       slice_of(find_work_tree(c->arena, c->tree.root_path)));
}

/* NULL if it needs a compilation of its own. */
static const Entry *find_folder(Compilation *c, const char *operand) {
    Slice root = slice_of(c->tree.root_path), path = slice_of(operand);
    if (slice_is_any(path_name(path), "SKILL.md") && access(operand, F_OK) == 0)
        operand = path_join(c->arena, path_folder(path), SLICE("."));
    const char *absolute = real_path(c->arena, operand);
    if (!absolute || !path_is_within(slice_of(absolute), root))
        return NULL;
    const Entry *folder =
        tree_find(&c->tree, slice_of(path_relative(c->arena, root, slice_of(absolute))));
    return folder && folder->type == ENTRY_FOLDER && has_same_root(c, folder, absolute) ? folder
                                                                                        : NULL;
}

static bool take_skills_under(Compilation *c, const Entry *folder) {
    bool any = false;
    FOR_EACH (Skill *, skill, c->skills)
        if (path_is_within(slice_of((*skill)->path), slice_of(folder->path)))
            any = (*skill)->in_scope = true;
    return any;
}

void widen_scope(Compilation *c) {
    FOR_EACH (ScopeRequest, request, c->diagnostics.requests) {
        const Entry *folder =
            c->tree.root_path && !request->is_met ? find_folder(c, request->operand) : NULL;
        if (folder && take_skills_under(c, folder)) {
            request->is_met = true;
            PUSH(c->arena, c->diagnostics.more_scopes, folder->path);
        }
    }
}

bool path_is_in_scope(const Compilation *c, const char *path) {
    FOR_EACH (const char *, scope, c->diagnostics.more_scopes)
        if (path_is_within(slice_of(path), slice_of(*scope)))
            return true;
    return path_is_within(slice_of(path), slice_of(c->tree.scope));
}
