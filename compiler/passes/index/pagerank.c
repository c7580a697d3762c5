#include "compiler/passes/index/pagerank.h"

typedef struct {
    float arrived; /* in all; the walk ends here with PAGERANK_RESTART of it */
    float held;    /* the part of that not yet passed on */
    float bar;     /* how much it must hold to be pushed */
    float largest; /* single arrival, which came... */
    uint32_t from; /* ...from this node... */
    uint8_t step;  /* ...by this step */
    bool is_queued;
} Node;

struct Pusher {
    const Graph *graph;
    Node *nodes;
    uint32_t *reached, *queue; /* the queue is a ring */
    uint32_t reached_count, queue_first, queue_count;
};

Pusher *pusher_new(Arena *arena, const Graph *graph) {
    Pusher *pusher = NEW(arena, Pusher);
    pusher->graph = graph;
    pusher->nodes = NEW_ARRAY(arena, Node, graph->node_count);
    pusher->reached = NEW_ARRAY(arena, uint32_t, graph->node_count + 1);
    pusher->queue = NEW_ARRAY(arena, uint32_t, graph->node_count);
    for (uint32_t i = 0; i < graph->node_count; i++)
        pusher->nodes[i].bar =
            PAGERANK_THRESHOLD * (float)MAX(graph->starts[i + 1] - graph->starts[i], 1);
    return pusher;
}

static void enqueue(Pusher *pusher, uint32_t node) {
    pusher->nodes[node].is_queued = true;
    pusher->queue[(pusher->queue_first + pusher->queue_count++) % pusher->graph->node_count] = node;
}

static uint32_t dequeue(Pusher *pusher) {
    uint32_t node = pusher->queue[pusher->queue_first];
    pusher->queue_first = (pusher->queue_first + 1) % pusher->graph->node_count;
    pusher->queue_count--;
    pusher->nodes[node].is_queued = false;
    return node;
}

static void push(Pusher *pusher, uint32_t from) {
    const Graph *graph = pusher->graph;
    float moving = pusher->nodes[from].held * (1 - PAGERANK_RESTART);
    pusher->nodes[from].held = 0;
    for (size_t i = graph->starts[from]; i < graph->starts[from + 1]; i++) {
        const Arc *arc = &graph->arcs[i];
        Node *node = &pusher->nodes[arc->to];
        float share = moving * arc->chance;
        pusher->reached[pusher->reached_count] = arc->to;
        pusher->reached_count += node->arrived == 0 && share > 0;
        node->arrived += share;
        node->held += share;
        if (share > node->largest) {
            node->largest = share;
            node->from = from;
            node->step = arc->step;
        }
        if (node->held >= node->bar && !node->is_queued)
            enqueue(pusher, arc->to);
    }
}

/* Keeps the row sorted, the earlier first on a tie, and returns its new size. */
static uint32_t insert(SpreadRecord *row, uint32_t count, SpreadRecord record) {
    uint32_t place = count;
    for (; place > 0 && row[place - 1].mass < record.mass; place--)
        if (place < PAGERANK_ROW)
            row[place] = row[place - 1];
    if (place < PAGERANK_ROW)
        row[place] = record;
    return MIN(count + 1, PAGERANK_ROW);
}

static uint8_t place_in_row(const SpreadRecord *row, uint32_t count, uint32_t skill) {
    for (uint32_t i = 0; i < count; i++)
        if (row[i].skill == skill)
            return (uint8_t)i;
    return VIA_UNKNOWN;
}

static uint32_t keep_largest(const Pusher *pusher, uint32_t source, SpreadRecord *row) {
    uint32_t count = 0;
    for (uint32_t i = 1; i < pusher->reached_count; i++) {
        const Node *node = &pusher->nodes[pusher->reached[i]];
        uint16_t mass = (uint16_t)(node->arrived * PAGERANK_RESTART * SPREAD_UNIT);
        if (mass > 0)
            count = insert(row, count, (SpreadRecord){pusher->reached[i], mass, 0, node->step});
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = pusher->nodes[row[i].skill].from;
        row[i].via = from == source ? VIA_SOURCE : place_in_row(row, count, from);
    }
    return count;
}

uint32_t pagerank_row(Pusher *pusher, uint32_t source, SpreadRecord row[PAGERANK_ROW]) {
    pusher->nodes[source].arrived = pusher->nodes[source].held = 1;
    pusher->reached[0] = source;
    pusher->reached_count = 1;
    push(pusher, source);
    while (pusher->queue_count)
        push(pusher, dequeue(pusher));
    uint32_t count = keep_largest(pusher, source, row);
    for (uint32_t i = 0; i < pusher->reached_count; i++) {
        Node *node = &pusher->nodes[pusher->reached[i]];
        *node = (Node){.bar = node->bar};
    }
    return count;
}
