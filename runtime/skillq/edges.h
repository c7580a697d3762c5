/* The edges that `skillq edges` has chosen, and the ways to draw them. */
#ifndef RUNTIME_SKILLQ_EDGES_H
#define RUNTIME_SKILLQ_EDGES_H

#include "runtime/host/reader.h"

typedef struct {
    bool *has_skill, *has_edge; /* by index */
} Subgraph;

/* Both draw skills: edges between their atoms become one arrow for each verb. */
void draw_dot(Reader *reader, const Subgraph *graph, Buffer *out);
void draw_mermaid(Reader *reader, const Subgraph *graph, Buffer *out);

#endif
