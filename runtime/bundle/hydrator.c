#include "runtime/bundle/hydrator.h"

#include "formats/text/tokens.h"

#include <stdlib.h>

static void each_buffer(Hydrator *h, bool release) {
    Buffer *buffers[] = {&h->draft.text, &h->draft.pieces, &h->parts,  &h->states, &h->changes,
                         &h->needs,      &h->bodies,       &h->offers, &h->scores, &h->stack,
                         &h->omitted,    &h->plain,        &h->text,   &h->items,  &h->pointers};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        if (release)
            buffer_free(buffers[i]);
        else
            buffer_clear(buffers[i]);
}

void hydrator_free(Hydrator *h) {
    if (h)
        each_buffer(h, true);
    free(h);
}

static Hydrator *begin(skillrt_context *context, const skillrt_budget *budget) {
    if ((unsigned)budget->format > SKILLRT_XML)
        context_fail(context, SKILLRT_INVALID, "unknown format %u", (unsigned)budget->format);
    size_t size = sizeof(Hydrator) + context->library->skill_count * sizeof(uint32_t);
    if (!context->hydrator)
        context->hydrator = context_allocate(context, 1, size);
    if (!context_ok(context))
        return NULL;
    Hydrator *h = context->hydrator;
    h->context = context;
    h->format = budget->format;
    h->part_of = (uint32_t *)(h + 1);
    for (uint32_t i = 0; i < ITEM_COUNT(Part, h->parts); i++)
        h->part_of[ITEMS(Part, h->parts)[i].skill] = 0;
    memset(h->twins, 0, sizeof h->twins);
    h->needs_met = 0;
    each_buffer(h, false);
    draft_begin(&h->draft, budget);
    return h;
}

bool hydrator_push(Hydrator *h, Buffer *array, const void *item, size_t size) {
    buffer_append(array, item, size);
    return !array->failed || context_out_of_memory(h->context);
}

typedef enum {
    LIST_SKILLS,
    LIST_ATOMS,
    LIST_NEXT
} List;

/* A piece that only names something has a reason for not showing it. */
static size_t gather(Hydrator *h, List list) {
    size_t count = 0;
    for (uint32_t i = 0; i < ITEM_COUNT(Piece, h->draft.pieces); i++) {
        const skillrt_item *item = &ITEMS(Piece, h->draft.pieces)[i].item;
        List its = item->ref.type == SKILLRT_SKILL ? LIST_SKILLS : LIST_ATOMS;
        if (item->ref.index != NONE && (item->reason == SKILLRT_SHOWN ? its : LIST_NEXT) == list)
            count += hydrator_push(h, &h->items, item, sizeof *item);
    }
    return count;
}

static const skillrt_brief *finish(Hydrator *h) {
    skillrt_brief *brief = &h->brief;
    *brief =
        (skillrt_brief){.complete = true, .omitted_count = ITEM_COUNT(skillrt_item, h->omitted)};
    draft_finish(&h->draft, &h->text);
    brief->skill_count = gather(h, LIST_SKILLS);
    brief->atom_count = gather(h, LIST_ATOMS);
    brief->next_count = gather(h, LIST_NEXT);
    hydrator_push(h, &h->items, h->omitted.data, h->omitted.size);
    for (uint32_t i = 0; i <= ITEM_COUNT(skillrt_item, h->items); i++) {
        const skillrt_item *item =
            i < ITEM_COUNT(skillrt_item, h->items) ? &ITEMS(skillrt_item, h->items)[i] : NULL;
        hydrator_push(h, &h->pointers, &item, sizeof(void *));
        brief->complete &= !item || !item->required || item->reason == SKILLRT_SHOWN;
    }
    if (brief->skill_count)
        brief->tokens = tokens_from_cost(h->draft.used.cost);
    else
        h->text.size = 0;
    brief->text = context_string(h->context, &h->text);
    brief->text_size = h->text.size;
    if (!context_ok(h->context))
        return NULL;
    brief->skills = ITEMS(const skillrt_item *, h->pointers);
    brief->atoms = brief->skills + brief->skill_count;
    brief->next = brief->atoms + brief->atom_count;
    brief->omitted = brief->next + brief->next_count;
    return brief;
}

skillrt_status hydrate(skillrt_context *context, const skillrt_query *query,
                       const skillrt_budget *budget, Composer *compose,
                       const skillrt_brief **brief) {
    if (!context || !brief)
        return SKILLRT_INVALID;
    context_begin(context);
    skillrt_query our_query;
    skillrt_budget our_budget;
    context_import(context, &our_query, sizeof our_query, query);
    context_import(context, &our_budget, sizeof our_budget, budget);
    Hydrator *h = begin(context, &our_budget);
    if (h)
        compose(h, &our_query, &our_budget);
    *brief = h ? finish(h) : NULL;
    return context_finish(context);
}
