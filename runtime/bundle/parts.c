#include "runtime/bundle/parts.h"

#include "runtime/artifact/edges.h"

typedef struct {
    uint32_t state;
    uint32_t before;
} Change;

typedef struct {
    uint32_t atom, hash, tokens;
    uint32_t earlier; /* in the same bucket, as in Hydrator.twins */
} Body;

static bool has_opposition(skillrt_context *context, const SkillRecord *skill,
                           Direction direction) {
    return edges_with_verbs(context, skill, direction, VERB_CONFLICTS, VERB_CONTRADICTS).count > 0;
}

Part *part_for(Hydrator *h, uint32_t skill) {
    if (skill < h->context->library->skill_count && h->part_of[skill])
        return &ITEMS(Part, h->parts)[h->part_of[skill] - 1];
    Part part = {skill, skill_at(h->context, skill), .states = (uint32_t)h->states.size};
    part.has_conflicts = has_opposition(h->context, part.record, OUTGOING) ||
                         has_opposition(h->context, part.record, INCOMING);
    buffer_add_repeated(&h->states, 0, (size_t)part.record->atoms.count + 1);
    if (h->states.failed || h->states.size > UINT32_MAX)
        context_out_of_memory(h->context);
    if (!context_ok(h->context) || !hydrator_push(h, &h->parts, &part, sizeof part))
        return NULL;
    h->part_of[skill] = ITEM_COUNT(Part, h->parts);
    return &ITEMS(Part, h->parts)[h->part_of[skill] - 1];
}

/* NONE on a fault. */
static uint32_t state_index(Hydrator *h, Thing thing) {
    const Part *part = part_for(h, thing.skill);
    if (!part || thing.atom == NONE)
        return part ? part->states : NONE;
    if (range_holds(part->record->atoms, thing.atom))
        return part->states + 1 + (thing.atom - part->record->atoms.first);
    context_damaged(h->context, SECTION_EDGES);
    return NONE;
}

unsigned state_of(Hydrator *h, Thing thing) {
    bool is_known = thing.skill < h->context->library->skill_count && h->part_of[thing.skill];
    uint32_t index = is_known ? state_index(h, thing) : NONE;
    return index == NONE ? 0 : ITEMS(uint8_t, h->states)[index];
}

void state_add(Hydrator *h, Thing thing, unsigned bits) {
    uint32_t index = state_index(h, thing);
    if (index == NONE)
        return;
    uint8_t *state = &ITEMS(uint8_t, h->states)[index];
    hydrator_push(h, &h->changes, &(Change){index, *state}, sizeof(Change));
    *state |= (uint8_t)bits;
}

uint32_t body_twin(Hydrator *h, const AtomRecord *atom) {
    for (uint32_t next = h->twins[atom->hash % TWIN_BUCKETS]; next;) {
        const Body *body = &ITEMS(Body, h->bodies)[next - 1];
        if (body->hash == atom->hash && body->tokens <= atom->tokens + 1U &&
            atom->tokens <= body->tokens + 1) /* blank lines count, though the hash ignores them */
            return body->atom;
        next = body->earlier;
    }
    return NONE;
}

void body_remember(Hydrator *h, uint32_t atom) {
    const AtomRecord *record = atom_at(h->context, atom);
    uint32_t *bucket = &h->twins[record->hash % TWIN_BUCKETS];
    if (hydrator_push(h, &h->bodies, &(Body){atom, record->hash, record->tokens, *bucket},
                      sizeof(Body)))
        *bucket = ITEM_COUNT(Body, h->bodies);
}

Checkpoint checkpoint_take(const Hydrator *h) {
    return (Checkpoint){ITEM_COUNT(Piece, h->draft.pieces),
                        h->changes.size,
                        h->needs.size,
                        h->bodies.size,
                        h->omitted.size,
                        h->needs_met};
}

void checkpoint_restore(Hydrator *h, Checkpoint checkpoint) {
    draft_truncate(&h->draft, checkpoint.pieces);
    for (; h->changes.size > checkpoint.changes; h->changes.size -= sizeof(Change)) {
        Change change = ITEMS(Change, h->changes)[ITEM_COUNT(Change, h->changes) - 1];
        ITEMS(uint8_t, h->states)[change.state] = (uint8_t)change.before;
    }
    for (; h->bodies.size > checkpoint.bodies; h->bodies.size -= sizeof(Body)) {
        Body body = ITEMS(Body, h->bodies)[ITEM_COUNT(Body, h->bodies) - 1];
        h->twins[body.hash % TWIN_BUCKETS] = body.earlier;
    }
    h->needs.size = checkpoint.needs;
    h->omitted.size = checkpoint.omitted;
    h->needs_met = checkpoint.needs_met;
}
