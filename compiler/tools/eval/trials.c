/* Searches and bundles for each query, and counts what came. */
#include "compiler/tools/eval/eval.h"
#include "formats/artifact/vocabulary.h"

const MeasureInfo measures[MEASURE_COUNT] = {
    [MEASURE_HIT] = {"hit1", "--min-hit1", "Hit@1", false},
    [MEASURE_RECALL] = {"recall", "--min-recall", "Recall", true},
    [MEASURE_COMPLETE] = {"complete", "--min-complete", "Complete", true},
    [MEASURE_PREREQUISITES] = {"prerequisites", "--min-prerequisites", "Prerequisites", false},
    [MEASURE_BUNDLED] = {"bundled", "--min-bundled", "Bundled", false},
};

/* What is known of one skill; all but its size holds for the trial in hand only. */
typedef struct {
    uint32_t trial;
    uint32_t rank;
    bool in_bundle, has_whole_atom, is_counted;
    uint64_t tokens; /* of its SKILL.md; 0 until needed */
} Note;

typedef struct {
    Evaluation *e;
    Note *notes;
    uint32_t trial; /* from 1 */
    SkillSet closure;
} Runner;

static Note *note_of(Runner *r, uint32_t skill) {
    Note *note = &r->notes[skill];
    if (note->trial != r->trial)
        *note = (Note){r->trial, .tokens = note->tokens};
    return note;
}

static void count(Evaluation *e, Measure measure, double part) {
    e->shares[measure].part += part;
    e->shares[measure].total++;
}

static void search(Runner *r, Trial *trial, const skillrt_query *query) {
    Reader *reader = r->e->reader;
    const skillrt_hit *const *hits;
    size_t found = 0;
    if (!reader_check(reader, skillrt_search(reader->context, query, &hits, &found)))
        return;
    for (uint32_t i = 0; i < found; i++)
        note_of(r, hits[i]->skill)->rank = i + 1;
    trial->best = found ? hits[0]->skill : NONE;
}

static uint64_t whole_tokens(Runner *r, uint32_t skill) {
    Note *note = note_of(r, skill);
    if (!note->tokens) {
        Slice text = reader_text(r->e->reader, SKILLRT_SKILL, skill, SKILLRT_FULL);
        note->tokens = skillrt_tokens(text.data, text.size);
    }
    return note->tokens;
}

static void bundle(Runner *r, Trial *trial, const skillrt_query *query) {
    Reader *reader = r->e->reader;
    skillrt_budget budget = {sizeof budget, .tokens = r->e->budget};
    const skillrt_brief *brief;
    if (!reader_check(reader, skillrt_bundle(reader->context, query, &budget, &brief)))
        return;
    trial->tokens = brief->tokens;
    for (size_t i = 0; i < brief->skill_count; i++) {
        note_of(r, brief->skills[i]->ref.index)->in_bundle = true;
        trial->whole_tokens += whole_tokens(r, brief->skills[i]->ref.index);
    }
    for (size_t i = 0; i < brief->atom_count; i++) {
        skillrt_atom atom = reader_atom(reader, brief->atoms[i]->ref.index);
        if (brief->atoms[i]->level == SKILLRT_FULL && reader_ok(reader))
            note_of(r, atom.skill)->has_whole_atom = true;
    }
}

static void count_prerequisites_of(Runner *r, uint32_t skill) {
    Reader *reader = r->e->reader;
    skillrt_range edges = reader_skill(reader, skill).edges;
    for (uint32_t i = 0; i < edges.count; i++) {
        skillrt_edge edge = reader_edge(reader, edges.first + i);
        if (!reader_ok(reader) || strcmp(edge.verb, verb_name(VERB_REQUIRES)) != 0)
            break;
        Note *note = note_of(r, edge.to);
        if (note->is_counted || edge.from_atom != NONE ||
            strcmp(edge.origin, origin_name(ORIGIN_INFERRED)) == 0)
            continue;
        note->is_counted = true;
        count(r->e, MEASURE_PREREQUISITES, note->in_bundle);
        PUSH(r->e->arena, r->closure, edge.to);
    }
}

/* Of the skills that count as the need, the best ranked stands for it. */
static void settle_need(Runner *r, Need *need) {
    uint32_t chosen = need->skills.count ? need->skills.items[0] : NONE;
    FOR_EACH (const uint32_t, skill, need->skills) {
        const Note *note = note_of(r, *skill);
        need->is_bundled |= note->has_whole_atom;
        if (note->rank && (!need->rank || note->rank < need->rank)) {
            need->rank = note->rank;
            chosen = *skill;
        }
    }
    if (chosen != NONE)
        PUSH(r->e->arena, r->closure, chosen);
}

static void judge(Runner *r, Trial *trial) {
    Evaluation *e = r->e;
    uint32_t found = 0;
    bool is_hit = false;
    r->closure.count = 0;
    FOR_EACH (Need, need, trial->needs) {
        settle_need(r, need);
        found += need->rank > 0;
        is_hit |= need->rank == 1;
        count(e, MEASURE_BUNDLED, need->is_bundled);
    }
    for (uint32_t i = 0; i < r->closure.count; i++)
        count_prerequisites_of(r, r->closure.items[i]);
    count(e, MEASURE_HIT, is_hit);
    count(e, MEASURE_RECALL, (double)found / trial->needs.count);
    count(e, MEASURE_COMPLETE, found == trial->needs.count);
    e->tokens += trial->tokens;
    e->whole_tokens += trial->whole_tokens;
}

void run_trials(Evaluation *e) {
    Runner runner = {e, .notes = NEW_ARRAY(e->arena, Note, e->reader->info.skills + 1)};
    FOR_EACH (Trial, trial, e->trials) {
        skillrt_query query = {sizeof query, trial->text, e->limit, .skip_stages = e->skip_stages};
        runner.trial++;
        search(&runner, trial, &query);
        bundle(&runner, trial, &query);
        judge(&runner, trial);
    }
}
