/* Finds the links that would be dead in a package. */
#include "compiler/passes/judge/judge.h"
#include "compiler/support/path.h"
#include "compiler/tools/package/copy.h"
#include "compiler/tools/package/package.h"
#include "compiler/tools/package/written_paths.h"

/* A package unpacks to one folder with the skill's name, so ../NAME/file still works. */
static bool survives_unpacking(Arena *arena, const File *file, const LinkTarget *target) {
    const Skill *skill = file->skill;
    Slice own = slice_of(path_join(arena, skill->name, path_folder(slice_of(file->local_path))));
    const char *path =
        path_resolve(arena, target->has_placeholder ? skill->name : own, target->written);
    bool stays = target->path && (!skill->folder.size ||
                                  path_is_within(slice_of(target->path), slice_of(skill->path)));
    return stays && path && path_is_within(slice_of(path), skill->name);
}

typedef struct {
    const Library *library;
    bool brings_in;
} LinkCheck;

static void check_links(Worker *worker, void *context, size_t index) {
    const LinkCheck *check = context;
    const File *file = check->library->files.items[index];
    if (file_is_outside(file))
        return;
    WrittenPaths paths = find_written_paths(&worker->scratch, &check->library->tree, file);
    FOR_EACH (const WrittenPath, written, paths) {
        const LinkTarget *target = &written->target;
        bool can_bring = linked_file(file, target->entry) && file->encoding == ENCODING_UTF8;
        if (!slice_contains(target->written, SLICE("..")) || (can_bring && check->brings_in) ||
            survives_unpacking(&worker->scratch, file, target))
            continue;
        add_help(worker,
                 report(worker, CODE_LINK_OUTSIDE_SKILL, written->place,
                        "'%.*s' leads out of the skill, so it would be dead in a package",
                        SLICE_ARGS(target->written)),
                 can_bring ? "--bring-in copies the file into the package, and rewrites the link"
                           : "link to a file of the library, or leave the link out");
    }
}

static bool is_link(const Mark *mark) {
    return mark->type == MARK_LINK || mark->type == MARK_IMAGE;
}

static bool is_at_link(Place place) {
    if (!place.file || file_is_outside(place.file))
        return false;
    FOR_EACH (const Mark, mark, place.file->markdown.marks)
        if (is_link(mark) && place.start == (mark->target_end ? mark->target_start : mark->start))
            return true;
    return false;
}

/* A link that leads nowhere in the library does no better outside it. */
static void refuse_broken_links(Diagnostics *diagnostics) {
    FOR_EACH (Diagnostic *, each, diagnostics->list) {
        Diagnostic *found = *each;
        if (found->code != CODE_BROKEN_LINK || found->severity != SEVERITY_WARNING ||
            !found->skill || !is_at_link(found->place))
            continue;
        found->severity = SEVERITY_ERROR;
        found->skill->is_faulty = true;
        diagnostics->warnings--;
        diagnostics->errors++;
    }
}

/* The checks only advise against such links, and their findings would repeat these. */
static void withdraw_advice(Diagnostics *diagnostics) {
    uint32_t kept = 0;
    FOR_EACH (Diagnostic *, each, diagnostics->list)
        if ((*each)->code == CODE_LINK_OUTSIDE_SKILL && (*each)->severity == SEVERITY_WARNING)
            diagnostics->warnings--;
        else
            diagnostics->list.items[kept++] = *each;
    diagnostics->list.count = kept;
}

void refuse_outward_links(Compilation *c, bool brings_in) {
    refuse_broken_links(c->diagnostics);
    withdraw_advice(c->diagnostics);
    c->library->config.severity[CODE_LINK_OUTSIDE_SKILL] = SEVERITY_ERROR;
    c->library->config.is_locked[CODE_LINK_OUTSIDE_SKILL] = true;
    pool_run(c->run->pool, c->library->files.count, check_links,
             &(LinkCheck){c->library, brings_in});
    settle_diagnostics(c->run, c->library, c->diagnostics);
}
