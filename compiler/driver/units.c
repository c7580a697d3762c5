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
    const Library *library;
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
    sha256_of(file->bytes, file->sha256);
}

/* The cache holds no findings, so the rare skill whose bodies give one is compiled every time. */
static void compile_or_load_bodies(const Run *run, Worker *worker, Skill *skill) {
    const Diagnostic *before = worker->diagnostics;
    CacheEntry entry =
        cache_entry(run->cache, run->options.overrides.only_reports ? "unit to check" : "unit");
    cache_depend_on_files(&entry, skill);
    if (!cache_find(&entry, file_arena(worker, skill_entry_file(skill)), &worker->scratch))
        FOR_EACH (File *, file, skill->files)
            compile_body(&run->options, worker, *file);
    if (!run->cache || worker->diagnostics != before)
        return;
    FOR_EACH (File *, file, skill->files)
        cache_file(&entry, *file);
    cache_finish(&entry);
}

void compile_unit(const Run *run, const Config *config, Worker *worker, Skill *skill) {
    const Diagnostic *before = worker->diagnostics;
    FOR_EACH (File *, file, skill->files)
        parse_head(worker, *file);
    compile_or_load_bodies(run, worker, skill);
    check_unit(config, worker, skill, before);
}

/* These may lead into adopted files, so they come last. Only an artifact needs them. */
static void find_or_load_atom_edges(const Compiling *compiling, Worker *worker, Skill *skill) {
    CacheEntry entry = cache_entry(compiling->run->cache, "atom edges");
    cache_depend_on_skill(&entry, skill);
    if (!cache_find(&entry, &worker->arena, &worker->scratch))
        FOR_EACH (File *, file, skill->files) {
            link_outline(worker, *file);
            resolve_references(compiling->grammar, worker, *file);
            arena_reset(&worker->scratch);
        }
    for (uint32_t i = 0; entry.cache && i < skill->files.count; i++)
        cache_atom_edges(&entry, skill->files.items[i]);
    cache_finish(&entry);
}

static void read_and_compile(Worker *worker, void *context, size_t index) {
    const Compiling *compiling = context;
    const Tree *tree = &compiling->library->tree;
    const Config *config = &compiling->library->config;
    Skill *skill = compiling->library->skills.items[index];
    FOR_EACH (File *, file, skill->files)
        read_skill_file(tree, &config->limits, worker, *file);
    compile_unit(compiling->run, config, worker, skill);

    uint32_t own = skill->files.count;
    adopt_linked_files(tree, &config->limits, worker, skill);
    for (uint32_t i = own; i < skill->files.count; i++) {
        read_skill_file(tree, &config->limits, worker, skill->files.items[i]);
        parse_head(worker, skill->files.items[i]);
        compile_body(&compiling->run->options, worker, skill->files.items[i]);
    }
    if (skill->files.count > own)
        skill_sort_files(skill);
    if (compiling->grammar)
        find_or_load_atom_edges(compiling, worker, skill);
}

void compile_units(Run *run, Library *library) {
    const Grammar *grammar = run->options.overrides.only_reports ? NULL : grammar_new(run->arena);
    library->memories.items = NEW_ARRAY(run->arena, Arena, library->skills.count);
    FOR_EACH (Skill *, skill, library->skills) {
        (*skill)->memory = &library->memories.items[library->memories.count++];
        (*skill)->memory->is_one_of_many = true;
    }
    pool_run(run->pool, library->skills.count, read_and_compile,
             &(Compiling){run, library, grammar});
    library_number(run->arena, library);
    library_assign_entries(library);
}
