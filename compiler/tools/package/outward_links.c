/* Finds the links that would be dead in a package. */
#include "compiler/model/links.h"
#include "compiler/passes/judge/judge.h"
#include "compiler/support/path.h"
#include "compiler/tools/package/package.h"

#define WORD_ENDS " \t\n\"'`=<>(),;|"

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

static void judge(Worker *worker, Place place, const LinkTarget *target) {
    if (!target->is_local || !slice_contains(target->written, SLICE("..")) ||
        survives_unpacking(&worker->scratch, place.file, target))
        return;
    add_help(worker,
             report(worker, CODE_LINK_OUTSIDE_SKILL, place,
                    "'%.*s' leads out of the skill, so it would be dead in a package",
                    SLICE_ARGS(target->written)),
             "copy or symlink the file into the skill, or name the other skill without a link");
}

/* In code, ../ is as often about the user's project, so only a file of the library counts. */
static bool judge_path(const Compilation *c, Worker *worker, const File *file, Slice written) {
    if (!slice_contains(written, SLICE("../")))
        return false;
    LinkTarget target = resolve_path(&c->library->tree, &worker->scratch, file, written);
    bool is_file = target.entry && target.entry->type == ENTRY_FILE;
    if (is_file)
        judge(worker, place_of(file, written), &target);
    return is_file;
}

static void judge_words(const Compilation *c, Worker *worker, const File *file, Slice text) {
    for (size_t start = 0, end = 0; start < text.size; start = ++end) {
        while (end < text.size && !is_one_of(text.data[end], WORD_ENDS))
            end++;
        judge_path(c, worker, file, slice_range(text, start, end));
    }
}

static bool is_link(const Mark *mark) {
    return mark->type == MARK_LINK || mark->type == MARK_IMAGE;
}

static void check_links(Worker *worker, void *context, size_t index) {
    const Compilation *c = context;
    const File *file = c->library->files.items[index];
    if (file_is_outside(file))
        return;
    FOR_EACH (const Mark, mark, file->markdown.marks) {
        Slice text = slice_trim(slice_range(file->text, mark->start, mark->end));
        if (is_link(mark)) {
            LinkTarget target = resolve_link(&c->library->tree, &worker->scratch, file, mark);
            judge(worker, (Place){file, mark->start, mark->end}, &target);
        } else if (!slice_starts_with(text, SLICE("<!--")) && !judge_path(c, worker, file, text)) {
            judge_words(c, worker, file, text);
        }
    }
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

void refuse_outward_links(Compilation *c) {
    refuse_broken_links(c->diagnostics);
    withdraw_advice(c->diagnostics);
    c->library->config.severity[CODE_LINK_OUTSIDE_SKILL] = SEVERITY_ERROR;
    c->library->config.is_locked[CODE_LINK_OUTSIDE_SKILL] = true;
    pool_run(c->run->pool, c->library->files.count, check_links, c);
    settle_diagnostics(c->run, c->library, c->diagnostics);
}
