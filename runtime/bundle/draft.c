#include "runtime/bundle/draft.h"

#include "formats/text/tokens.h"

#include <stdlib.h>

#define UNLIMITED ((uint64_t)1 << 40)

static uint64_t or_unlimited(uint64_t limit) {
    return limit ? MIN(limit, UNLIMITED) : UNLIMITED;
}

void draft_begin(Draft *draft, const skillrt_budget *budget) {
    buffer_clear(&draft->text);
    buffer_clear(&draft->pieces);
    draft->used = (Size){0};
    draft->limit = draft->budget =
        (Size){or_unlimited(budget->tokens) * COST_PER_TOKEN, or_unlimited(budget->bytes)};
}

void draft_allow(Draft *draft, unsigned percent) {
    draft->limit = (Size){draft->budget.cost * percent / 100, draft->budget.bytes * percent / 100};
}

uint64_t draft_percent_used(const Draft *draft) {
    return MAX(100 * draft->used.cost / (draft->budget.cost + 1),
               100 * draft->used.bytes / (draft->budget.bytes + 1));
}

Piece *draft_place(Draft *draft, uint32_t group, uint64_t key) {
    Slice text = slice_from(buffer_slice(&draft->text), draft->used.bytes);
    uint64_t cost = token_cost(text);
    bool fits = draft->used.cost + cost <= draft->limit.cost &&
                draft->text.size <= draft->limit.bytes && !draft->text.failed;
    Piece *piece = fits ? buffer_extend(&draft->pieces, sizeof *piece) : NULL;
    if (!piece) {
        draft->text.size = draft->used.bytes;
        return NULL;
    }
    *piece = (Piece){group,
                     key,
                     draft->used.bytes,
                     text.size,
                     cost,
                     .item = {.ref.index = NONE,
                              .tokens = (uint32_t)tokens_from_cost(cost),
                              .required_by = NONE,
                              .contradicts = NONE}};
    draft->used = (Size){draft->used.cost + cost, draft->text.size};
    return piece;
}

void draft_truncate(Draft *draft, uint32_t count) {
    for (uint32_t i = ITEM_COUNT(Piece, draft->pieces); i > count; i--) {
        const Piece *piece = &ITEMS(Piece, draft->pieces)[i - 1];
        draft->used = (Size){draft->used.cost - piece->cost, piece->start};
    }
    draft->pieces.size = count * sizeof(Piece);
    draft->text.size = draft->used.bytes;
}

/* No text has much less than a byte a token. */
bool draft_may_fit(const Draft *draft, uint64_t tokens) {
    return draft->used.cost + tokens * COST_PER_TOKEN <= draft->limit.cost &&
           draft->used.bytes + tokens <= draft->limit.bytes;
}

void draft_erase(Draft *draft, Piece *piece) {
    draft->used.cost -= piece->cost;
    *piece = (Piece){piece->group, .start = piece->start, .item.ref.index = NONE};
}

static int compare_pieces(const void *left, const void *right) {
    const Piece *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

void draft_finish(Draft *draft, Buffer *out) {
    Piece *pieces = ITEMS(Piece, draft->pieces);
    uint32_t count = ITEM_COUNT(Piece, draft->pieces);
    if (count > 1)
        qsort(pieces, count, sizeof *pieces, compare_pieces);
    for (uint32_t i = 0; i < count; i++)
        buffer_append(out, draft->text.data + pieces[i].start, pieces[i].size);
    out->failed |= draft->text.failed || draft->pieces.failed;
}
