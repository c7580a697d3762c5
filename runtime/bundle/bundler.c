#include "runtime/bundle/bundler.h"

#include "formats/text/tokens.h"

#include <stdlib.h>

static void each_buffer(Bundler *b, bool release) {
    Buffer *buffers[] = {&b->draft.text, &b->draft.pieces, &b->parts,  &b->states, &b->changes,
                         &b->needs,      &b->bodies,       &b->offers, &b->scores, &b->stack,
                         &b->omitted,    &b->plain,        &b->text,   &b->items,  &b->pointers};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        if (release)
            buffer_free(buffers[i]);
        else
            buffer_clear(buffers[i]);
}

void bundler_free(Bundler *b) {
    if (b)
        each_buffer(b, true);
    free(b);
}

Bundler *bundler_new(Cursor *cursor, Searcher *searcher) {
    Bundler *b =
        cursor_allocate(cursor, 1, sizeof *b + cursor->library->skill_count * sizeof *b->part_of);
    if (b)
        *b = (Bundler){cursor, searcher, .part_of = (uint32_t *)(b + 1)};
    return b;
}

void bundler_begin(Bundler *b, const skillrt_budget *budget) {
    b->format = budget->format;
    for (uint32_t i = 0; i < ITEM_COUNT(Part, b->parts); i++)
        b->part_of[ITEMS(Part, b->parts)[i].skill] = 0;
    memset(b->twins, 0, sizeof b->twins);
    b->needs_met = 0;
    each_buffer(b, false);
    draft_begin(&b->draft, budget);
}

bool bundler_push(Bundler *b, Buffer *array, const void *item, size_t size) {
    buffer_append(array, item, size);
    return !array->failed || cursor_out_of_memory(b->cursor);
}

typedef enum {
    LIST_SKILLS,
    LIST_ATOMS,
    LIST_NEXT
} List;

/* A piece that only names something has a reason for not showing it. */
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
    *brief = (skillrt_brief){
        .complete = true, .delivered = "", .omitted_count = ITEM_COUNT(skillrt_item, b->omitted)};
    draft_finish(&b->draft, &b->text);
    brief->skill_count = gather(b, LIST_SKILLS);
    brief->atom_count = gather(b, LIST_ATOMS);
    brief->next_count = gather(b, LIST_NEXT);
    bundler_push(b, &b->items, b->omitted.data, b->omitted.size);
    for (uint32_t i = 0; i <= ITEM_COUNT(skillrt_item, b->items); i++) {
        const skillrt_item *item =
            i < ITEM_COUNT(skillrt_item, b->items) ? &ITEMS(skillrt_item, b->items)[i] : NULL;
        bundler_push(b, &b->pointers, &item, sizeof(void *));
        brief->complete &= !item || !item->required || item->reason == SKILLRT_SHOWN;
    }
    if (brief->skill_count)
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
