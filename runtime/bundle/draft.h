/*
 * Text that is written in any order, held to a budget, and put in order at the end.
 *
 * Every piece is whole lines, over which the token estimate is additive. So the sum that is checked
 * piece by piece is exactly the cost of the finished text, framing included.
 */
#ifndef RUNTIME_BUNDLE_DRAFT_H
#define RUNTIME_BUNDLE_DRAFT_H

#include "formats/base/buffer.h"
#include "runtime/skillrt.h"

/* A Buffer as an array. */
#define ITEMS(Type, buffer) ((Type *)(void *)(buffer).data)
#define ITEM_COUNT(Type, buffer) ((uint32_t)((buffer).size / sizeof(Type)))

typedef struct {
    uint64_t cost, bytes;
} Size;

typedef struct {
    uint32_t group; /* pieces are sorted by group, and then by key */
    uint64_t key;
    size_t start, size; /* in the draft's text */
    uint64_t cost;
    skillrt_item item; /* what it shows; its ref's index is NONE for framing */
} Piece;

typedef struct {
    Buffer text;   /* the placed pieces, then whatever is being written */
    Buffer pieces; /* of Piece */
    Size used, limit, budget;
} Draft;

void draft_begin(Draft *draft, const skillrt_budget *budget);

/* Sets the limit to a share of the budget. */
void draft_allow(Draft *draft, unsigned percent);

/* Of the tokens or of the bytes, whichever is more. */
uint64_t draft_percent_used(const Draft *draft);

/* Makes a piece of what was written to `text` since the last one; or drops that if it is over the
 * limit, and returns NULL. The piece may be changed until the next is placed. */
Piece *draft_place(Draft *draft, uint32_t group, uint64_t key);

/* Takes back all but the first `count` pieces. */
void draft_truncate(Draft *draft, uint32_t count);

/* Empties a piece. Its tokens are free again, though not its bytes. */
void draft_erase(Draft *draft, Piece *piece);

/* Whether a text of about that many tokens has a chance. */
bool draft_may_fit(const Draft *draft, uint64_t tokens);

/* Sorts the pieces and joins them. */
void draft_finish(Draft *draft, Buffer *out);

#endif
