/* The edges of one verb as a graph of skills and atoms, and its strongly connected components. */
#ifndef COMPILER_PASSES_CHECK_GRAPH_H
#define COMPILER_PASSES_CHECK_GRAPH_H

#include "compiler/passes/check/checks.h"

/* Which edges a graph takes; each includes those before it. */
typedef enum {
    CERTAINTY_OWN,      /* declared in our own forms */
    CERTAINTY_DECLARED, /* under other tools' keys too */
    CERTAINTY_STATED,
} Certainty;

typedef struct {
    uint32_t from, to;
    const Edge *edge; /* NULL from an atom to its skill */
    uint32_t next;    /* from the same node, or NONE */
} Arc;

typedef struct {
    const Skill *skill;
    const Atom *atom; /* NULL for the skill as a whole */
    uint32_t first_arc;
    uint32_t component;          /* arcs lead only to the same or a lower number */
    uint32_t search, reached_by; /* the last search that came here, and by which arc */
} Node;

typedef struct {
    Arena *arena;
    ARRAY(Node) nodes; /* first the skills, by index; then the atoms that are asked for */
    ARRAY(Arc) arcs;
    Map atoms;
    bool joins_atoms; /* an atom leads to its skill */
    uint32_t *order;  /* the nodes by component */
    uint32_t searches;
    ARRAY(uint32_t) found; /* by the last search, nearest first */
} Graph;

typedef ARRAY(const Edge *) Route;

Graph graph_of(const Checker *checker, Verb verb, Certainty certainty, bool joins_atoms);

/* Adds the node if it is new, which is allowed until the components are found. */
uint32_t graph_node(Graph *graph, const Skill *skill, const Atom *atom);

void graph_find_components(Graph *graph);

/* Breadth first, until `limit` nodes are found; with `stays`, inside the start's component. */
void graph_search(Graph *graph, uint32_t start, bool stays, uint32_t limit);

static inline bool graph_was_found(const Graph *graph, uint32_t node) {
    return graph->nodes.items[node].search == graph->searches;
}

/* Appends the edges by which the last search came to a node. */
void graph_add_route(const Graph *graph, uint32_t node, Route *route);

/* How a message names one end of an edge. */
const char *end_name(Arena *arena, const Skill *skill, const Atom *atom);

/* "a -> b -> c" */
const char *route_text(Arena *arena, const Route *route);

/* A note at each of the first few edges, but for the one where the finding stands. */
void add_route_notes(Worker *worker, Diagnostic *diagnostic, const Route *route);

static inline bool edge_is_own(const Edge *edge) {
    return edge->origin == ORIGIN_DECLARED && !edge->is_foreign;
}

#endif
