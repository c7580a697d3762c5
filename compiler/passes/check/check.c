#include "compiler/model/unit_key.h"
#include "compiler/passes/check/checks.h"
#include "compiler/support/path.h"

#define MIN_EMPTIED 4 /* files, for it to be no accident */

typedef struct {
    void (*of_skill)(Inspection *in);
    void (*of_library)(Checker *checker);
    bool needs_library;
    bool takes_unread_skills; /* the others would only repeat that a skill cannot be read */
} Check;

#define UNIT(function) {function, NULL, false, false},
#define ANY_UNIT(function) {function, NULL, false, true},
#define LINKED(function) {function, NULL, true, false},
#define ANY_LINKED(function) {function, NULL, true, true},
#define LIBRARY(function) {NULL, function, true, false},
static const Check checks[] = {
#include "compiler/model/code_table.h"
};

/* All that a check can leave behind. */
static size_t traces(const Inspection *in) {
    return in->skill->flags + (in->notes ? in->notes->uses.count + in->notes->rules.count : 0);
}

/* One skill goes through its checks in turn, while its text is in the processor's cache. The table
 * has those that left nothing behind the last time. They would not now, and so are skipped. */
static void inspect(Inspection in, CacheTable *table) {
    in.scratch = &in.worker->scratch;
    in.entry = skill_entry_file(in.skill);
    uint8_t *silent = NEW_ARRAY(&in.worker->analysis, uint8_t, COUNT_OF(checks));
    Slice known = cache_row(table, in.skill->index, in.skill->key);
    if (known.data)
        memcpy(silent, known.data, known.size);
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        const Check *check = &checks[i];
        if (silent[i] || !check->of_skill || check->needs_library != (in.library != NULL) ||
            !(in.skill->frontmatter || check->takes_unread_skills))
            continue;
        const Diagnostic *latest = in.worker->diagnostics;
        size_t before = traces(&in);
        check->of_skill(&in);
        silent[i] = in.worker->diagnostics == latest && traces(&in) == before;
    }
    cache_set_row(table, in.skill->index, in.skill->key, (Slice){(char *)silent, COUNT_OF(checks)});
}

void check_unit(const Config *config, CacheTable *silent, Worker *worker, Skill *skill,
                const Diagnostic *before) {
    Inspection in = {config, worker, .skill = skill};
    /* The parser has judged the syntax already: what the spec profile fails on is a breach. */
    for (const Diagnostic *each = worker->diagnostics; each != before; each = each->earlier) {
        const Severity *severity = codes[each->code].severity;
        in.has_parse_breach |= severity[PROFILE_SPEC] > severity[PROFILE_DEFAULT] &&
                               strcmp(each->path, skill_entry_file(skill)->path) == 0;
    }
    inspect(in, silent);
}

static void check_linked_skill(Worker *worker, void *context, size_t index) {
    const Checker *checker = context;
    const Library *library = checker->library;
    inspect((Inspection){&library->config, worker, .skill = library->skills.items[index],
                         .library = library, .checker = checker, .notes = &checker->notes[index]},
            checker->silent);
}

static bool has_only_markdown(const Library *library) {
    uint32_t empty = 0, others = 0;
    FOR_EACH (File *, each, library->files) {
        Slice name = path_name(slice_of((*each)->path));
        if (!file_is_markdown(*each) && path_extension(name).size &&
            !slice_starts_caseless(name, SLICE("licen")) && !slice_is(name, "__init__.py"))
            *((*each)->bytes.size ? &others : &empty) += 1;
    }
    return empty >= MIN_EMPTIED && empty > others;
}

void check_library(Run *run, const Library *library) {
    Checker checker = {library,
                       run->pool,
                       run->worker,
                       run->arena,
                       NEW_ARRAY(run->arena, SkillNotes, library->skills.count),
                       NEW_ARRAY(run->arena, Map **, pool_size(run->pool)),
                       .has_only_markdown = has_only_markdown(library)};
    checker.silent = open_skill_table(run->cache, run->arena, "silent linked checks", library);
    pool_run(run->pool, library->skills.count, check_linked_skill, &checker);
    cache_table_close(checker.silent, &run->worker->scratch);
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (checks[i].of_library)
            checks[i].of_library(&checker);
}
