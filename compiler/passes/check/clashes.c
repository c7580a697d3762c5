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
    MeetingHandler *handle;
    void *context;
    ARRAY(uint32_t) active; /* the nodes that have an arc or a party, by component */
    Holdings *holdings;
    const Party *parties;
    const Party *starts[BATCH]; /* of each clash of the batch */
    uint32_t *latest, *earlier; /* the parties so far at each node, as a list of their indices */
} Sweep;

/* The nearest party of each side among the nodes that the last search found. */
static void find_parties(const Sweep *sweep, uint32_t clash, const Party **parties) {
    FOR_EACH (const uint32_t, node, sweep->graph->found)
        for (uint32_t i = sweep->latest[*node]; i != NONE && sweep->parties[i].clash >= clash;
             i = sweep->earlier[i])
            if (sweep->parties[i].clash == clash && !parties[sweep->parties[i].side])
                parties[sweep->parties[i].side] = &sweep->parties[i];
}

static void trace(Sweep *sweep, uint32_t node, unsigned bit) {
    Graph *graph = sweep->graph;
    Meeting meeting = {.node = &graph->nodes.items[node]};
    graph_search(graph, node, false, MAX_TRACED);
    find_parties(sweep, sweep->starts[bit]->clash, meeting.parties);
    meeting.is_traced = meeting.parties[0] && meeting.parties[1];
    for (unsigned side = 0; side < 2; side++)
        if (meeting.is_traced)
            graph_add_route(graph, meeting.parties[side]->node, &meeting.routes[side]);
        else
            meeting.parties[side] = sweep->starts[bit];
    sweep->handle(sweep->context, &meeting);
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

static void list_active(Sweep *sweep, const Parties *parties) {
    Graph *graph = sweep->graph;
    bool *has_party = NEW_ARRAY(graph->arena, bool, graph->nodes.count);
    FOR_EACH (const Party, party, *parties)
        has_party[party->node] = true;
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (has_party[graph->order[i]] || graph->nodes.items[graph->order[i]].first_arc != NONE)
            PUSH(graph->arena, sweep->active, graph->order[i]);
}

static void seat(Sweep *sweep, const Party *party, unsigned bit) {
    uint32_t index = (uint32_t)(party - sweep->parties);
    sweep->holdings[sweep->graph->nodes.items[party->node].component].sides[party->side] |=
        (uint64_t)1 << bit;
    sweep->earlier[index] = sweep->latest[party->node];
    sweep->latest[party->node] = index;
}

void find_meetings(Graph *graph, const Parties *parties, MeetingHandler *handle, void *context) {
    if (!parties->count)
        return;
    graph_find_components(graph);
    Sweep sweep = {graph,
                   handle,
                   context,
                   .parties = parties->items,
                   .holdings = NEW_ARRAY(graph->arena, Holdings, graph->nodes.count),
                   .latest = NEW_ARRAY(graph->arena, uint32_t, graph->nodes.count),
                   .earlier = NEW_ARRAY(graph->arena, uint32_t, parties->count)};
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        sweep.latest[i] = NONE;
    list_active(&sweep, parties);
    const Party *party = parties->items, *end = party + parties->count;
    while (party < end) {
        for (unsigned bit = 0; bit < BATCH && party < end; bit++)
            for (sweep.starts[bit] = party; party < end && party->clash == sweep.starts[bit]->clash;
                 party++)
                seat(&sweep, party, bit);
        sweep_batch(&sweep);
    }
}

Place meeting_place(const Meeting *meeting, Place otherwise) {
    const Route *route = &meeting->routes[meeting->routes[1].count > 0];
    return route->count ? route->items[0]->place : otherwise;
}

void add_meeting_notes(Worker *worker, Diagnostic *diagnostic, const Meeting *meeting) {
    add_route_notes(worker, diagnostic, &meeting->routes[0]);
    add_route_notes(worker, diagnostic, &meeting->routes[1]);
}
