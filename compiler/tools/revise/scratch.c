#include "compiler/tools/revise/scratch.h"

#include "compiler/support/disk.h"
#include "compiler/support/path.h"
#include "compiler/tools/edit/subject.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Those that a chain of written edges leads to. */
static const bool *needed_skills(const Compilation *c, const Skill *skill) {
    bool *is_needed = NEW_ARRAY(c->arena, bool, c->library->skills.count);
    is_needed[skill->index] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Edge, edge, c->library->edges) {
            if (edge->origin == ORIGIN_INFERRED ||
                is_needed[edge->from->index] == is_needed[edge->to->index] ||
                !is_needed[edge->place.file->skill->index])
                continue;
            is_needed[edge->from->index] = is_needed[edge->to->index] = has_grown = true;
        }
        FOR_EACH (Skill *, each, c->library->skills) {
            const Skill *successor = (*each)->successor;
            if (successor && is_needed[(*each)->index] && !is_needed[successor->index])
                is_needed[successor->index] = has_grown = true;
        }
    }
    return is_needed;
}

static void take_unless_inside(Scratch *scratch, const Skill *subject, Entry *entry,
                               const char *path) {
    Slice folder = slice_of(subject->folder.size ? subject->path : "");
    if (entry && path && !path_is_within(slice_of(path), folder))
        snapshot_take(&scratch->surroundings, scratch->c, entry, path);
}

static void take_surroundings(Scratch *scratch, const Skill *subject) {
    Compilation *c = scratch->c;
    const bool *is_needed = needed_skills(c, subject);
    take_unless_inside(scratch, subject, tree_find(&c->library->tree, SLICE(CONFIG_NAME)),
                       CONFIG_NAME);
    FOR_EACH (File *, file, c->library->files)
        if (is_needed[(*file)->skill->index])
            take_unless_inside(scratch, subject, (*file)->entry, (*file)->path);
}

bool scratch_open(Scratch *scratch, Compilation *c, const Skill *skill) {
    *scratch = (Scratch){c, .surroundings = {.arena = c->arena}};
    scratch->folder = make_temporary_folder(c->arena);
    if (!scratch->folder)
        return scratch_check(scratch, (SnapshotFault){errno, "a temporary folder"});
    scratch->root = path_join(c->arena, slice_of(scratch_path(scratch, "library")),
                              slice_of(c->library->tree.root_name));
    scratch->skill = path_join(c->arena, slice_of(scratch->root),
                               slice_of(skill->folder.size ? skill->path : ""));
    take_surroundings(scratch, skill);
    return !c->run->failure;
}

void scratch_close(const Scratch *scratch) {
    if (scratch->folder)
        remove_tree(scratch->c->arena, scratch->folder);
}

const char *scratch_path(const Scratch *scratch, const char *name) {
    return path_join(scratch->c->arena, slice_of(scratch->folder), slice_of(name));
}

bool scratch_check(const Scratch *scratch, SnapshotFault fault) {
    if (fault.error)
        run_fail(scratch->c->run, EXIT_IO, "%s", snapshot_fault_message(scratch->c->arena, fault));
    return !fault.error;
}

bool scratch_lay_out(const Scratch *scratch, const Snapshot *candidate) {
    remove_tree(scratch->c->arena, scratch_path(scratch, "library"));
    return scratch_check(scratch, snapshot_create(&scratch->surroundings, scratch->root)) &&
           scratch_check(scratch, snapshot_create(candidate, scratch->skill));
}
