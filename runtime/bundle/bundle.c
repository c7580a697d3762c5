/* skillrt_bundle: the stages from a task to a brief. */
#include "formats/text/tokens.h"
#include "runtime/artifact/lookup.h"
#include "runtime/bundle/choose.h"
#include "runtime/bundle/listing.h"
#include "runtime/bundle/markup.h"
#include "runtime/bundle/order.h"
#include "runtime/bundle/plan.h"

/* Parts are kept in the order in which they are first met, so hits come first, by rank. */
static void note_hits(Bundler *b, Ranking ranking) {
    for (size_t i = 0; i < ranking.count; i++) {
        Part *part = part_for(b, ranking.hits[i].skill);
        if (!part)
            return;
        part->score = (float)ranking.hits[i].score;
        part->is_pulled = ranking.hits[i].required_by != NONE;
    }
}

/* To have a skill is to have its SKILL.md. */
static void note_had(Bundler *b, skillrt_ref ref) {
    Cursor *cursor = b->cursor;
    uint32_t index = ref.type == SKILLRT_ATOM ? file_of_atom(cursor, ref.index) : ref.index;
    if (ref.type == SKILLRT_SKILL)
        index = skill_at(cursor, ref.index)->files.first;
    const FileRecord *file = file_at(cursor, index);
    Range atoms = ref.type == SKILLRT_ATOM ? (Range){ref.index, 1} : file->atoms;
    if (ref.type != SKILLRT_ATOM && index == skill_at(cursor, file->skill)->files.first)
        state_add(b, (Thing){file->skill, NONE}, STATE_HAD);
    for (uint32_t atom = atoms.first; atom < range_end(atoms); atom++) {
        state_add(b, (Thing){file->skill, atom}, STATE_HAD);
        body_remember(b, atom);
    }
}

/* Pins lead the ranking, in their order. One that is not there has lost to something. */
static size_t settle_pins(Bundler *b, const skillrt_query *query, Ranking ranking) {
    size_t leading = 0;
    for (const char *const *pin = query->pin; pin && *pin; pin++) {
        uint32_t skill = lookup_skill(b->cursor, slice_of(*pin));
        if (leading < ranking.count && skill == ranking.hits[leading].skill) {
            leading++;
        } else if (skill != NONE && !b->part_of[skill]) {
            skillrt_reason reason = search_visibility(b->searcher, skill);
            plan_omit(b, (Need){{skill, NONE}, NONE, SKILLRT_FULL},
                      reason == SKILLRT_SHOWN ? SKILLRT_CONFLICT : reason, true);
        }
    }
    return leading;
}

/* The search must have room for every pin. */
static skillrt_query widened(skillrt_query query) {
    uint32_t pins = 0;
    while (query.pin && query.pin[pins])
        pins++;
    query.limit = MAX(query.limit ? query.limit : DEFAULT_HIT_LIMIT, pins);
    return query;
}

/* If even the frame does not fit, nothing may. */
static void place_frame(Bundler *b) {
    write_either(b, "", "<skills>\n");
    bool fits = draft_place(&b->draft, GROUP_FIRST, 0);
    write_either(b, "", "</skills>\n");
    if (!draft_place(&b->draft, GROUP_LAST, KEY_LAST) || !fits)
        b->draft.budget = b->draft.limit = (Size){0};
}

/* Gives each skill its score and all its tokens, and tells `why` who required it. */
static void describe_skills(Bundler *b) {
    Piece *pieces = ITEMS(Piece, b->draft.pieces);
    uint32_t count = ITEM_COUNT(Piece, b->draft.pieces);
    for (uint32_t i = 0; i < ITEM_COUNT(Part, b->parts); i++)
        ITEMS(Part, b->parts)[i].spent = 0;
    for (uint32_t i = 0; i < count; i++)
        if (pieces[i].group < GROUP_FIRST)
            part_for(b, pieces[i].group)->spent += pieces[i].cost;
    for (uint32_t i = 0; i < count; i++) {
        skillrt_item *item = &pieces[i].item;
        if (item->ref.index == NONE || item->ref.type != SKILLRT_SKILL)
            continue;
        const Part *part = part_for(b, item->ref.index);
        item->score = part->score;
        item->tokens = (uint32_t)tokens_from_cost(part->spent);
        if (item->required_by != NONE)
            search_note_required(b->searcher, item->ref.index, item->required_by);
    }
}

static void compose(Bundler *b, const skillrt_query *query, const skillrt_budget *budget) {
    skillrt_query wide = widened(*query);
    Ranking ranking = search_run(b->searcher, &wide);
    b->skips_closure = query->skip_stages & SKILLRT_STAGE_CLOSE;
    note_hits(b, ranking);
    size_t pinned = cursor_ok(b->cursor) ? settle_pins(b, query, ranking) : 0;
    skillrt_ref ref;
    for (const char *const *id = budget->have; id && *id; id++)
        if (lookup_ref(b->cursor, slice_of(*id), &ref))
            note_had(b, ref);
    if (!ranking.count || !cursor_ok(b->cursor))
        return;
    place_frame(b);
    choose_contents(b, ranking, MAX(pinned, 1), slice_of(query->text).size);
    list_absences(b);
    list_pointers(b);
    if (!cursor_ok(b->cursor))
        return;
    describe_skills(b);
    order_skills(b);
}

const skillrt_brief *bundle_make(Bundler *b, const skillrt_query *query,
                                 const skillrt_budget *budget) {
    bundler_begin(b, budget);
    compose(b, query, budget);
    return bundler_finish(b);
}
