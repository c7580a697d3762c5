/* What a revision leaves behind: a patch, and a record of its rounds as JSON. */
#include "compiler/support/path.h"
#include "compiler/support/unified_diff.h"
#include "compiler/tools/revise/revise.h"
#include "runtime/host/json.h"

const char *outcome_name(Outcome outcome) {
    static const char *const names[] = {
        [OUTCOME_FAILED] = "failed",
        [OUTCOME_PASSED] = "passed",
        [OUTCOME_IMPROVED] = "improved",
        [OUTCOME_NO_PROGRESS] = "no-progress",
        [OUTCOME_REGRESSED] = "regressed",
        [OUTCOME_RUN_TIMED_OUT] = "run-timed-out",
        [OUTCOME_REJECTED] = "rejected",
        [OUTCOME_INVALID_REPLY] = "invalid-reply",
        [OUTCOME_MODEL_FAILED] = "model-failed",
        [OUTCOME_MODEL_TIMED_OUT] = "model-timed-out",
        [OUTCOME_INTERRUPTED] = "interrupted",
    };
    return names[outcome];
}

Slice revision_patch(Arena *arena, const Snapshot *candidate, const char *prefix) {
    Buffer patch = arena_buffer(arena);
    FOR_EACH (const SnapshotFile, file, candidate->files) {
        const char *path = path_join(arena, slice_of(prefix), slice_of(file->path));
        unified_diff_add(&patch, arena, (DiffSide){path, file->original, file->is_executable},
                         (DiffSide){path, file->bytes, file->is_executable});
    }
    return patch.size ? buffer_slice(&patch) : SLICE("");
}

static json_t *strings_json(const char *const *strings, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_from_string(strings[i]));
    return array;
}

static json_t *trace_json(const Trace *trace) {
    const Process *process = &trace->process;
    return json_pack("{so so so sf}", "status",
                     process->end == PROCESS_EXITED ? json_integer(process->code) : json_null(),
                     "score", trace->has_score ? json_real(trace->score) : json_null(), "output",
                     json_from_slice(process->output), "seconds", process->seconds);
}

static json_t *round_json(Arena *arena, const Round *round, const char *prefix) {
    return json_pack("{si si ss so so so so so so so}", "round", (int)round->number, "base",
                     (int)round->base, "outcome", outcome_name(round->outcome), "detail",
                     json_from_string(round->detail), "atoms",
                     strings_json(round->suspects.items, round->suspects.count), "principles",
                     strings_json(round->advice.names.items, round->advice.names.count), "prompt",
                     json_from_slice(round->prompt), "reply", json_from_slice(round->reply),
                     "patch", json_from_slice(revision_patch(arena, &round->candidate, prefix)),
                     "trace", round->was_run ? trace_json(&round->trace) : json_null());
}

json_t *revision_record(Arena *arena, const Revision *revision, const char *prefix) {
    json_t *rounds = json_array();
    FOR_EACH (Round *, round, revision->rounds)
        json_array_append_new(rounds, round_json(arena, *round, prefix));
    const Round *kept = revision->kept;
    return json_pack("{sb si so so}", "passed", kept->outcome == OUTCOME_PASSED, "kept",
                     (int)kept->number, "patch",
                     json_from_slice(revision_patch(arena, &kept->candidate, prefix)), "rounds",
                     rounds);
}
