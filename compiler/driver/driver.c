#include "compiler/driver/driver.h"

#include "compiler/passes/check/check.h"
#include "compiler/passes/emit/emit.h"
#include "compiler/passes/index/index.h"
#include "compiler/passes/lower/lower.h"
#include "compiler/passes/parse/parse.h"
#include "compiler/passes/resolve/resolve.h"
#include "compiler/passes/source/discover.h"
#include "compiler/passes/source/scope.h"
#include "compiler/passes/source/source.h"
#include "compiler/support/progress.h"

typedef struct {
    const char *activity;
    void (*run)(Compilation *c);
} Pass;

static void stop_on_errors(Compilation *c) {
    c->status = compilation_outcome(c);
}

/* Each file is lowered while its text is still in the cache. */
static void parse_and_lower(Compilation *c) {
    parse_files(c, lower_for_command);
}

/* Compression keeps the threads busy through the steps of indexing that need only one. */
static void index_and_compress(Compilation *c) {
    start_compression(c);
    build_index(c);
    finish_compression(c);
}

static const Pass analysis[] = {
    {"opening the source", open_source}, {"reading the configuration", read_config},
    {"listing files", list_tree},        {"finding skills", discover_skills},
    {"finding skills", widen_scope},     {"parsing and lowering", parse_and_lower},
    {"resolving edges", resolve_edges},  {"checking", run_checks},
};

static const Pass generation[] = {
    {"judging", stop_on_errors},          {"selecting skills", select_skills},
    {"judging", settle_diagnostics},      {"judging", stop_on_errors},
    {"cutting text", cut_text},           {"finding boilerplate", mark_boilerplate},
    {"laying out records", emit_records}, {"indexing and compressing", index_and_compress},
    {"laying out edges", emit_edges},     {"writing", write_artifact},
};

static void run(Compilation *c, const Pass *passes, size_t count) {
    for (size_t i = 0; i < count && c->status == EXIT_OK; i++) {
        Progress progress = progress_begin(c->options.show_progress, passes[i].activity,
                                           c->skills.count, c->files.count);
        passes[i].run(c);
        progress_end(&progress, c->options.time_passes);
    }
}

void analyse(Compilation *c) {
    run(c, analysis, COUNT_OF(analysis));
    settle_diagnostics(c);
}

void generate(Compilation *c) {
    run(c, generation, COUNT_OF(generation));
    settle_diagnostics(c);
}

ExitStatus compilation_outcome(const Compilation *c) {
    ExitStatus status = c->status;
    FOR_EACH (Diagnostic *, each, c->diagnostics.list) {
        const Diagnostic *diagnostic = *each;
        bool is_skipped = c->options.skip_invalid && diagnostic->skill &&
                          diagnostic->code != CODE_PREREQUISITE_LEFT_OUT;
        if (diagnostic->severity == SEVERITY_ERROR && !is_skipped)
            status =
                MAX(status, diagnostic->code == CODE_UNREADABLE_FILE ? EXIT_IO : EXIT_BAD_INPUT);
    }
    return status;
}
