#include "compiler/tools/revise/revise.h"

#include "compiler/driver/driver.h"
#include "compiler/support/disk.h"
#include "compiler/tools/edit/subject.h"
#include "compiler/tools/revise/edits.h"
#include "formats/text/utf8.h"

#include <math.h>
#include <stdlib.h>

#define MAX_COMPLAINT_SIZE 300

typedef struct {
    Compilation *c;
    const RevisionSettings *settings;
    Scratch scratch;
    Principles principles;
    Revision revision;
    const Round *base;    /* what the next round starts from: the latest that was no worse */
    Compilation *checked; /* that round's candidate */
    uint32_t original_findings[CODE_COUNT];
} Reviser;

static void end_round(Round *round, Outcome outcome, const char *detail) {
    round->outcome = outcome;
    round->detail = detail;
}

/* ---- Running ---- */

static Process run_command(const Reviser *r, const Round *round, const char *command,
                           const char *input) {
    Arena *arena = r->c->arena;
    ProcessRequest request = {command,
                              r->scratch.skill,
                              {arena_format(arena, "SKILLC_SKILL=%s", r->scratch.skill),
                               arena_format(arena, "SKILLC_ROUND=%u", round->number)},
                              input ? input : "/dev/null",
                              .merges_errors = !input,
                              .seconds = r->settings->seconds,
                              .interrupts = r->settings->interrupts};
    return process_run(arena, &request);
}

/* The last line such as `score: 0.75` counts. */
static void find_score(Arena *arena, Trace *trace) {
    for (Slice rest = trace->process.output; rest.size;) {
        Slice line = slice_trim(slice_take(&rest, '\n'));
        if (!slice_starts_caseless(line, SLICE("score")))
            continue;
        line = slice_trim_start(slice_from(line, strlen("score")));
        if (line.size < 2 || !is_one_of(line.data[0], ":="))
            continue;
        char *end;
        double score = strtod(arena_string(arena, slice_from(line, 1)), &end);
        if (!*end && isfinite(score)) {
            trace->has_score = true;
            trace->score = score;
        }
    }
}

/* With the last line of `complaint`, if it has one. */
static const char *describe_ending(Arena *arena, const char *who, const Process *process,
                                   Slice complaint) {
    complaint = slice_trim(complaint);
    Slice last_line = slice_from(complaint, line_start(complaint, complaint.size));
    return arena_format(arena, "the %s %s%s%.*s", who, process_ending(arena, process),
                        last_line.size ? ": " : "",
                        SLICE_ARGS(utf8_truncate(last_line, MAX_COMPLAINT_SIZE)));
}

/* These two statuses are the shell's, and often mean that `--run` itself is mistyped. */
static bool found_no_program(const Process *process) {
    return process->end == PROCESS_EXITED && (process->code == 126 || process->code == 127);
}

static void run_candidate(const Reviser *r, Round *round) {
    Arena *arena = r->c->arena;
    Trace *trace = &round->trace;
    trace->process = run_command(r, round, r->settings->run, NULL);
    round->was_run = true;
    if (trace->process.end == PROCESS_EXITED)
        find_score(arena, trace);
    round->detail =
        describe_ending(arena, "run", &trace->process,
                        found_no_program(&trace->process) ? trace->process.output : SLICE(""));
    if (trace->has_score)
        round->detail = arena_format(arena, "%s and scored %g", round->detail, trace->score);
}

/* Above 0 if it is better. An original with no score counts as 0; losing a score is worse. */
static int compare_traces(const Trace *trace, const Trace *base) {
    if (trace->has_score)
        return ORDER(trace->score, base->has_score ? base->score : 0);
    return base->has_score ? -1 : 0;
}

static Outcome judge_run(const Reviser *r, const Round *round) {
    const Process *process = &round->trace.process;
    if (process_succeeded(process))
        return OUTCOME_PASSED;
    if (process->end == PROCESS_INTERRUPTED)
        return OUTCOME_INTERRUPTED;
    if (process->end == PROCESS_TIMED_OUT)
        return OUTCOME_RUN_TIMED_OUT;
    if (!r->base)
        return OUTCOME_FAILED;
    int order = compare_traces(&round->trace, &r->base->trace);
    if (order == 0)
        return OUTCOME_NO_PROGRESS;
    return order > 0 ? OUTCOME_IMPROVED : OUTCOME_REGRESSED;
}

/* ---- Checking ---- */

/* NULL if the copy cannot be written. */
static Compilation *check_candidate(const Reviser *r, const Snapshot *candidate) {
    if (!scratch_lay_out(&r->scratch, candidate))
        return NULL;
    Options options = {.directory = r->scratch.skill,
                       .root = r->scratch.root,
                       .no_git = true,
                       .threads = 1,
                       .cache = "",
                       .pins = PINS_NO_SOURCES, /* what it needs of them has been copied */
                       .overrides = r->c->run->options.overrides};
    Compilation *checked = compilation_new(r->c->arena, &options);
    analyse(checked);
    return checked;
}

static const char *quote_finding(Arena *arena, const Diagnostic *finding) {
    return arena_format(arena, "the checker says %s:%u: %s [%s]", finding->path, finding->line,
                        finding->message, codes[finding->code].name);
}

/* Any finding beyond those that the original has in the same surroundings; or NULL. */
static const char *new_finding(const Reviser *r, Compilation *checked) {
    if (!subject_find(checked))
        return arena_format(r->c->arena, "it cannot be checked: %s",
                            checked->run->failure ? checked->run->failure : "it has errors");
    uint32_t counts[CODE_COUNT] = {0};
    FOR_EACH (Diagnostic *, each, checked->diagnostics->list)
        if (++counts[(*each)->code] > r->original_findings[(*each)->code])
            return quote_finding(r->c->arena, *each);
    return NULL;
}

/* ---- One round ---- */

static const char *model_failure(Arena *arena, const Process *model) {
    return describe_ending(arena, "model", model, model->errors);
}

static bool ask_model(const Reviser *r, Round *round) {
    Arena *arena = r->c->arena;
    write_prompt(r->c, &r->revision, round, subject_find(r->checked), &r->principles, r->settings);
    const char *path = scratch_path(&r->scratch, "prompt");
    if (r->c->run->failure || !scratch_lay_out(&r->scratch, &r->base->candidate) ||
        !scratch_check(&r->scratch,
                       (SnapshotFault){replace_file(arena, path, round->prompt, 0600), path}))
        return false;
    Process model = run_command(r, round, r->settings->model, path);
    round->reply = model.output;
    if (model.end == PROCESS_INTERRUPTED || model.end == PROCESS_TIMED_OUT)
        end_round(round,
                  model.end == PROCESS_TIMED_OUT ? OUTCOME_MODEL_TIMED_OUT : OUTCOME_INTERRUPTED,
                  model_failure(arena, &model));
    else if (!process_succeeded(&model))
        end_round(round, OUTCOME_MODEL_FAILED, model_failure(arena, &model));
    else if (model.is_cut)
        end_round(round, OUTCOME_INVALID_REPLY,
                  arena_format(arena, "the reply is longer than %u bytes", MAX_OUTPUT_SIZE));
    return process_succeeded(&model) && !model.is_cut;
}

static bool snapshots_are_equal(const Snapshot *a, const Snapshot *b) {
    for (uint32_t i = 0; i < MIN(a->files.count, b->files.count); i++)
        if (!slice_equal(a->files.items[i].bytes, b->files.items[i].bytes))
            return false;
    return a->files.count == b->files.count;
}

static bool apply_reply(const Reviser *r, Round *round) {
    Snapshot candidate = snapshot_copy(&r->base->candidate);
    const char *fault = edits_apply(&candidate, subject_find(r->checked), round->reply);
    if (fault) {
        end_round(round, OUTCOME_INVALID_REPLY, fault);
        return false;
    }
    round->candidate = candidate;
    for (uint32_t i = 0; i < round->number; i++)
        if (snapshots_are_equal(&candidate, &r->revision.rounds.items[i]->candidate)) {
            end_round(round, OUTCOME_NO_PROGRESS,
                      arena_format(r->c->arena, "the edits give the same skill as round %u", i));
            return false;
        }
    return true;
}

/* An edit that does no harm is built on, since a repair may take two; but it is not kept. */
static void try_candidate(Reviser *r, Round *round) {
    Compilation *checked = check_candidate(r, &round->candidate);
    if (!checked)
        return;
    const char *finding = new_finding(r, checked);
    if (finding) {
        end_round(round, OUTCOME_REJECTED, finding);
    } else {
        run_candidate(r, round);
        round->outcome = judge_run(r, round);
    }
    if (round->outcome == OUTCOME_PASSED || round->outcome == OUTCOME_IMPROVED)
        r->revision.kept = round;
    bool is_new_base = round->outcome == OUTCOME_IMPROVED || round->outcome == OUTCOME_NO_PROGRESS;
    compilation_free(is_new_base ? r->checked : checked);
    if (is_new_base) {
        r->base = round;
        r->checked = checked;
    }
}

static Round *begin_round(Reviser *r) {
    Round *round = NEW(r->c->arena, Round);
    round->number = r->revision.rounds.count;
    round->base = r->base ? r->base->number : 0;
    end_round(round, OUTCOME_INTERRUPTED, "the round could not be finished");
    PUSH(r->c->arena, r->revision.rounds, round);
    return round;
}

static void report_round(const Reviser *r, const Round *round) {
    say(r->c->arena, "round %u: %s: %s", round->number, outcome_name(round->outcome),
        round->detail);
}

static bool try_original(Reviser *r, const Skill *skill) {
    Snapshot original = {.arena = r->c->arena};
    if (!snapshot_take(&original, r->c, subject_entry(r->c, skill), ""))
        return false;
    r->checked = check_candidate(r, &original);
    if (r->checked && !subject_find(r->checked))
        run_fail(r->c->run, EXIT_IO, "%s", new_finding(r, r->checked));
    if (!r->checked || r->c->run->failure)
        return false;
    FOR_EACH (Diagnostic *, each, r->checked->diagnostics->list)
        r->original_findings[(*each)->code]++;
    Round *round = begin_round(r);
    round->candidate = original;
    run_candidate(r, round);
    round->outcome = judge_run(r, round);
    r->revision.kept = r->base = round;
    report_round(r, round);
    return true;
}

static bool should_go_on(const Reviser *r) {
    return !r->c->run->failure && r->revision.kept->outcome != OUTCOME_PASSED &&
           r->revision.rounds.count <= r->settings->rounds &&
           !interrupts_pending(r->settings->interrupts);
}

Revision revise_skill(Compilation *c, const Skill *skill, const RevisionSettings *settings) {
    Reviser r = {c, .settings = settings};
    bool is_ready = scratch_open(&r.scratch, c, skill) &&
                    principles_open(&r.principles, &r.scratch, settings->principles) &&
                    try_original(&r, skill);
    while (is_ready && should_go_on(&r)) {
        Round *round = begin_round(&r);
        if (ask_model(&r, round) && apply_reply(&r, round))
            try_candidate(&r, round);
        report_round(&r, round);
    }
    if (r.checked)
        compilation_free(r.checked);
    principles_close(&r.principles);
    scratch_close(&r.scratch);
    return r.revision;
}
