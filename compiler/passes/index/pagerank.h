/*
 * Personalised PageRank from one skill at a time, by forward push.
 *
 * A walk starts at the source. At each skill it ends with chance PAGERANK_RESTART, and else takes
 * an arc with that arc's chance; where those add up to less than 1, it may be lost. A skill's mass
 * is the chance that the walk ends there.
 *
 * Think of pouring one unit of water on the source. A skill keeps its share of what arrives and
 * passes the rest along its arcs, but only once it holds enough to be worth the work. So the water
 * never reaches most of a large graph, and a row costs the same whatever the library's size.
 */
#ifndef COMPILER_PASSES_INDEX_PAGERANK_H
#define COMPILER_PASSES_INDEX_PAGERANK_H

#include "compiler/support/arena.h"
#include "formats/artifact/layout.h"

#define PAGERANK_RESTART 0.2F

/* A skill holds back what has reached it while that is less than this for each of its arcs. So the
 * work for a row is bounded, whatever the graph, and no stored mass is too high. */
#define PAGERANK_THRESHOLD 0.0005F

enum {
    PAGERANK_ROW = 16 /* entries that are kept */
};

typedef struct {
    uint32_t to;
    float chance;
    uint8_t step; /* as in SpreadRecord */
} Arc;

typedef struct {
    uint32_t node_count;
    size_t *starts; /* node_count + 1 */
    Arc *arcs;
} Graph;

/* One thread's scratch space. */
typedef struct Pusher Pusher;
Pusher *pusher_new(Arena *arena, const Graph *graph);

/* Writes the largest masses, largest first and without the source's own; returns how many. */
uint32_t pagerank_row(Pusher *pusher, uint32_t source, SpreadRecord row[PAGERANK_ROW]);

#endif
