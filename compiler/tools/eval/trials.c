/* Searches and bundles for each query, and counts what came. */
#include "compiler/tools/eval/eval.h"
#include "formats/artifact/vocabulary.h"

const MeasureInfo measures[MEASURE_COUNT] = {
    [MEASURE_HIT] = {"hit1", "--min-hit1", "Hit@1", false},
    [MEASURE_RECALL] = {"recall", "--min-recall", "Recall", true},
    [MEASURE_COMPLETE] = {"complete", "--min-complete", "Complete", true},
    [MEASURE_PREREQUISITES] = {"prerequisites", "--min-prerequisites", "Prerequisites", false},
    [MEASURE_BUNDLED] = {"bundled", "--min-bundled", "Bundled", false},
    [MEASURE_ANSWERED] = {"answered", "--min-answered", "Answered", false},
    [MEASURE_FOCUS] = {"focus", "--min-focus", "Focus", false},
    [MEASURE_SILENT] = {"silent", "--min-silent", "Silent", false},
};

/* What is known of one skill; all but its size holds for the trial in hand only. */
typedef struct {
    uint32_t trial;
    uint32_t rank;
    bool in_bundle, has_whole_atom, is_counted;
    uint32_t spent;  /* tokens of the bundle */
    uint64_t tokens; /* of its SKILL.md; 0 until needed */
} Note;

typedef struct {
    Evaluation *e;
    Note *notes;
    uint32_t trial; /* from 1 */
    uint64_t spent; /* on all the skills of its bundle */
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
    r->spent = 0;
    for (size_t i = 0; i < brief->skill_count; i++) {
        const skillrt_item *item = brief->skills[i];
        Note *note = note_of(r, item->ref.index);
        note->in_bundle = item->level != SKILLRT_SUMMARY;
        r->spent += note->spent = item->tokens;
        trial->whole_tokens += note->in_bundle ? whole_tokens(r, item->ref.index) : 0;
        if (i == 0 || item->ref.index == trial->best)
            trial->offered = item->ref.index;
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

static void note_confusion(Evaluation *e, uint32_t wanted, uint32_t got) {
    FOR_EACH (Confusion, known, e->confusions)
        if (known->wanted == wanted && known->got == got) {
            known->count++;
            return;
        }
    PUSH(e->arena, e->confusions, (Confusion){wanted, got, 1});
}

static int compare_confusions(const void *left, const void *right) {
    const Confusion *a = left, *b = right;
    if (a->count != b->count)
        return ORDER(b->count, a->count);
    return a->wanted != b->wanted ? ORDER(a->wanted, b->wanted) : ORDER(a->got, b->got);
}

static void judge_silence(Evaluation *e, const Trial *trial) {
    count(e, MEASURE_SILENT, trial->offered == NONE);
    if (trial->offered != NONE)
        note_confusion(e, NONE, trial->offered);
}

static void judge_focus(Runner *r, const Trial *trial) {
    uint64_t useful = 0;
    FOR_EACH (const Need, need, trial->needs)
        FOR_EACH (const uint32_t, skill, need->skills) {
            useful += note_of(r, *skill)->spent;
            note_of(r, *skill)->spent = 0; /* it may stand in two needs */
        }
    count(r->e, MEASURE_ANSWERED, trial->offered != NONE);
    if (trial->offered != NONE)
        count(r->e, MEASURE_FOCUS, (double)useful / (double)MAX(r->spent, 1));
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
    judge_focus(r, trial);
    SkillSet wanted = trial->needs.items[0].skills;
    if (!is_hit && trial->best != NONE && wanted.count)
        note_confusion(e, wanted.items[0], trial->best);
}

void run_trials(Evaluation *e) {
    Runner runner = {e, .notes = NEW_ARRAY(e->arena, Note, e->reader->info.skills + 1)};
    FOR_EACH (Trial, trial, e->trials) {
        skillrt_query query = {sizeof query, trial->text, e->limit, .skip_stages = e->skip_stages};
        runner.trial++;
        search(&runner, trial, &query);
        query.min_confidence = e->min_confidence;
        bundle(&runner, trial, &query);
        if (trial->needs.count)
            judge(&runner, trial);
        else
            judge_silence(e, trial);
        e->tokens += trial->tokens;
        e->whole_tokens += trial->whole_tokens;
    }
    SORT(e->confusions, compare_confusions);
}
