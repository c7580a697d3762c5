/* Turns scores into hits: pins first, successors and originals, prerequisites, no conflicts. */
#include "formats/artifact/vocabulary.h"
#include "runtime/search/format1.h"

typedef struct {
    Searcher *searcher;
    Cursor *cursor;
    size_t queued;
    uint32_t placed;
    uint32_t chosen; /* of those, how many by their own score */
    uint32_t needs;  /* and how many serve a part of the task */
    int32_t top;     /* the best score */
} Closing;

/* A conflict between parts of two skills is for a bundle to settle. */
static bool parts_skills(const EdgeRecord *edge) {
    return edge->verb == VERB_CONFLICTS && edge->origin != ORIGIN_INFERRED &&
           edge->from_atom == NONE && edge->to_atom == NONE && edge->from != edge->to;
}

static const EdgeRecord *edge_in(Cursor *cursor, bool incoming, uint32_t at) {
    return edge_at(cursor, incoming ? number_at(cursor, SECTION_INCOMING, at) : at);
}

/* Gallops past the requires edges, which come first and of which a hub has very many. */
static void bar_rivals(Closing *closing, Range edges, bool incoming) {
    uint32_t at = edges.first;
    uint32_t end = range_end(edges);
    for (uint32_t stride = 1; at < end && stride;) {
        uint32_t probe = at + MIN(stride, end - at) - 1;
        if (edge_in(closing->cursor, incoming, probe)->verb < VERB_CONFLICTS) {
            at = probe + 1;
            stride *= 2;
        } else {
            end = probe;
            stride = 1;
        }
    }
    for (; at < range_end(edges); at++) {
        const EdgeRecord *edge = edge_in(closing->cursor, incoming, at);
        if (edge->verb != VERB_CONFLICTS)
            break;
        if (parts_skills(edge))
            searcher_mark(closing->searcher, incoming ? edge->from : edge->to)->flags |=
                MARK_BARRED;
    }
}

/* From now on the skill wins any conflict. False if it has already lost one. */
static bool keep(Closing *closing, uint32_t skill) {
    Mark *mark = searcher_mark(closing->searcher, skill);
    if (mark->flags & (MARK_BARRED | MARK_KEPT))
        return mark->flags & MARK_KEPT;
    mark->flags |= MARK_KEPT;
    const SkillRecord *record = skill_at(closing->cursor, skill);
    bar_rivals(closing, record->edges, false);
    bar_rivals(closing, record->incoming, true);
    return true;
}

static void pull_prerequisite(Closing *closing, Scored hit, uint32_t skill) {
    Searcher *searcher = closing->searcher;
    Mark *mark = searcher_mark(searcher, skill);
    if (mark->flags & (MARK_PLACED | MARK_REQUIRED) ||
        view_reason(searcher, skill) != SKILLRT_SHOWN || !keep(closing, skill))
        return;
    mark->flags |= MARK_REQUIRED;
    mark->required_by = hit.skill;
    mark->confidence = MAX(mark->confidence, searcher_mark(searcher, hit.skill)->confidence);
    int32_t own = MIN(searcher->scores[skill] + format1_folder_bonus(searcher, skill), hit.score);
    float pull = index_is_format1(&searcher->index) ? FORMAT1_PULL : PULL;
    Scored pulled = {own + (int32_t)(pull * (float)(hit.score - own)), skill};
    heap_push(searcher->queue, &closing->queued, pulled);
}

static void pull_prerequisites(Closing *closing, Scored hit) {
    Range edges = skill_at(closing->cursor, hit.skill)->edges;
    for (uint32_t i = edges.first; i < range_end(edges) && cursor_ok(closing->cursor); i++) {
        const EdgeRecord *edge = edge_at(closing->cursor, i);
        if (edge->verb != VERB_REQUIRES)
            break;
        if (edge->origin != ORIGIN_INFERRED)
            pull_prerequisite(closing, hit, edge->to);
    }
}

static void place(Closing *closing, Scored hit) {
    Searcher *searcher = closing->searcher;
    Mark *mark = searcher_mark(searcher, hit.skill);
    Mark *original = searcher_mark(searcher, skill_original(searcher->cursor, hit.skill));
    bool is_given = mark->flags & (MARK_PINNED | MARK_SEEDED);
    bool is_repeat =
        original->flags & MARK_FAMILY_PLACED && !is_given && !(mark->flags & MARK_REQUIRED);
    if (mark->flags & MARK_PLACED || is_repeat || !keep(closing, hit.skill))
        return;
    mark->flags |= MARK_PLACED;
    original->flags |= MARK_FAMILY_PLACED;
    bool is_required = mark->flags & MARK_REQUIRED && !(mark->flags & MARK_PINNED);
    bool is_needed = mark->flags & MARK_NEEDED ||
                     (closing->needs == 0 && !is_required && !(mark->flags & MARK_PINNED));
    mark->confidence = is_given ? 1 : mark->confidence;
    skillrt_hit result = {.skill = hit.skill,
                          .required_by = is_required ? mark->required_by : SKILLRT_NONE,
                          .score = (double)hit.score / closing->top,
                          .confidence = mark->confidence,
                          .copies = MAX(original->family, 1) - 1,
                          .need = is_needed ? closing->needs++ : SKILLRT_NONE};
    buffer_append(&searcher->hits, &result, sizeof result);
    closing->placed++;
    if (searcher_runs(searcher, SKILLRT_STAGE_CLOSE) &&
        (mark->flags & (MARK_REQUIRED | MARK_PINNED) || closing->chosen++ < CLOSED_HITS))
        pull_prerequisites(closing, hit);
}

/* What was made of one skill now holds for the one that stands for it. */
static Mark *hand_over(Searcher *searcher, uint32_t from, uint32_t to) {
    Mark given = *searcher_mark(searcher, from);
    Mark *mark = searcher_mark(searcher, to);
    mark->flags |= given.flags & MARK_NEEDED;
    mark->confidence = given.flags & MARK_SEEDED ? 1 : MAX(mark->confidence, given.confidence);
    return mark;
}

/* A replaced skill stands in for a successor that the view hides. */
static uint32_t current_version(Closing *closing, uint32_t skill) {
    Searcher *searcher = closing->searcher;
    uint32_t successor = skill_at(closing->cursor, skill)->successor;
    if (successor >= searcher->index.skill_count || successor == skill ||
        view_reason(searcher, successor) != SKILLRT_SHOWN)
        return skill;
    Mark *mark = hand_over(searcher, skill, successor);
    if (!(mark->flags & MARK_REPLACES) && searcher->scores[skill] > searcher->scores[successor]) {
        mark->flags |= MARK_REPLACES;
        mark->predecessor = skill;
    }
    return successor;
}

/* A copy gives way to its original, unless it matches far better, as a translation may. */
static uint32_t original_version(Searcher *searcher, uint32_t skill) {
    uint32_t original = skill_original(searcher->cursor, skill);
    searcher_mark(searcher, original)->family++;
    if (original == skill || view_reason(searcher, original) != SKILLRT_SHOWN ||
        searcher_mark(searcher, skill)->flags & (MARK_SEEDED | MARK_PINNED) ||
        (float)searcher->scores[original] < ORIGINAL_SHARE * (float)searcher->scores[skill])
        return skill;
    hand_over(searcher, skill, original);
    return original;
}

/* Queues the best `wanted` skills, less the `skipped` best. Returns how many there were. */
static uint32_t queue_best(Closing *closing, uint32_t skipped, uint32_t wanted) {
    Searcher *searcher = closing->searcher;
    const Scored *best = searcher->picked;
    uint32_t count = select_best(searcher, wanted);
    for (uint32_t i = skipped; i < count; i++) {
        Scored item = {best[i].score + format1_folder_bonus(searcher, best[i].skill),
                       current_version(closing, original_version(searcher, best[i].skill))};
        heap_push(searcher->queue, &closing->queued, item);
    }
    return count;
}

static void place_pins(Closing *closing, uint32_t limit) {
    Searcher *searcher = closing->searcher;
    const uint32_t *pins = (const void *)searcher->pins.data;
    size_t count = searcher->pins.size / sizeof *pins;
    for (size_t i = 0; i < count; i++) /* before any pin's prerequisite can bar a later pin */
        if (keep(closing, pins[i]))
            searcher_mark(searcher, pins[i])->flags |= MARK_PINNED;
    for (size_t i = 0; i < count && closing->placed < limit; i++)
        place(closing, (Scored){closing->top, pins[i]});
}

void close_ranking(Searcher *searcher, uint32_t limit) {
    Closing closing = {.searcher = searcher, .cursor = searcher->cursor};
    uint32_t skill_count = searcher->index.skill_count;
    uint32_t fewest = index_is_format1(&searcher->index) ? FORMAT1_SHORTLIST : SHORTLIST;
    uint32_t wanted = (uint32_t)MIN(MAX((uint64_t)limit * 3 / 2, fewest), skill_count);
    uint32_t found = queue_best(&closing, 0, wanted);
    closing.top = closing.queued ? searcher->queue[0].score : MAX_SEED_SCORE;
    place_pins(&closing, limit);
    for (int32_t last = closing.top; closing.placed < limit && cursor_ok(closing.cursor);) {
        if (closing.queued) {
            Scored next = heap_pop(searcher->queue, &closing.queued);
            next.score = last = MIN(next.score, last);
            place(&closing, next);
        } else if (found == wanted && wanted < skill_count) { /* too many fell away */
            wanted = (uint32_t)MIN((uint64_t)wanted * 4, skill_count);
            found = queue_best(&closing, found, wanted);
        } else {
            break;
        }
    }
}
