#include "compiler/passes/check/graph.h"

#define MAX_ROUTE_NOTES 8

static void add_arc(Graph *graph, uint32_t from, uint32_t to, const Edge *edge) {
    uint32_t *first = &graph->nodes.items[from].first_arc;
    PUSH(graph->arena, graph->arcs, (Arc){from, to, edge, *first});
    *first = graph->arcs.count - 1;
}

uint32_t graph_node(Graph *graph, const Skill *skill, const Atom *atom) {
    if (!atom)
        return skill->index;
    uintptr_t address = (uintptr_t)atom;
    uint32_t node = map_get(&graph->atoms, (Slice){(const char *)&address, sizeof address});
    if (node != NONE)
        return node;
    node = graph->nodes.count;
    Slice key = {arena_copy(graph->arena, &address, sizeof address), sizeof address};
    *map_at(graph->arena, &graph->atoms, key) = node;
    PUSH(graph->arena, graph->nodes, (Node){skill, atom, .first_arc = NONE});
    if (graph->joins_atoms)
        add_arc(graph, node, skill->index, NULL);
    return node;
}

static bool is_taken(const Edge *edge, Certainty certainty) {
    if (edge->origin == ORIGIN_DECLARED)
        return !edge->is_foreign || certainty >= CERTAINTY_DECLARED;
    return edge->origin == ORIGIN_STATED && certainty == CERTAINTY_STATED;
}

Graph graph_of(const Checker *checker, Verb verb, Certainty certainty, bool joins_atoms) {
    Graph graph = {.arena = checker->arena, .joins_atoms = joins_atoms};
    FOR_EACH (Skill *, skill, checker->library->skills)
        PUSH(checker->arena, graph.nodes, (Node){*skill, .first_arc = NONE});
    for (uint32_t i = checker->library->edges.count;
         i-- > 0;) { /* so that each node's arcs end up in order */
        const Edge *edge = &checker->library->edges.items[i];
        if (edge->verb != verb || !is_taken(edge, certainty))
            continue;
        uint32_t from = graph_node(&graph, edge->from, edge->from_atom);
        add_arc(&graph, from, graph_node(&graph, edge->to, edge->to_atom), edge);
    }
    return graph;
}

/* Tarjan's algorithm, with its own stack: a chain may be as long as the library. */
typedef struct {
    Graph *graph;
    struct Visit {
        uint32_t number, lowest; /* from 1 */
        uint32_t arc;            /* the next to follow */
    } * visits;
    ARRAY(uint32_t) path, open;
    uint32_t visited, ordered, components;
} Tarjan;

static void enter(Tarjan *t, uint32_t node) {
    t->visited++;
    t->visits[node] = (struct Visit){t->visited, t->visited, t->graph->nodes.items[node].first_arc};
    t->graph->nodes.items[node].component = NONE;
    PUSH(t->graph->arena, t->path, node);
    PUSH(t->graph->arena, t->open, node);
}

static void leave(Tarjan *t, uint32_t node) {
    const struct Visit *visit = &t->visits[node];
    if (--t->path.count)
        t->visits[LAST(t->path)].lowest = MIN(t->visits[LAST(t->path)].lowest, visit->lowest);
    if (visit->lowest < visit->number)
        return;
    for (uint32_t member = NONE; member != node;) {
        member = t->graph->order[t->ordered++] = t->open.items[--t->open.count];
        t->graph->nodes.items[member].component = t->components;
    }
    t->components++;
}

static void step(Tarjan *t) {
    struct Visit *visit = &t->visits[LAST(t->path)];
    if (visit->arc == NONE) {
        leave(t, LAST(t->path));
        return;
    }
    const Arc *arc = &t->graph->arcs.items[visit->arc];
    visit->arc = arc->next;
    if (!t->visits[arc->to].number)
        enter(t, arc->to);
    else if (t->graph->nodes.items[arc->to].component == NONE)
        visit->lowest = MIN(visit->lowest, t->visits[arc->to].number);
}

void graph_find_components(Graph *graph) {
    graph->order = NEW_ARRAY(graph->arena, uint32_t, graph->nodes.count);
    Tarjan t = {graph, .visits = NEW_ARRAY(graph->arena, struct Visit, graph->nodes.count)};
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        if (!t.visits[node].number)
            enter(&t, node);
        while (t.path.count)
            step(&t);
    }
}

static void find(Graph *graph, uint32_t node, uint32_t arc) {
    graph->nodes.items[node].search = graph->searches;
    graph->nodes.items[node].reached_by = arc;
    PUSH(graph->arena, graph->found, node);
}

void graph_search(Graph *graph, uint32_t start, bool stays, uint32_t limit) {
    const Node *nodes = graph->nodes.items;
    graph->searches++;
    graph->found.count = 0;
    find(graph, start, NONE);
    for (uint32_t done = 0; done < graph->found.count; done++)
        for (uint32_t arc = nodes[graph->found.items[done]].first_arc;
             arc != NONE && graph->found.count < limit; arc = graph->arcs.items[arc].next) {
            uint32_t to = graph->arcs.items[arc].to;
            if (!graph_was_found(graph, to) &&
                (!stays || nodes[to].component == nodes[start].component))
                find(graph, to, arc);
        }
}

void graph_add_route(const Graph *graph, uint32_t node, Route *route) {
    uint32_t first = route->count;
    for (uint32_t arc; (arc = graph->nodes.items[node].reached_by) != NONE;
         node = graph->arcs.items[arc].from)
        if (graph->arcs.items[arc].edge)
            PUSH(graph->arena, *route, graph->arcs.items[arc].edge);
    for (uint32_t last = route->count; first + 1 < last; first++, last--) {
        const Edge *edge = route->items[first];
        route->items[first] = route->items[last - 1];
        route->items[last - 1] = edge;
    }
}

const char *end_name(Arena *arena, const Skill *skill, const Atom *atom) {
    if (!atom)
        return skill->path;
    Buffer id = arena_buffer(arena);
    atom_add_id(&id, atom);
    return buffer_string(&id);
}

const char *route_text(Arena *arena, const Route *route) {
    Buffer text = arena_buffer(arena);
    FOR_EACH (const Edge *, each, *route) {
        const Edge *edge = *each;
        if (each == route->items)
            buffer_add_string(&text, end_name(arena, edge->from, edge->from_atom));
        buffer_format(&text, " -> %s", end_name(arena, edge->to, edge->to_atom));
    }
    return buffer_string(&text);
}

void add_route_notes(Worker *worker, Diagnostic *diagnostic, const Route *route) {
    for (uint32_t i = 0; i < MIN(route->count, MAX_ROUTE_NOTES); i++) {
        const Edge *edge = route->items[i];
        if (edge->place.file != diagnostic->place.file ||
            edge->place.start != diagnostic->place.start)
            add_note(worker, diagnostic, edge->place, "%s %s %s",
                     end_name(&worker->arena, edge->from, edge->from_atom), verb_name(edge->verb),
                     end_name(&worker->arena, edge->to, edge->to_atom));
    }
}
