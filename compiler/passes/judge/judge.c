#include "compiler/passes/judge/judge.h"

#include "compiler/passes/judge/allow.h"
#include "compiler/passes/judge/baseline.h"
#include "compiler/support/path.h"

/* One finding while it is judged. A file that several skills hold gives one for each. */
typedef struct {
    Diagnostic *diagnostic;
    uint32_t first; /* the case that is the same finding and comes first; often itself */
    bool is_baselined;
    Diagnostic *shown; /* of a first case: the copy that went into the list */
} Case;

typedef ARRAY(Case) Cases;

static uint32_t start_of(const Diagnostic *diagnostic) {
    return diagnostic->place.file ? diagnostic->place.start + 1 : 0;
}

static int compare_diagnostics(const void *left, const void *right) {
    const Diagnostic *a = *(Diagnostic *const *)left, *b = *(Diagnostic *const *)right;
    int order = strcmp(a->path, b->path);
    order = order ? order : ORDER(start_of(a), start_of(b));
    order = order ? order : ORDER(a->code, b->code);
    order = order ? order : strcmp(a->message, b->message);
    return order ? order : strcmp(a->skill ? a->skill->path : "", b->skill ? b->skill->path : "");
}

static int compare_cases(const void *a, const void *b) {
    return compare_diagnostics(&((const Case *)a)->diagnostic, &((const Case *)b)->diagnostic);
}

static bool is_in_config(const Diagnostic *diagnostic) {
    return !diagnostic->skill && strcmp(diagnostic->path, CONFIG_NAME) == 0;
}

static Severity severity_of(const Library *library, const Diagnostics *diagnostics,
                            const Diagnostic *diagnostic) {
    Code code = diagnostic->code;
    /* The stricter profiles guard against hosts, and no host reads the configuration. */
    if (is_in_config(diagnostic) && codes[code].severity[PROFILE_SPEC] == SEVERITY_ERROR &&
        !library->config.warnings_are_errors)
        return MIN(library->config.severity[code], codes[code].severity[PROFILE_DEFAULT]);
    if (!library->config.is_locked[code] && is_allowed(diagnostics->allowances, diagnostic))
        return SEVERITY_OFF;
    return library->config.severity[code];
}

static Cases gather_cases(Run *run, const Library *library, Diagnostics *diagnostics) {
    Cases cases = {0};
    for (unsigned i = 0; i < pool_size(run->pool); i++) {
        Worker *worker = pool_worker(run->pool, i);
        for (Diagnostic *each = worker->diagnostics; each; each = each->earlier) {
            each->severity = severity_of(library, diagnostics, each);
            if (each->severity != SEVERITY_OFF)
                PUSH(run->arena, cases, (Case){.diagnostic = each});
        }
        worker->diagnostics = NULL;
    }
    SORT(cases, compare_cases);
    return cases;
}

/* Counts on from the finding before, so that many findings on one long line stay cheap. */
static void locate(Diagnostic *diagnostic, const Diagnostic *before) {
    Place place = diagnostic->place;
    Position position =
        place.file && before && before->place.file == place.file
            ? position_after((Position){before->line, before->column},
                             slice_range(place.file->text, before->place.start, place.start))
            : place_position(place);
    diagnostic->line = position.line;
    diagnostic->column = position.column;
}

/* By the path that symlinks lead to. */
static void find_repeats(Run *run, Cases cases) {
    Map firsts = {0};
    for (uint32_t i = 0; i < cases.count; i++) {
        const Diagnostic *diagnostic = cases.items[i].diagnostic;
        const File *file = diagnostic->place.file;
        const char *key = arena_format(
            run->arena, "%u %u %s\n%s", (unsigned)diagnostic->code, start_of(diagnostic),
            file && file->entry ? file->entry->path : diagnostic->path, diagnostic->message);
        uint32_t *first = map_at(run->arena, &firsts, slice_of(key));
        cases.items[i].first = *first = MIN(*first, i);
    }
}

/* An unreadable skill may be old news to `check`, but nothing can be built from it. */
static bool may_be_baselined(const Run *run, const Library *library, const Diagnostic *diagnostic) {
    return !library->config.is_locked[diagnostic->code] ||
           (run->options.overrides.only_reports && run->status == EXIT_OK);
}

static void match_baseline(Run *run, const Library *library, Diagnostics *diagnostics,
                           Cases cases) {
    for (Match match = 0; match < MATCH_COUNT && diagnostics->baseline; match++)
        for (uint32_t i = 0; i < cases.count; i++) {
            Case *each = &cases.items[i];
            if (each->first == i && !each->is_baselined &&
                may_be_baselined(run, library, each->diagnostic))
                each->is_baselined = baseline_take(diagnostics->baseline, each->diagnostic, match);
        }
}

static bool is_in_scope(const Library *library, const Diagnostic *diagnostic) {
    if (diagnostic->skill)
        return diagnostic->skill->in_scope;
    Slice path = slice_of(diagnostic->path);
    FOR_EACH (const char *, scope, library->tree.more_scopes)
        if (path_is_within(path, slice_of(*scope)))
            return true;
    return is_in_config(diagnostic) || path_is_within(path, slice_of(library->tree.scope));
}

/* Each skill that an error fails is named, since --skip-invalid leaves each one out. */
static void add_other_skill(Run *run, Diagnostic *shown, const Skill *skill) {
    if (shown->severity == SEVERITY_ERROR && skill && skill != shown->skill)
        add_note(run->worker, shown, (Place){0}, "the skill '%s' holds this file too", skill->path);
}

static void show(Run *run, Diagnostics *diagnostics, Diagnostic *diagnostic, Case *first) {
    if (first->shown) {
        add_other_skill(run, first->shown, diagnostic->skill);
        return;
    }
    first->shown = diagnostic;
    if (first->is_baselined) {
        diagnostics->baselined++;
        return;
    }
    PUSH(run->arena, diagnostics->list, diagnostic);
    *(diagnostic->severity == SEVERITY_ERROR ? &diagnostics->errors : &diagnostics->warnings) += 1;
}

/* Text in a legacy encoding is edited only once it is converted, and a source's files never. */
static bool can_be_made(Fix fix) {
    const File *file = fix.place.file;
    return file && file->entry && !file->entry->mount &&
           (fix.type != FIX_REPLACE || file->encoding != ENCODING_WINDOWS_1252);
}

void settle_diagnostics(Run *run, const Library *library, Diagnostics *diagnostics) {
    if (!diagnostics->allowances)
        diagnostics->allowances = gather_allowances(run, library);
    Cases cases = gather_cases(run, library, diagnostics);
    find_repeats(run, cases);
    match_baseline(run, library, diagnostics, cases);
    for (uint32_t i = 0; i < cases.count; i++) {
        Diagnostic *diagnostic = cases.items[i].diagnostic;
        Case *first = &cases.items[cases.items[i].first];
        if (!can_be_made(diagnostic->fix))
            diagnostic->fix.type = FIX_NONE;
        locate(diagnostic, i ? cases.items[i - 1].diagnostic : NULL);
        if (diagnostic->severity == SEVERITY_ERROR && diagnostic->skill && !first->is_baselined)
            diagnostic->skill->is_faulty = true;
        if (is_in_scope(library, diagnostic))
            show(run, diagnostics, diagnostic, first);
    }
    if (cases.count)
        SORT(diagnostics->list, compare_diagnostics);
}
