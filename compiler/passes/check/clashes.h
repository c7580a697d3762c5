/* Finds where `requires` brings together two things that must stay apart. */
#ifndef COMPILER_PASSES_CHECK_CLASHES_H
#define COMPILER_PASSES_CHECK_CLASHES_H

#include "compiler/passes/check/graph.h"

/* A node that puts one side of a clash into any closure that holds it. */
typedef struct {
    uint32_t pair;  /* numbered by the caller */
    unsigned which; /* 0 or 1 */
    uint32_t node;
    const void *subject; /* the caller's */
} Side;

typedef ARRAY(Side) Sides;

/* A node whose closure holds both sides, though that of nothing which it requires does. */
typedef struct {
    const Node *node;
    const Side *sides[2];
    Route routes[2]; /* to each; empty for the node itself */
    bool is_traced;  /* else the closure is huge: the routes are empty, and the sides arbitrary */
} Clash;

typedef void ClashHandler(void *context, const Clash *clash);

/* `sides` are in the order of their clashes. Takes one sweep of the graph for 64 clashes. */
void find_clashes(Graph *graph, const Sides *sides, ClashHandler *handle, void *context);

/* Where to report it: at the node's own edge that leads to a side, or else at `otherwise`. */
Place clash_place(const Clash *clash, Place otherwise);

void add_clash_notes(Worker *worker, Diagnostic *diagnostic, const Clash *clash);

#endif
