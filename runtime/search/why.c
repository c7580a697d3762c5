/* Says why the last search chose a skill. Nothing is worked out for this until it is asked. */
#include "formats/artifact/vocabulary.h"
#include "runtime/artifact/lookup.h"
#include "runtime/search/searcher.h"

enum {
    SHOWN_TERMS = 6,
    SHOWN_STEPS = 4,
    SHOWN_COPIES = 3,
};

#define NOTABLE_RISE 0.25F

static void begin_reason(Buffer *out, const char *words) {
    buffer_add_string(out, out->size ? "; " : "");
    buffer_add_string(out, words);
}

static void add_skill(Searcher *searcher, uint32_t skill) {
    ref_add_id(searcher->cursor, &searcher->why, (skillrt_ref){SKILLRT_SKILL, skill}, ID_FOR_AGENT);
}

static void tell_relation(Searcher *searcher, const char *words, uint32_t other) {
    begin_reason(&searcher->why, words);
    add_skill(searcher, other);
}

/* A word that is made of others already shown, or the reverse, would say nothing new. */
static bool overlaps_any(Slice text, const Slice *shown, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text.data < shown[i].data + shown[i].size && shown[i].data < text.data + text.size)
            return true;
    return false;
}

static void tell_terms(Searcher *searcher, uint32_t skill) {
    const Query *query = searcher->query;
    Slice shown[SHOWN_TERMS];
    size_t count = 0;
    for (uint32_t i = 0; i < query->best_count && count < SHOWN_TERMS; i++) {
        const QueryTerm *term = &query->terms[query->best[i]];
        if (overlaps_any(term->text, shown, count) ||
            !index_term_in(&searcher->index, &term->found, skill))
            continue;
        if (count == 0)
            begin_reason(&searcher->why, "matches ");
        buffer_add_string(&searcher->why, count ? ", " : "");
        buffer_add(&searcher->why, shown[count++] = term->text);
        if (term->correction)
            buffer_format(&searcher->why, " (read as %s)", term->correction);
    }
}

typedef struct {
    uint32_t source;
    const SpreadRecord *row, *entry;
    uint32_t row_size;
    float rise;
} Route;

static Route best_route(const Searcher *searcher, uint32_t skill) {
    Route best = {0};
    for (uint32_t i = 0; i < searcher->leader_count; i++) {
        Leader leader = searcher->leaders[i];
        uint32_t count;
        const SpreadRecord *row = index_spread(&searcher->index, leader.skill, &count);
        for (uint32_t j = 0; j < count; j++) {
            float rise = spread_rise(leader, &row[j]);
            if (row[j].skill == skill && searcher->scores[skill] < searcher->scores[leader.skill] &&
                rise > best.rise)
                best = (Route){leader.skill, row, &row[j], count, rise};
        }
    }
    return best;
}

/* A view's filters are gone once its call returns, but its verdicts are kept. */
static bool was_in_view(Searcher *searcher, uint32_t skill) {
    bool is_known = searcher->view_is_plain || searcher->verdicts[skill].view == searcher->view;
    return is_known && view_reason(searcher, skill) == SKILLRT_SHOWN;
}

/* "a -requires-> b <-see-also- c", with "..." for what is not stored or not in view. */
static void tell_route(Searcher *searcher, Route route) {
    const SpreadRecord *steps[SHOWN_STEPS] = {route.entry};
    size_t count = 1;
    for (; count < SHOWN_STEPS && steps[count - 1]->via < MIN(route.row_size, VIA_SOURCE);
         count++) {
        steps[count] = &route.row[steps[count - 1]->via];
        if (steps[count]->skill >= searcher->index.skill_count ||
            !was_in_view(searcher, steps[count]->skill))
            break;
    }
    tell_relation(searcher, "reached by ", route.source);
    buffer_add_string(&searcher->why, steps[count - 1]->via == VIA_SOURCE ? "" : " ...");
    while (count-- > 0) {
        bool is_backward = steps[count]->step & STEP_BACKWARD;
        buffer_format(&searcher->why, is_backward ? " <-%s- " : " -%s-> ",
                      verb_name(steps[count]->step % STEP_BACKWARD));
        add_skill(searcher, steps[count]->skill);
    }
}

static float word_evidence(const Candidate *candidate) {
    return candidate->evidence - candidate->meaning;
}

/* The encoder decided if the words alone would have put the skill behind one that it is ahead of.
 */
static void tell_encoder(Searcher *searcher, uint32_t skill) {
    const Candidate *all = searcher->candidates, *end = all + searcher->candidate_count;
    const Candidate *own = all;
    while (own < end && own->skill != skill)
        own++;
    bool is_seed =
        own < end ? own->seed > 0 : encoder_centroid(searcher->encoder, skill) > MEANING_FLOOR;
    bool has_decided = searcher->why.size == 0 && is_seed;
    for (const Candidate *other = all; own < end && other < end; other++)
        has_decided |= other->evidence < own->evidence && word_evidence(other) > word_evidence(own);
    if (has_decided)
        begin_reason(&searcher->why, "the encoder finds it close in meaning");
}

static void tell_copies(Searcher *searcher, uint32_t skill) {
    uint32_t family = skill_original(searcher->cursor, skill), count = 0;
    for (uint32_t i = 0; searcher_mark(searcher, family)->family > 1 && i < searcher->picked_count;
         i++) {
        uint32_t other = searcher->picked[i].skill;
        if (other == skill || skill_original(searcher->cursor, other) != family ||
            count++ > SHOWN_COPIES)
            continue;
        if (count == 1)
            begin_reason(&searcher->why, "the same as ");
        buffer_add_string(&searcher->why, count == 1             ? ""
                                          : count > SHOWN_COPIES ? " and more"
                                                                 : ", ");
        if (count <= SHOWN_COPIES)
            add_skill(searcher, other);
    }
}

static void explain(Searcher *searcher, uint32_t skill) {
    Buffer *out = &searcher->why;
    Mark mark = *searcher_mark(searcher, skill);
    if (mark.flags & MARK_PINNED)
        begin_reason(out, "pinned");
    if (mark.flags & MARK_SEEDED)
        begin_reason(out, "seeded by the host");
    if (mark.flags & MARK_REQUIRED)
        tell_relation(searcher, "required by ", mark.required_by);
    if (mark.flags & MARK_REPLACES)
        tell_relation(searcher, "replaces ", mark.predecessor);
    if (searcher_runs(searcher, SKILLRT_STAGE_LEXICAL))
        tell_terms(searcher, skill);
    if (searcher->meaning_weight > 0)
        tell_encoder(searcher, skill);
    if (searcher_runs(searcher, SKILLRT_STAGE_SPREAD) && !(mark.flags & MARK_REQUIRED)) {
        Route route = best_route(searcher, skill);
        if (route.entry && (out->size == 0 || route.rise > NOTABLE_RISE))
            tell_route(searcher, route);
    }
    if (out->size == 0 && searcher->scores[skill] > 0)
        begin_reason(out, "close in meaning to the query and its best matches");
    tell_copies(searcher, skill);
}

void search_note_required(Searcher *searcher, uint32_t skill, uint32_t required_by) {
    uint32_t count = searcher->cursor->library->skill_count;
    if (skill >= count || required_by >= count)
        return;
    Mark *mark = searcher_mark(searcher, skill);
    if (!(mark->flags & MARK_REQUIRED))
        mark->required_by = required_by;
    mark->flags |= MARK_REQUIRED;
}

const char *search_why(Searcher *searcher, uint32_t skill) {
    if (!searcher->query)
        return NULL;
    buffer_clear(&searcher->why);
    explain(searcher, skill);
    return cursor_string(searcher->cursor, &searcher->why);
}
