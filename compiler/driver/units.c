#include "compiler/driver/units.h"

#include "compiler/driver/cached_files.h"
#include "compiler/model/unit_key.h"
#include "compiler/passes/check/check.h"
#include "compiler/passes/lower/lower.h"
#include "compiler/passes/parse/parse.h"
#include "compiler/passes/resolve/resolve.h"
#include "compiler/passes/source/source.h"
#include "runtime/host/sha256.h"

typedef struct {
    const Run *run;
    const Config *config;
    const Tree *tree;
    Skill *const *skills;
    CacheTable *silent_checks;
    const Grammar *grammar; /* NULL if the command only reports */
} Compiling;

/* Takes a file whose head is parsed. */
static void compile_body(const Options *options, Worker *worker, File *file) {
    parse_body(worker, file);
    arena_reset(&worker->scratch);
    lower_file(worker, file);
    arena_reset(&worker->scratch);
    if (options->overrides.only_reports)
        return;
    mark_counterexamples(file);
    project_atoms(file);
    file_measure_atoms(file);
    sha256_of(file->bytes, file->sha256);
}

/* Only an artifact needs these. */
static void find_atom_edges(const Grammar *grammar, Worker *worker, Skill *skill) {
    for (uint32_t i = 0; grammar && i < skill->files.count; i++) {
        File *file = skill->files.items[i];
        memset(&file->atom_edges, 0, sizeof file->atom_edges);
        link_outline(worker, file);
        resolve_references(grammar, worker, file);
        arena_reset(&worker->scratch);
    }
}

/* The cache holds no findings, so the rare skill whose bodies give one is compiled every time. */
static void compile_or_load_bodies(const Compiling *compiling, Worker *worker, Skill *skill) {
    const Run *run = compiling->run;
    const Diagnostic *before = worker->diagnostics;
    CacheEntry entry = cache_entry(run->cache, compiling->grammar ? "unit" : "unit to check");
    cache_depend_on_skill(&entry, skill);
    if (!cache_find(&entry, file_arena(worker, skill_entry_file(skill)), &worker->scratch)) {
        FOR_EACH (File *, file, skill->files)
            compile_body(&run->options, worker, *file);
        find_atom_edges(compiling->grammar, worker, skill);
    }
    if (!run->cache || worker->diagnostics != before)
        return;
    FOR_EACH (File *, file, skill->files)
        cache_file(&entry, *file);
    FOR_EACH (File *, file, skill->files)
        cache_atom_edges(&entry, *file);
    cache_finish(&entry);
}

/* Parses, lowers and checks a skill whose files are read. It sees nothing of the other skills. */
static void compile_unit(const Compiling *compiling, Worker *worker, Skill *skill) {
    const Diagnostic *before = worker->diagnostics;
    FOR_EACH (File *, file, skill->files)
        parse_head(worker, *file);
    skill_set_key(compiling->run->cache, skill);
    compile_or_load_bodies(compiling, worker, skill);
    check_unit(compiling->config, compiling->silent_checks, worker, skill, before);
}

static void read_and_compile(Worker *worker, void *context, size_t index) {
    const Compiling *compiling = context;
    const Tree *tree = compiling->tree;
    const Limits *limits = &compiling->config->limits;
    Skill *skill = compiling->skills[index];
    skill->index = (uint32_t)index;
    FOR_EACH (File *, file, skill->files)
        read_skill_file(tree, limits, worker, *file);
    compile_unit(compiling, worker, skill);

    uint32_t own = skill->files.count;
    adopt_linked_files(tree, limits, worker, skill);
    if (skill->files.count == own)
        return;
    for (uint32_t i = own; i < skill->files.count; i++) {
        read_skill_file(tree, limits, worker, skill->files.items[i]);
        parse_head(worker, skill->files.items[i]);
        compile_body(&compiling->run->options, worker, skill->files.items[i]);
    }
    skill_sort_files(skill);
    skill_set_key(compiling->run->cache, skill);
    find_atom_edges(compiling->grammar, worker, skill); /* again, as they may lead into these */
}

/* So that a build can free each skill once it is emitted. */
static void give_skills_memory(Arena *arena, Library *library) {
    library->memories.items = NEW_ARRAY(arena, Arena, library->skills.count);
    FOR_EACH (Skill *, skill, library->skills) {
        (*skill)->memory = &library->memories.items[library->memories.count++];
        (*skill)->memory->is_one_of_many = true;
    }
}

void compile_units(Run *run, Library *library) {
    const Grammar *grammar = run->options.overrides.only_reports ? NULL : grammar_new(run->arena);
    CacheTable *silent = open_skill_table(run->cache, run->arena, "silent unit checks", library);
    if (!run->options.overrides.only_reports)
        give_skills_memory(run->arena, library);
    pool_run(run->pool, library->skills.count, read_and_compile,
             &(Compiling){run, &library->config, &library->tree, library->skills.items, silent,
                          grammar});
    cache_table_close(silent, &run->worker->scratch);
    library_number(run->arena, library);
    library_assign_entries(library);
}
