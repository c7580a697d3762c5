#include "compiler/driver/driver.h"

#include "compiler/driver/units.h"
#include "compiler/passes/check/check.h"
#include "compiler/passes/config/config.h"
#include "compiler/passes/embed/embed.h"
#include "compiler/passes/emit/emit.h"
#include "compiler/passes/index/index.h"
#include "compiler/passes/judge/baseline.h"
#include "compiler/passes/judge/judge.h"
#include "compiler/passes/judge/mounted_findings.h"
#include "compiler/passes/lower/lower.h"
#include "compiler/passes/resolve/resolve.h"
#include "compiler/passes/source/source.h"
#include "compiler/support/cache.h"
#include "compiler/support/heap.h"
#include "compiler/support/progress.h"
#include "compiler/support/say.h"

/* Makes the call unless the run has failed, and shows it on a terminal and to --time-passes. */
#define PASS(c, activity, call)                                                                    \
    do {                                                                                           \
        if ((c)->run->status == EXIT_OK) {                                                         \
            Progress progress =                                                                    \
                progress_begin((c)->run->options.show_progress, activity,                          \
                               (c)->library->skills.count, (c)->library->files.count);             \
            call;                                                                                  \
            arena_reset(&(c)->run->worker->scratch);                                               \
            progress_end(&progress, (c)->run->options.time_passes);                                \
        }                                                                                          \
    } while (0)

/* What a release is made from must not be the repository's to choose, so it takes only the flag. */
static void open_cache(Run *run, const Library *library) {
    const char *folder = run->options.cache, *configured = library->config.cache_path;
    if (!folder && configured && !run->options.overrides.release)
        folder = locate_on_disk(run->arena, &library->tree, configured);
    run->options.cache = folder;
    run->cache = folder && *folder ? cache_open(run->arena, folder) : NULL;
}

static void close_cache(Compilation *c) {
    Run *run = c->run;
    int error =
        run->cache ? cache_close(run->cache, run->arena, c->library->config.limits.cache_size) : 0;
    if (error)
        say(run->arena, "skillc: warning: cannot write to the cache %s: %s", run->options.cache,
            strerror(error));
    run->cache = NULL;
}

void analyse(Compilation *c) {
    Run *run = c->run;
    Library *library = c->library;
    PASS(c, "opening the source", open_source(run, &library->tree));
    PASS(c, "reading the configuration", read_config(run, &library->tree, &library->config));
    PASS(c, "reading the baseline", load_baseline(run, library, c->diagnostics));
    PASS(c, "opening the cache", open_cache(run, library));
    PASS(c, "listing files", list_tree(run, &library->config, &library->tree));
    PASS(c, "mounting sources", mount_sources(run, &library->config, &library->tree));
    PASS(c, "following symlinks", follow_symlinks(run, &library->tree));
    PASS(c, "reading licences", read_licences(run, &library->tree));
    PASS(c, "finding skills", discover_skills(run, library));
    PASS(c, "compiling each skill", compile_units(run, library));
    PASS(c, "choosing from sources", choose_mounted_skills(run, library));
    PASS(c, "resolving edges", resolve_edges(run, library));
    PASS(c, "checking the library", check_library(run, library));
    sum_up_mounted_warnings(run, &library->config);
    settle_diagnostics(run, library, c->diagnostics);
}

static void forget_analysis(Run *run, Library *library) {
    FOR_EACH (File *, file, library->files)
        (*file)->markdown = (Markdown){0};
    library->names = NULL;
    pool_free_analysis(run->pool);
    heap_return_freed();
}

/* Each skill is compressed and freed as soon as its words are read, which keeps the peak low. */
static void index_and_compress(Run *run, Library *library, Artifact *artifact) {
    build_index(run, library, artifact, compress_and_release, artifact);
    emit_frames(run, artifact);
}

static void stop_on_errors(Compilation *c) {
    settle_diagnostics(c->run, c->library, c->diagnostics);
    c->run->status = compilation_outcome(c);
}

void select_contents(Compilation *c) {
    stop_on_errors(c);
    PASS(c, "loading the model", load_model(c->run, c->artifact));
    PASS(c, "writing the depfile", write_depfile(c->run, c->library));
    PASS(c, "selecting skills", select_skills(c->run, c->library));
    stop_on_errors(c);
}

void assemble(Compilation *c) {
    Run *run = c->run;
    Library *library = c->library;
    Artifact *artifact = c->artifact;
    if (run->options.encoder)
        PASS(c, "encoding skills", encode_skills(run, library, artifact));
    PASS(c, "finding boilerplate", mark_boilerplate(&run->worker->scratch, library));
    forget_analysis(run, library);
    PASS(c, "cutting text", cut_text(run, library, artifact));
    PASS(c, "finding copies", emit_originals(run, library, artifact));
    PASS(c, "laying out records", emit_records(run, library, artifact));
    PASS(c, "recording edges", record_edges(run, library, artifact));
    PASS(c, "packing atoms", emit_atoms(run, library, artifact));
    PASS(c, "indexing and compressing", index_and_compress(run, library, artifact));
    PASS(c, "laying out edges", emit_edges(run, library, artifact));
    PASS(c, "writing the artifact", write_artifact(run, artifact));
}

ExitStatus compilation_outcome(const Compilation *c) {
    ExitStatus status = c->run->status;
    FOR_EACH (Diagnostic *, each, c->diagnostics->list) {
        const Diagnostic *diagnostic = *each;
        bool is_unlisted =
            diagnostic->code == CODE_UNREADABLE_FILE || diagnostic->code == CODE_OVER_LIMIT;
        bool is_skipped = c->run->options.skip_invalid && (diagnostic->skill || is_unlisted) &&
                          diagnostic->code != CODE_PREREQUISITE_LEFT_OUT;
        if (diagnostic->severity == SEVERITY_ERROR && !is_skipped)
            status =
                MAX(status, diagnostic->code == CODE_UNREADABLE_FILE ? EXIT_IO : EXIT_BAD_INPUT);
    }
    return status;
}

Compilation *compilation_new(Arena *arena, const Options *options) {
    Run *run = NEW(arena, Run);
    *run = (Run){*options, .pool = pool_new(arena, options->threads)};
    run->worker = pool_worker(run->pool, 0);
    run->arena = &run->worker->arena;
    Compilation *c = NEW(arena, Compilation);
    *c = (Compilation){run, run->arena, NEW(arena, Library), NEW(arena, Diagnostics),
                       NEW(arena, Artifact)};
    return c;
}

void compilation_free(Compilation *c) {
    Source *source = c->library->tree.source;
    close_cache(c);
    pool_stop(c->run->pool);
    if (source)
        source->close(source);
    FOR_EACH (Arena, memory, c->library->memories)
        arena_free(memory);
    pool_free(c->run->pool);
}
