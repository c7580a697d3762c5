#include "runtime/bundle/parts.h"

#include "runtime/artifact/edges.h"

typedef struct {
    uint32_t state;
    uint32_t before;
} Change;

typedef struct {
    uint32_t atom, hash, tokens;
    uint32_t earlier; /* in the same bucket, as in Bundler.twins */
} Body;

static bool has_opposition(Cursor *cursor, const SkillRecord *skill, Direction direction) {
    return edges_with_verbs(cursor, skill, direction, VERB_CONFLICTS, VERB_CONTRADICTS).count > 0;
}

Part *part_for(Bundler *b, uint32_t skill) {
    if (skill < b->cursor->library->skill_count && b->part_of[skill])
        return &ITEMS(Part, b->parts)[b->part_of[skill] - 1];
    Part part = {skill, skill_at(b->cursor, skill), .states = (uint32_t)b->states.size};
    part.has_conflicts = has_opposition(b->cursor, part.record, OUTGOING) ||
                         has_opposition(b->cursor, part.record, INCOMING);
    buffer_add_repeated(&b->states, 0, (size_t)part.record->atoms.count + 1);
    if (b->states.failed || b->states.size > UINT32_MAX)
        cursor_out_of_memory(b->cursor);
    if (!cursor_ok(b->cursor) || !bundler_push(b, &b->parts, &part, sizeof part))
        return NULL;
    b->part_of[skill] = ITEM_COUNT(Part, b->parts);
    return &ITEMS(Part, b->parts)[b->part_of[skill] - 1];
}

/* NONE on a fault. */
static uint32_t state_index(Bundler *b, Thing thing) {
    const Part *part = part_for(b, thing.skill);
    if (!part || thing.atom == NONE)
        return part ? part->states : NONE;
    if (range_holds(part->record->atoms, thing.atom))
        return part->states + 1 + (thing.atom - part->record->atoms.first);
    cursor_damaged(b->cursor, SECTION_EDGES);
    return NONE;
}

unsigned state_of(Bundler *b, Thing thing) {
    bool is_known = thing.skill < b->cursor->library->skill_count && b->part_of[thing.skill];
    uint32_t index = is_known ? state_index(b, thing) : NONE;
    return index == NONE ? 0 : ITEMS(uint8_t, b->states)[index];
}

void state_add(Bundler *b, Thing thing, unsigned bits) {
    uint32_t index = state_index(b, thing);
    if (index == NONE)
        return;
    uint8_t *state = &ITEMS(uint8_t, b->states)[index];
    bundler_push(b, &b->changes, &(Change){index, *state}, sizeof(Change));
    *state |= (uint8_t)bits;
}

uint32_t body_twin(Bundler *b, const AtomRecord *atom) {
    for (uint32_t next = b->twins[atom->hash % TWIN_BUCKETS]; next;) {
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
    uint32_t *bucket = &b->twins[record->hash % TWIN_BUCKETS];
    if (bundler_push(b, &b->bodies, &(Body){atom, record->hash, record->tokens, *bucket},
                     sizeof(Body)))
        *bucket = ITEM_COUNT(Body, b->bodies);
}

Checkpoint checkpoint_take(const Bundler *b) {
    return (Checkpoint){ITEM_COUNT(Piece, b->draft.pieces),
                        b->changes.size,
                        b->needs.size,
                        b->bodies.size,
                        b->omitted.size,
                        b->needs_met};
}

void checkpoint_restore(Bundler *b, Checkpoint checkpoint) {
    draft_truncate(&b->draft, checkpoint.pieces);
    for (; b->changes.size > checkpoint.changes; b->changes.size -= sizeof(Change)) {
        Change change = ITEMS(Change, b->changes)[ITEM_COUNT(Change, b->changes) - 1];
        ITEMS(uint8_t, b->states)[change.state] = (uint8_t)change.before;
    }
    for (; b->bodies.size > checkpoint.bodies; b->bodies.size -= sizeof(Body)) {
        Body body = ITEMS(Body, b->bodies)[ITEM_COUNT(Body, b->bodies) - 1];
        b->twins[body.hash % TWIN_BUCKETS] = body.earlier;
    }
    b->needs.size = checkpoint.needs;
    b->omitted.size = checkpoint.omitted;
    b->needs_met = checkpoint.needs_met;
}
