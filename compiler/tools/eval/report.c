/* Writes an evaluation as text or JSON. */
#include "compiler/tools/eval/eval.h"
#include "runtime/host/escape.h"

#include <inttypes.h>

static const char *skill_id(const Evaluation *e, uint32_t skill) {
    return reader_skill(e->reader, skill).id;
}

static void add_miss(Buffer *out, const Trial *trial, const char *what, const char *skill) {
    escape_terminal(out, slice_of(trial->id));
    buffer_format(out, ": %s", what);
    escape_terminal(out, slice_of(skill));
    buffer_add_byte(out, '\n');
}

static void add_misses(Buffer *out, const Evaluation *e, const Trial *trial) {
    if (trial->needs.count == 0) {
        if (trial->offered != NONE)
            add_miss(out, trial, "needs no skill, but got ", skill_id(e, trial->offered));
        return;
    }
    bool is_hit = false;
    FOR_EACH (const Need, need, trial->needs)
        is_hit |= need->rank == 1;
    if (trial->best == NONE)
        add_miss(out, trial, "nothing matches", "");
    else if (!is_hit)
        add_miss(out, trial, "the first hit is ", skill_id(e, trial->best));
    else if (trial->offered == NONE)
        add_miss(out, trial, "too unsure to offer ", skill_id(e, trial->best));
    FOR_EACH (const Need, need, trial->needs)
        if (!need->rank)
            add_miss(out, trial, "did not find ", need->written);
}

static void add_measure(Buffer *out, const Evaluation *e, Measure measure) {
    const MeasureInfo *info = &measures[measure];
    Share share = e->shares[measure];
    buffer_format(out, "%-15s",
                  info->has_depth ? arena_format(e->arena, "%s@%u", info->label, e->limit)
                                  : info->label);
    if (share.total > 0)
        buffer_format(out, "%.3f", share_value(share));
    else
        buffer_add_string(out, measure == MEASURE_PREREQUISITES ? "none needed" : "no such query");
    if (!measure_passes(e, measure))
        buffer_format(out, "  below %g", e->thresholds[measure]);
    buffer_add_byte(out, '\n');
}

static void add_confusions(Buffer *out, const Evaluation *e) {
    buffer_add_string(out, e->confusions.count ? "\nConfused\n" : "");
    FOR_EACH (const Confusion, confusion, e->confusions) {
        buffer_format(out, "%5u  ", confusion->count);
        escape_terminal(out, slice_of(skill_id(e, confusion->got)));
        buffer_add_string(out, " in place of ");
        escape_terminal(
            out, slice_of(confusion->wanted == NONE ? "no skill" : skill_id(e, confusion->wanted)));
        buffer_add_byte(out, '\n');
    }
}

static uint64_t mean(const Evaluation *e, uint64_t total) {
    return (total + e->trials.count / 2) / MAX(e->trials.count, 1);
}

void add_evaluation_text(Buffer *out, const Evaluation *e) {
    FOR_EACH (const Trial, trial, e->trials)
        add_misses(out, e, trial);
    buffer_format(out, "%s%-15s%u\n", out->size ? "\n" : "", "Queries", e->trials.count);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        add_measure(out, e, measure);
    buffer_format(out, "%-15s%" PRIu64 " a bundle, against %" PRIu64 " for its skills whole\n",
                  "Tokens", mean(e, e->tokens), mean(e, e->whole_tokens));
    add_confusions(out, e);
}

static json_t *skill_json(const Evaluation *e, uint32_t skill) {
    return skill == NONE ? json_null() : json_from_string(skill_id(e, skill));
}

static json_t *confusions_json(const Evaluation *e) {
    json_t *list = json_array();
    FOR_EACH (const Confusion, confusion, e->confusions)
        json_array_append_new(
            list, json_pack("{so so sI}", "wanted", skill_json(e, confusion->wanted), "got",
                            skill_json(e, confusion->got), "count", (json_int_t)confusion->count));
    return list;
}

static json_t *trial_json(const Evaluation *e, const Trial *trial) {
    json_t *needs = json_array();
    FOR_EACH (const Need, need, trial->needs)
        json_array_append_new(needs,
                              json_pack("{so so sb}", "skill", json_from_string(need->written),
                                        "rank", need->rank ? json_integer(need->rank) : json_null(),
                                        "bundled", need->is_bundled));
    return json_pack("{so so so so sI sI}", "id", json_from_string(trial->id), "first",
                     skill_json(e, trial->best), "offered", skill_json(e, trial->offered), "gold",
                     needs, "tokens", (json_int_t)trial->tokens, "whole_tokens",
                     (json_int_t)trial->whole_tokens);
}

json_t *evaluation_json(const Evaluation *e) {
    json_t *scores = json_object(), *failed = json_array(), *unknown = json_array(),
           *queries = json_array();
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        Share share = e->shares[measure];
        json_object_set_new(scores, measures[measure].key,
                            share.total > 0 ? json_real(share_value(share)) : json_null());
        if (!measure_passes(e, measure))
            json_array_append_new(failed, json_string(measures[measure].key));
    }
    if (!confusions_pass(e))
        json_array_append_new(failed, json_string("confusions"));
    FOR_EACH (const char *, written, e->unknown)
        json_array_append_new(unknown, json_from_string(*written));
    FOR_EACH (const Trial, trial, e->trials)
        json_array_append_new(queries, trial_json(e, trial));
    return json_pack("{sI sI so sI sI so so so so}", "k", (json_int_t)e->limit, "budget",
                     (json_int_t)e->budget, "scores", scores, "tokens",
                     (json_int_t)mean(e, e->tokens), "whole_tokens",
                     (json_int_t)mean(e, e->whole_tokens), "failed", failed, "unknown_gold",
                     unknown, "confusions", confusions_json(e), "queries", queries);
}
