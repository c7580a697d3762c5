#include "compiler/passes/check/clashes.h"

#define BATCH 64
#define MAX_TRACED 1024 /* nodes searched to explain one finding */

/* For a component, a bit for each clash of the batch. */
typedef struct {
    uint64_t sides[2]; /* its closure holds that side */
    uint64_t below;    /* the closure of another component that it requires holds both */
} Holdings;

typedef struct {
    Graph *graph;
    ClashHandler *handle;
    void *context;
    ARRAY(uint32_t) active; /* the nodes that have an arc or a holder, by component */
    Holdings *holdings;
    const Side *sides;
    const Side *starts[BATCH];  /* of each clash of the batch */
    uint32_t *latest, *earlier; /* the sides so far at each node, as a list of their indices */
} Sweep;

/* The nearest holder of each side among the nodes that the last search found. */
static void find_sides(const Sweep *sweep, uint32_t clash, const Side **sides) {
    FOR_EACH (const uint32_t, node, sweep->graph->found)
        for (uint32_t i = sweep->latest[*node]; i != NONE && sweep->sides[i].pair >= clash;
             i = sweep->earlier[i])
            if (sweep->sides[i].pair == clash && !sides[sweep->sides[i].which])
                sides[sweep->sides[i].which] = &sweep->sides[i];
}

static void trace(Sweep *sweep, uint32_t node, unsigned bit) {
    Graph *graph = sweep->graph;
    Clash clash = {.node = &graph->nodes.items[node]};
    graph_search(graph, node, false, MAX_TRACED);
    find_sides(sweep, sweep->starts[bit]->pair, clash.sides);
    clash.is_traced = clash.sides[0] && clash.sides[1];
    for (unsigned side = 0; side < 2; side++)
        if (clash.is_traced)
            graph_add_route(graph, clash.sides[side]->node, &clash.routes[side]);
        else
            clash.sides[side] = sweep->starts[bit];
    sweep->handle(sweep->context, &clash);
}

static void gather(Sweep *sweep, const Node *node) {
    const Graph *graph = sweep->graph;
    Holdings *own = &sweep->holdings[node->component];
    for (uint32_t arc = node->first_arc; arc != NONE; arc = graph->arcs.items[arc].next) {
        const Holdings *other =
            &sweep->holdings[graph->nodes.items[graph->arcs.items[arc].to].component];
        own->below |= other == own ? 0 : other->sides[0] & other->sides[1];
        own->sides[0] |= other->sides[0];
        own->sides[1] |= other->sides[1];
    }
}

static void sweep_batch(Sweep *sweep) {
    const Node *nodes = sweep->graph->nodes.items;
    FOR_EACH (const uint32_t, node, sweep->active) {
        uint32_t component = nodes[*node].component;
        gather(sweep, &nodes[*node]);
        if (node < &LAST(sweep->active) && nodes[node[1]].component == component)
            continue;
        const Holdings *own = &sweep->holdings[component];
        uint64_t met = own->sides[0] & own->sides[1] & ~own->below;
        for (unsigned bit = 0; met; bit++, met >>= 1)
            if (met & 1)
                trace(sweep, *node, bit);
    }
    FOR_EACH (const uint32_t, node, sweep->active)
        sweep->holdings[nodes[*node].component] = (Holdings){0};
}

static void list_active(Sweep *sweep, const Sides *sides) {
    Graph *graph = sweep->graph;
    bool *has_holder = NEW_ARRAY(graph->arena, bool, graph->nodes.count);
    FOR_EACH (const Side, holder, *sides)
        has_holder[holder->node] = true;
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (has_holder[graph->order[i]] || graph->nodes.items[graph->order[i]].first_arc != NONE)
            PUSH(graph->arena, sweep->active, graph->order[i]);
}

static void seat(Sweep *sweep, const Side *holder, unsigned bit) {
    uint32_t index = (uint32_t)(holder - sweep->sides);
    sweep->holdings[sweep->graph->nodes.items[holder->node].component].sides[holder->which] |=
        (uint64_t)1 << bit;
    sweep->earlier[index] = sweep->latest[holder->node];
    sweep->latest[holder->node] = index;
}

void find_clashes(Graph *graph, const Sides *sides, ClashHandler *handle, void *context) {
    if (!sides->count)
        return;
    graph_find_components(graph);
    Sweep sweep = {graph,
                   handle,
                   context,
                   .sides = sides->items,
                   .holdings = NEW_ARRAY(graph->arena, Holdings, graph->nodes.count),
                   .latest = NEW_ARRAY(graph->arena, uint32_t, graph->nodes.count),
                   .earlier = NEW_ARRAY(graph->arena, uint32_t, sides->count)};
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        sweep.latest[i] = NONE;
    list_active(&sweep, sides);
    const Side *holder = sides->items, *end = holder + sides->count;
    while (holder < end) {
        for (unsigned bit = 0; bit < BATCH && holder < end; bit++)
            for (sweep.starts[bit] = holder;
                 holder < end && holder->pair == sweep.starts[bit]->pair; holder++)
                seat(&sweep, holder, bit);
        sweep_batch(&sweep);
    }
}

Place clash_place(const Clash *clash, Place otherwise) {
    const Route *route = &clash->routes[clash->routes[1].count > 0];
    return route->count ? route->items[0]->place : otherwise;
}

void add_clash_notes(Worker *worker, Diagnostic *diagnostic, const Clash *clash) {
    add_route_notes(worker, diagnostic, &clash->routes[0]);
    add_route_notes(worker, diagnostic, &clash->routes[1]);
}
