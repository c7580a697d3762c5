/* skillrt_bundle: the stages from a task to a brief. */
#include "formats/text/tokens.h"
#include "runtime/artifact/lookup.h"
#include "runtime/bundle/choose.h"
#include "runtime/bundle/markup.h"
#include "runtime/bundle/order.h"
#include "runtime/bundle/plan.h"
#include "runtime/bundle/trailers.h"

/* Parts are kept in the order in which they are first met, so hits come first, by rank. */
static void note_hits(Hydrator *h, Ranking ranking) {
    for (size_t i = 0; i < ranking.count; i++) {
        Part *part = part_for(h, ranking.hits[i].skill);
        if (!part)
            return;
        part->score = (float)ranking.hits[i].score;
        part->is_pulled = ranking.hits[i].required_by != NONE;
    }
}

/* To have a skill is to have its SKILL.md. */
static void note_had(Hydrator *h, skillrt_ref ref) {
    skillrt_context *context = h->context;
    uint32_t index = ref.type == SKILLRT_ATOM ? file_of_atom(context, ref.index) : ref.index;
    if (ref.type == SKILLRT_SKILL)
        index = skill_at(context, ref.index)->files.first;
    const FileRecord *file = file_at(context, index);
    Range atoms = ref.type == SKILLRT_ATOM ? (Range){ref.index, 1} : file->atoms;
    if (ref.type != SKILLRT_ATOM && index == skill_at(context, file->skill)->files.first)
        state_add(h, (Thing){file->skill, NONE}, STATE_HAD);
    for (uint32_t atom = atoms.first; atom < range_end(atoms); atom++) {
        state_add(h, (Thing){file->skill, atom}, STATE_HAD);
        body_remember(h, atom);
    }
}

/* Pins lead the ranking, in their order. One that is not there has lost to something. */
static size_t settle_pins(Hydrator *h, const skillrt_query *query, Ranking ranking) {
    size_t leading = 0;
    for (const char *const *pin = query->pin; pin && *pin; pin++) {
        uint32_t skill = lookup_skill(h->context, slice_of(*pin));
        if (leading < ranking.count && skill == ranking.hits[leading].skill) {
            leading++;
        } else if (skill != NONE && !h->part_of[skill]) {
            skillrt_reason reason = search_visibility(h->context, skill);
            plan_omit(h, (Need){{skill, NONE}, NONE, SKILLRT_FULL},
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
static void place_frame(Hydrator *h) {
    write_either(h, "", "<skills>\n");
    bool fits = draft_place(&h->draft, GROUP_FIRST, 0);
    write_either(h, "", "</skills>\n");
    if (!draft_place(&h->draft, GROUP_LAST, KEY_LAST) || !fits)
        h->draft.budget = h->draft.limit = (Size){0};
}

/* Gives each skill its score and all its tokens, and tells `why` who required it. */
static void describe_skills(Hydrator *h) {
    Piece *pieces = ITEMS(Piece, h->draft.pieces);
    uint32_t count = ITEM_COUNT(Piece, h->draft.pieces);
    for (uint32_t i = 0; i < ITEM_COUNT(Part, h->parts); i++)
        ITEMS(Part, h->parts)[i].spent = 0;
    for (uint32_t i = 0; i < count; i++)
        if (pieces[i].group < GROUP_FIRST)
            part_for(h, pieces[i].group)->spent += pieces[i].cost;
    for (uint32_t i = 0; i < count; i++) {
        skillrt_item *item = &pieces[i].item;
        if (item->ref.index == NONE || item->ref.type != SKILLRT_SKILL)
            continue;
        const Part *part = part_for(h, item->ref.index);
        item->score = part->score;
        item->tokens = (uint32_t)tokens_from_cost(part->spent);
        if (item->required_by != NONE)
            search_note_required(h->context, item->ref.index, item->required_by);
    }
}

static void compose(Hydrator *h, const skillrt_query *query, const skillrt_budget *budget) {
    skillrt_query wide = widened(*query);
    Ranking ranking = search_run(h->context, &wide);
    h->skips_closure = query->skip_stages & SKILLRT_STAGE_CLOSE;
    note_hits(h, ranking);
    size_t pinned = context_ok(h->context) ? settle_pins(h, query, ranking) : 0;
    skillrt_ref ref;
    for (const char *const *id = budget->have; id && *id; id++)
        if (lookup_ref(h->context, slice_of(*id), &ref))
            note_had(h, ref);
    if (!ranking.count || !context_ok(h->context))
        return;
    place_frame(h);
    choose_contents(h, ranking, MAX(pinned, 1), slice_of(query->text).size);
    list_absences(h);
    list_pointers(h);
    if (!context_ok(h->context))
        return;
    describe_skills(h);
    order_skills(h);
}

skillrt_status skillrt_bundle(skillrt_context *context, const skillrt_query *query,
                              const skillrt_budget *budget, const skillrt_brief **brief) {
    return hydrate(context, query, budget, compose, brief);
}
