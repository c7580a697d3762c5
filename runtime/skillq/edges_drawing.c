/* Writes a subgraph for Graphviz or Mermaid. Nodes are numbered, so a name is only ever a label. */
#include "formats/artifact/vocabulary.h"
#include "runtime/host/escape.h"
#include "runtime/skillq/edges.h"

#include <stdlib.h>

typedef struct {
    const char *opening, *closing;
    void (*add_node)(Buffer *out, uint32_t skill, Slice label);
    void (*add_arrow)(Buffer *out, const skillrt_edge *edge);
} Notation;

static bool binds(const skillrt_edge *edge) {
    Verb verb = verb_from_name(slice_of(edge->verb));
    return verb == VERB_REQUIRES || verb == VERB_CONFLICTS;
}

static bool is_inferred(const skillrt_edge *edge) {
    return strcmp(edge->origin, origin_name(ORIGIN_INFERRED)) == 0;
}

static void add_dot_node(Buffer *out, uint32_t skill, Slice label) {
    buffer_format(out, "  s%u [label=\"", skill);
    for (size_t i = 0; i < label.size; i++) {
        if (is_one_of(label.data[i], "\"\\"))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, label.data[i]);
        if (label.data[i] == '&') /* Graphviz reads entities in labels */
            buffer_add_string(out, "amp;");
    }
    buffer_add_string(out, "\"];\n");
}

static void add_dot_arrow(Buffer *out, const skillrt_edge *edge) {
    const char *style = is_inferred(edge) ? "dashed" : binds(edge) ? "bold" : "solid";
    buffer_format(out, "  s%u -> s%u [label=\"%s\", style=%s];\n", edge->from, edge->to, edge->verb,
                  style);
}

/* Mermaid reads HTML, Markdown and its own directives even inside quotes. */
static void add_mermaid_node(Buffer *out, uint32_t skill, Slice label) {
    buffer_format(out, "  s%u[\"", skill);
    for (size_t i = 0; i < label.size; i++) {
        char c = label.data[i];
        bool is_inner_space =
            c == ' ' && i > 0 && !slice_ends_with(slice_range(label, 0, i), SLICE("direction"));
        if (!is_ascii(c) || ascii_is_alnum(c) || is_one_of(c, "-./") || is_inner_space)
            buffer_add_byte(out, c);
        else
            buffer_format(out, "#%d;", c);
    }
    buffer_add_string(out, "\"]\n");
}

static void add_mermaid_arrow(Buffer *out, const skillrt_edge *edge) {
    const char *arrow = is_inferred(edge) ? "-.->" : binds(edge) ? "==>" : "-->";
    buffer_format(out, "  s%u %s|%s| s%u\n", edge->from, arrow, edge->verb, edge->to);
}

static void add_nodes(Reader *reader, const Subgraph *graph, const Notation *notation,
                      Buffer *out) {
    Buffer label = {0};
    for (uint32_t i = 0; i < reader->info.skills; i++) {
        if (!graph->has_skill[i])
            continue;
        skillrt_skill skill = reader_skill(reader, i);
        escape_terminal(buffer_clear(&label),
                        slice_of(skill.name_is_shared ? skill.id : skill.name));
        notation->add_node(out, i, buffer_slice(&label));
        out->failed |= label.failed;
    }
    buffer_free(&label);
}

/* Edges come by the skill that they leave and then by verb, so a repeat is in the same run. */
static void add_arrows(Reader *reader, const Subgraph *graph, const Notation *notation,
                       Buffer *out) {
    uint32_t *drawn_in_run = calloc(reader->info.skills + 1, sizeof *drawn_in_run), run = 0;
    out->failed |= !drawn_in_run;
    skillrt_edge last = {.from = NONE};
    for (uint32_t i = 0; drawn_in_run && i < reader->info.edges; i++) {
        skillrt_edge edge = reader_edge(reader, i);
        if (!graph->has_edge[i] || edge.from == edge.to || !reader_ok(reader))
            continue;
        run += edge.from != last.from || !slice_is(slice_of(last.verb), edge.verb);
        last = edge;
        if (drawn_in_run[edge.to] != run)
            notation->add_arrow(out, &edge);
        drawn_in_run[edge.to] = run;
    }
    free(drawn_in_run);
}

static void draw(Reader *reader, const Subgraph *graph, const Notation *notation, Buffer *out) {
    buffer_add_string(out, notation->opening);
    add_nodes(reader, graph, notation, out);
    add_arrows(reader, graph, notation, out);
    buffer_add_string(out, notation->closing);
}

void draw_dot(Reader *reader, const Subgraph *graph, Buffer *out) {
    static const Notation dot = {"digraph skills {\n  rankdir=LR;\n  node [shape=box];\n", "}\n",
                                 add_dot_node, add_dot_arrow};
    draw(reader, graph, &dot, out);
}

void draw_mermaid(Reader *reader, const Subgraph *graph, Buffer *out) {
    static const Notation mermaid = {"flowchart LR\n", "", add_mermaid_node, add_mermaid_arrow};
    draw(reader, graph, &mermaid, out);
}
