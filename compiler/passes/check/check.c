#include "compiler/passes/check/check.h"

#include "compiler/passes/check/passes.h"

typedef struct {
    void (*run)(Inspection *in);
    bool takes_unread_skills; /* the others would only repeat that a skill cannot be read */
} SkillPass;

/* One skill goes through all of these in turn, while its text is in the cache. */
static const SkillPass skill_passes[] = {
    {check_lfs_pointers, true},    {check_hidden_characters, true}, {check_skill_files, true},
    {check_specification, false},  {check_placeholders, false},     {check_links, false},
    {check_written_paths, false},  {check_exec_bits, false},        {check_reachability, false},
    {check_size, false},           {check_references, false},       {check_passages, false},
    {collect_commandments, false},
};

/* Of the last three, each keeps quiet about what the one before it has reported. */
static void (*const library_passes[])(Checker *checker) = {
    check_edge_kinds,   check_cycles,          check_conflicts,      check_contradictions,
    check_commandments, check_duplicate_names, check_similar_bodies, check_similar_descriptions,
};

/* The parser has judged the syntax already: what the spec profile fails on is a breach. */
static void note_parse_breaches(Checker *checker) {
    Pool *pool = checker->c->pool;
    for (unsigned i = 0; i < pool_size(pool); i++)
        for (const Diagnostic *d = pool_worker(pool, i)->diagnostics; d; d = d->earlier) {
            const Severity *severity = codes[d->code].severity;
            if (d->skill && severity[PROFILE_SPEC] > severity[PROFILE_DEFAULT] &&
                strcmp(d->path, skill_entry_file(d->skill)->path) == 0)
                checker->records[d->skill->index].has_parse_breach = true;
        }
}

static void inspect(Worker *worker, void *context, size_t index) {
    const Checker *checker = context;
    Skill *skill = checker->c->skills.items[index];
    Inspection in = {.checker = checker,
                     .c = checker->c,
                     .worker = worker,
                     .scratch = &worker->scratch,
                     .skill = skill,
                     .entry = skill_entry_file(skill),
                     .record = &checker->records[index]};
    for (size_t i = 0; i < COUNT_OF(skill_passes); i++)
        if (skill->frontmatter || skill_passes[i].takes_unread_skills)
            skill_passes[i].run(&in);
}

void run_checks(Compilation *c) {
    Checker checker = {c, NEW_ARRAY(c->arena, Record, c->skills.count),
                       NEW_ARRAY(c->arena, Map **, pool_size(c->pool))};
    note_parse_breaches(&checker);
    pool_run(c->pool, c->skills.count, inspect, &checker);
    for (size_t i = 0; i < COUNT_OF(library_passes); i++)
        library_passes[i](&checker);
}
