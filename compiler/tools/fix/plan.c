/* Works out what each file will be once its fixes are made. */
#include "compiler/tools/fix/repair.h"

#include "compiler/support/path.h"
#include "compiler/tools/fix/rewrite.h"

/* Where its bytes really are. */
static const char *target_path(const Diagnostic *diagnostic) {
    return diagnostic->fix.place.file->entry->path;
}

/* Through a symlink a file has a second folder, in which a mended link could break. */
static bool is_applicable(const Diagnostic *diagnostic) {
    const File *file = diagnostic->fix.place.file;
    if (diagnostic->fix.type == FIX_NONE || !file || !file->entry || !file->is_readable)
        return false;
    bool depends_on_path = diagnostic->fix.type == FIX_RENAME ||
                           diagnostic->code == CODE_BROKEN_LINK ||
                           diagnostic->code == CODE_PATH_CASE_MISMATCH;
    return !depends_on_path || strcmp(file->path, file->entry->path) == 0;
}

/* Within a file the encoding comes first, and then the edits by place. */
static int compare_fixes(const void *left, const void *right) {
    const Diagnostic *a = *(Diagnostic *const *)left, *b = *(Diagnostic *const *)right;
    int order = strcmp(target_path(a), target_path(b));
    order = order ? order : ORDER(b->fix.type, a->fix.type);
    order = order ? order : ORDER(a->fix.place.start, b->fix.place.start);
    order = order ? order : ORDER(a->fix.place.end, b->fix.place.end);
    order = order ? order : slice_compare(a->fix.text, b->fix.text);
    return order ? order : ORDER(a->code, b->code);
}

static bool is_same_edit(const Fix *a, const Fix *b) {
    return a->type == b->type && a->place.start == b->place.start && a->place.end == b->place.end &&
           slice_equal(a->text, b->text);
}

typedef struct {
    Compilation *c;
    Repair repair;
    Rewrite rewrite;
    bool is_utf8; /* else its text cannot be edited */
} Plan;

static bool take_edit(Plan *plan, const Fix *fix) {
    if (plan->repair.findings.count && is_same_edit(fix, &LAST(plan->repair.findings)->fix))
        return true;
    return plan->is_utf8 && !slice_equal(place_text(fix->place), fix->text) &&
           rewrite_replace(&plan->rewrite, fix->place, fix->text);
}

static bool take_new_name(Plan *plan, const Entry *entry, Slice name) {
    if (entry_child(entry->parent, name))
        return false;
    plan->repair.after.path = path_join(plan->c->arena, slice_of(entry->parent->path), name);
    return true;
}

static bool take_fix(Plan *plan, const Fix *fix) {
    switch (fix->type) {
    case FIX_BYTES:
        plan->rewrite = rewrite_begin(plan->c->arena, fix->text);
        /* Text that was misread has other offsets now, so its edits wait for the next round. */
        plan->is_utf8 = slice_equal(decode_text(plan->c->arena, fix->text), fix->place.file->text);
        return true;
    case FIX_MAKE_EXECUTABLE: return plan->repair.after.executable = true;
    case FIX_RENAME: return take_new_name(plan, fix->place.file->entry, path_name(fix->text));
    default: return take_edit(plan, fix);
    }
}

static Plan plan_for(Compilation *c, const File *file) {
    DiffSide side = {file->entry->path, file->bytes, file->flags & FILE_EXECUTABLE};
    return (Plan){c,
                  {side, .after = side},
                  rewrite_begin(c->arena, file->bytes),
                  file->encoding == ENCODING_UTF8};
}

Repairs plan_repairs(Compilation *c) {
    ARRAY(Diagnostic *) fixable = {0};
    FOR_EACH (Diagnostic *, diagnostic, c->diagnostics->list)
        if (is_applicable(*diagnostic))
            PUSH(c->arena, fixable, *diagnostic);
    SORT(fixable, compare_fixes);

    Repairs repairs = {0};
    for (uint32_t i = 0; i < fixable.count;) {
        Plan plan = plan_for(c, fixable.items[i]->fix.place.file);
        for (; i < fixable.count && target_path(fixable.items[i]) == plan.repair.before.path; i++)
            if (take_fix(&plan, &fixable.items[i]->fix))
                PUSH(c->arena, plan.repair.findings, fixable.items[i]);
        plan.repair.after.bytes = rewrite_finish(&plan.rewrite);
        if (plan.repair.findings.count)
            PUSH(c->arena, repairs, plan.repair);
    }
    return repairs;
}
