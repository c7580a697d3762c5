#include "compiler/passes/check/checks.h"

typedef struct {
    void (*run)(Inspection *in);
    bool takes_unread_skills; /* the others would only repeat that a skill cannot be read */
} SkillCheck;

static const SkillCheck unit_checks[] = {
    {check_skill_files, true}, {check_specification, false}, {check_unwritten_description, false},
    {check_size, false}, {check_passages, false},
};

static const SkillCheck linked_checks[] = {
    {check_lfs_pointers, true},    {check_hidden_characters, true}, {check_links, false},
    {check_written_paths, false},  {check_exec_bits, false},        {check_reachability, false},
    {check_references, false},     {collect_rules, false},
};

/* Of the last three, each keeps quiet about what the one before it has reported. */
static void (*const library_checks[])(Checker *checker) = {
    check_edge_kinds,   check_cycles,          check_conflicts,      check_contradictions,
    check_opposing_rules, check_duplicate_names, check_similar_bodies, check_similar_descriptions,
};

static void inspect(Inspection in, const SkillCheck *checks, size_t count) {
    in.scratch = &in.worker->scratch;
    in.entry = skill_entry_file(in.skill);
    for (size_t i = 0; i < count; i++)
        if (in.skill->frontmatter || checks[i].takes_unread_skills)
            checks[i].run(&in);
}

void check_unit(const Config *config, Worker *worker, Skill *skill, const Diagnostic *before) {
    Inspection in = {config, worker, .skill = skill};
    /* The parser has judged the syntax already: what the spec profile fails on is a breach. */
    for (const Diagnostic *each = worker->diagnostics; each != before; each = each->earlier) {
        const Severity *severity = codes[each->code].severity;
        in.has_parse_breach |= severity[PROFILE_SPEC] > severity[PROFILE_DEFAULT] &&
                               strcmp(each->path, skill_entry_file(skill)->path) == 0;
    }
    inspect(in, unit_checks, COUNT_OF(unit_checks));
}

static void check_linked_skill(Worker *worker, void *context, size_t index) {
    const Checker *checker = context;
    const Library *library = checker->library;
    inspect((Inspection){&library->config, worker, .skill = library->skills.items[index],
                         .library = library, .checker = checker, .notes = &checker->notes[index]},
            linked_checks, COUNT_OF(linked_checks));
}

void check_library(Run *run, const Library *library) {
    Checker checker = {library, run->pool, run->worker, run->arena,
                       NEW_ARRAY(run->arena, SkillNotes, library->skills.count),
                       NEW_ARRAY(run->arena, Map **, pool_size(run->pool))};
    pool_run(run->pool, library->skills.count, check_linked_skill, &checker);
    for (size_t i = 0; i < COUNT_OF(library_checks); i++)
        library_checks[i](&checker);
}
