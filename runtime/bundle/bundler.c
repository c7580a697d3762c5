#include "runtime/bundle/bundler.h"

#include "formats/text/tokens.h"
#include "runtime/artifact/edges.h"

#include <stdlib.h>

#define MIN_TWIN_TOKENS 10 /* a shorter body is cheaper to repeat than to refer to */

typedef struct {
    uint32_t state, before;
} Change;

typedef struct {
    uint32_t atom, hash, tokens;
    uint32_t earlier; /* in the same bucket, as in Bundler.latest_body */
} Body;

static void each_buffer(Bundler *b, bool release) {
    Buffer *buffers[] = {
        &b->draft.text, &b->draft.pieces, &b->candidates, &b->states, &b->changes, &b->requirements,
        &b->bodies,     &b->choices,      &b->offers,     &b->scores, &b->stack,   &b->omitted,
        &b->plain,      &b->raw,          &b->text,       &b->items,  &b->pointers};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        if (release)
            buffer_free(buffers[i]);
        else
            buffer_clear(buffers[i]);
}

Bundler *bundler_new(Cursor *cursor, Searcher *searcher) {
    size_t size = sizeof(Bundler) + cursor->library->skill_count * sizeof(uint32_t);
    Bundler *b = cursor_allocate(cursor, 1, size);
    if (b)
        *b = (Bundler){cursor, searcher, .candidate_of = (uint32_t *)(b + 1)};
    return b;
}

void bundler_free(Bundler *b) {
    if (!b)
        return;
    each_buffer(b, true);
    buffer_free(&b->delivered);
    free(b);
}

/* Leaves b->delivered alone, since the budget may point into it. */
void bundler_begin(Bundler *b, const skillrt_budget *budget) {
    b->format = budget->format;
    b->folder = budget->folder && *budget->folder ? budget->folder : NULL;
    b->brief = (skillrt_brief){.complete = true, .delivered = ""};
    for (uint32_t i = 0; i < candidate_count(b); i++)
        b->candidate_of[candidate_at(b, i)->skill] = 0;
    memset(b->latest_body, 0, sizeof b->latest_body);
    each_buffer(b, false);
    draft_begin(&b->draft, budget);
}

bool bundler_push(Bundler *b, Buffer *array, const void *item, size_t size) {
    buffer_append(array, item, size);
    return !array->failed || cursor_out_of_memory(b->cursor);
}

static bool has_opposition(Cursor *cursor, const SkillRecord *skill, Direction direction) {
    return edges_with_verbs(cursor, skill, direction, VERB_CONFLICTS, VERB_CONTRADICTS).count > 0;
}

static bool is_candidate(const Bundler *b, uint32_t skill) {
    return skill < b->cursor->library->skill_count && b->candidate_of[skill];
}

Candidate *candidate_for(Bundler *b, uint32_t skill) {
    if (is_candidate(b, skill))
        return candidate_at(b, b->candidate_of[skill] - 1);
    Candidate fresh = {skill, skill_at(b->cursor, skill),
                       .states = ITEM_COUNT(uint16_t, b->states)};
    fresh.has_conflicts = has_opposition(b->cursor, fresh.record, OUTGOING) ||
                          has_opposition(b->cursor, fresh.record, INCOMING);
    buffer_add_repeated(&b->states, 0, ((size_t)fresh.record->atoms.count + 1) * sizeof(uint16_t));
    if (b->states.failed || b->states.size > UINT32_MAX)
        cursor_out_of_memory(b->cursor);
    if (!cursor_ok(b->cursor) || !bundler_push(b, &b->candidates, &fresh, sizeof fresh))
        return NULL;
    b->candidate_of[skill] = candidate_count(b);
    return candidate_at(b, candidate_count(b) - 1);
}

/* NONE on a fault. */
static uint32_t state_index(Bundler *b, Thing thing) {
    const Candidate *candidate = candidate_for(b, thing.skill);
    if (!candidate || thing.atom == NONE)
        return candidate ? candidate->states : NONE;
    if (range_holds(candidate->record->atoms, thing.atom))
        return candidate->states + 1 + (thing.atom - candidate->record->atoms.first);
    cursor_damaged(b->cursor, SECTION_EDGES);
    return NONE;
}

bool state_has(Bundler *b, Thing thing, unsigned bits) {
    uint32_t index = is_candidate(b, thing.skill) ? state_index(b, thing) : NONE;
    return index != NONE && (ITEMS(uint16_t, b->states)[index] & bits);
}

void state_add(Bundler *b, Thing thing, unsigned bits) {
    uint32_t index = state_index(b, thing);
    if (index == NONE)
        return;
    uint16_t *state = &ITEMS(uint16_t, b->states)[index];
    bundler_push(b, &b->changes, &(Change){index, *state}, sizeof(Change));
    *state |= (uint16_t)bits;
}

uint32_t body_twin(Bundler *b, const AtomRecord *atom) {
    for (uint32_t next = b->latest_body[atom->hash % BODY_BUCKETS]; next;) {
        const Body *body = &ITEMS(Body, b->bodies)[next - 1];
        if (body->hash == atom->hash && body->tokens <= atom->tokens + 1U &&
            atom->tokens <= body->tokens + 1) /* blank lines count, though the hash ignores them */
            return body->atom;
        next = body->earlier;
    }
    return NONE;
}

void body_remember(Bundler *b, uint32_t atom) {
    const AtomRecord *record = atom_at(b->cursor, atom);
    uint32_t *bucket = &b->latest_body[record->hash % BODY_BUCKETS];
    Body body = {atom, record->hash, record->tokens, *bucket};
    if (body.tokens >= MIN_TWIN_TOKENS && bundler_push(b, &b->bodies, &body, sizeof body))
        *bucket = ITEM_COUNT(Body, b->bodies);
}

Checkpoint checkpoint_take(const Bundler *b) {
    return (Checkpoint){ITEM_COUNT(Piece, b->draft.pieces),
                        ITEM_COUNT(Requirement, b->requirements),
                        b->changes.size,
                        b->bodies.size,
                        b->choices.size,
                        b->omitted.size};
}

void checkpoint_restore(Bundler *b, Checkpoint checkpoint) {
    draft_truncate(&b->draft, checkpoint.pieces);
    for (; b->changes.size > checkpoint.changes; b->changes.size -= sizeof(Change)) {
        Change change = ITEMS(Change, b->changes)[ITEM_COUNT(Change, b->changes) - 1];
        ITEMS(uint16_t, b->states)[change.state] = (uint16_t)change.before;
    }
    for (; b->bodies.size > checkpoint.bodies; b->bodies.size -= sizeof(Body)) {
        Body body = ITEMS(Body, b->bodies)[ITEM_COUNT(Body, b->bodies) - 1];
        b->latest_body[body.hash % BODY_BUCKETS] = body.earlier;
    }
    b->requirements.size = checkpoint.requirements * sizeof(Requirement);
    b->choices.size = checkpoint.choices;
    b->omitted.size = checkpoint.omitted;
}

typedef enum {
    LIST_SKILLS,
    LIST_ATOMS,
    LIST_NEXT
} List;

/* A piece that only gives an id has a reason for not showing the thing. */
static size_t gather(Bundler *b, List list) {
    size_t count = 0;
    for (uint32_t i = 0; i < ITEM_COUNT(Piece, b->draft.pieces); i++) {
        const skillrt_item *item = &ITEMS(Piece, b->draft.pieces)[i].item;
        List its = item->ref.type == SKILLRT_SKILL ? LIST_SKILLS : LIST_ATOMS;
        if (item->ref.index != NONE && (item->reason == SKILLRT_SHOWN ? its : LIST_NEXT) == list)
            count += bundler_push(b, &b->items, item, sizeof *item);
    }
    return count;
}

const skillrt_brief *bundler_finish(Bundler *b) {
    skillrt_brief *brief = &b->brief;
    draft_finish(&b->draft, &b->text);
    brief->skill_count = gather(b, LIST_SKILLS);
    brief->atom_count = gather(b, LIST_ATOMS);
    brief->next_count = gather(b, LIST_NEXT);
    brief->omitted_count = ITEM_COUNT(skillrt_item, b->omitted);
    bundler_push(b, &b->items, b->omitted.data, b->omitted.size);
    for (uint32_t i = 0; i <= ITEM_COUNT(skillrt_item, b->items); i++) {
        const skillrt_item *item =
            i < ITEM_COUNT(skillrt_item, b->items) ? &ITEMS(skillrt_item, b->items)[i] : NULL;
        bundler_push(b, &b->pointers, &item, sizeof(void *));
        brief->complete &= !item || !item->required || item->reason == SKILLRT_SHOWN;
    }
    if (brief->skill_count || brief->abstained)
        brief->tokens = tokens_from_cost(b->draft.used.cost);
    else
        b->text.size = 0;
    brief->text = cursor_string(b->cursor, &b->text);
    brief->text_size = b->text.size;
    if (!cursor_ok(b->cursor))
        return NULL;
    brief->skills = ITEMS(const skillrt_item *, b->pointers);
    brief->atoms = brief->skills + brief->skill_count;
    brief->next = brief->atoms + brief->atom_count;
    brief->omitted = brief->next + brief->next_count;
    return brief;
}
