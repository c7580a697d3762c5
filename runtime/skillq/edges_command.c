/* skillq edges */
#include "formats/artifact/vocabulary.h"
#include "runtime/host/escape.h"
#include "runtime/skillq/output.h"

#include <stdlib.h>

/* The edges that were chosen, and the skills at their ends. */
typedef struct {
    bool *has_skill, *has_edge; /* by index */
} Subgraph;

/* How Graphviz or Mermaid draws skills, with one arrow for each verb between two. Nodes are
 * numbered, so a name is only ever a label. */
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

static void draw_dot(Reader *reader, const Subgraph *graph, Buffer *out) {
    static const Notation dot = {"digraph skills {\n  rankdir=LR;\n  node [shape=box];\n", "}\n",
                                 add_dot_node, add_dot_arrow};
    draw(reader, graph, &dot, out);
}

static void draw_mermaid(Reader *reader, const Subgraph *graph, Buffer *out) {
    static const Notation mermaid = {"flowchart LR\n", "", add_mermaid_node, add_mermaid_arrow};
    draw(reader, graph, &mermaid, out);
}

#define VERBS                                                                                      \
    "requires|conflicts|contradicts|precedes|supplies-to|enhances|validates-with|"                 \
    "specializes|alternative-to|see-also|similar-to|includes"

static const Option options[] = {
    {"--format", NULL, "text|json|dot|mermaid", "how to print them"},
    {"--skill", NULL, "SKILL", "only the edges around this skill; may be repeated"},
    {"--depth", NULL, "N", "how many edges away from --skill to go (default 1)"},
    {"--verb", NULL, VERBS, "only edges with this verb; may be repeated"},
    {"--origin", NULL, "declared|stated|inferred", "only edges of this origin; may be repeated"},
    {0},
};

static bool allows(const Arguments *arguments, const char *option, const char *value) {
    for (int i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].option->name, option) == 0 &&
            slice_is(slice_of(value), arguments->given[i].value))
            return true;
    return !option_given(arguments, option);
}

static bool passes(const Reader *reader, const skillrt_edge *edge) {
    return reader_ok(reader) && allows(reader->arguments, "--verb", edge->verb) &&
           allows(reader->arguments, "--origin", edge->origin);
}

/* A breadth-first walk along edges in both directions. */
typedef struct {
    Reader *reader;
    Subgraph *graph;
    uint32_t *queue, queued;
    uint32_t *distances; /* from 1; 0 for a skill not reached */
} Walk;

static void reach(Walk *walk, uint32_t skill, uint32_t distance) {
    if (skill >= walk->reader->info.skills || walk->distances[skill])
        return;
    walk->distances[skill] = distance;
    walk->graph->has_skill[skill] = true;
    walk->queue[walk->queued++] = skill;
}

static void reach_neighbours(Walk *walk, uint32_t index) {
    skillrt_skill skill = reader_skill(walk->reader, index);
    for (uint32_t i = 0; i < skill.edges.count + skill.incoming.count && reader_ok(walk->reader);
         i++) {
        skillrt_edge edge =
            i < skill.edges.count
                ? reader_edge(walk->reader, skill.edges.first + i)
                : reader_incoming(walk->reader, skill.incoming.first + i - skill.edges.count);
        if (passes(walk->reader, &edge))
            reach(walk, edge.from == index ? edge.to : edge.from, walk->distances[index] + 1);
    }
}

static void choose(Walk *walk, uint64_t depth) {
    Reader *reader = walk->reader;
    const Arguments *arguments = reader->arguments;
    for (int i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].option->name, "--skill") == 0)
            reach(walk, reader_find_skill(reader, arguments->given[i].value), 1);
    uint32_t done = 0;
    for (; done < walk->queued && walk->distances[walk->queue[done]] <= depth; done++)
        reach_neighbours(walk, walk->queue[done]);
    for (uint32_t i = 0; i < reader->info.edges; i++) {
        skillrt_edge edge = reader_edge(reader, i);
        if (!passes(reader, &edge))
            continue;
        uint32_t from = walk->distances[edge.from], to = walk->distances[edge.to];
        if (!walk->queued || (from && to && MIN(from, to) <= depth))
            walk->graph->has_edge[i] = walk->graph->has_skill[edge.from] =
                walk->graph->has_skill[edge.to] = true;
    }
}

static json_t *edge_json(Reader *reader, const skillrt_edge *edge) {
    json_t *json = json_object();
    json_put(&json, "from", json_from_string(reader_skill(reader, edge->from).id));
    json_put(&json, "to", json_from_string(reader_skill(reader, edge->to).id));
    json_put(&json, "verb", json_string(edge->verb));
    json_put(&json, "origin", json_string(edge->origin));
    json_put(&json, "weight", json_real(edge->weight));
    if (edge->from_atom != NONE)
        json_put(&json, "from_atom",
                 json_from_string(reader_id(reader, SKILLRT_ATOM, edge->from_atom)));
    if (edge->to_atom != NONE)
        json_put(&json, "to_atom",
                 json_from_string(reader_id(reader, SKILLRT_ATOM, edge->to_atom)));
    skillrt_file file = reader_file(reader, edge->file);
    json_put(&json, "written_in", json_from_string(reader_skill(reader, file.skill).id));
    json_put(&json, "file", json_from_string(file.path));
    json_put(&json, "line", json_integer(edge->line));
    return json;
}

static void print_json(Reader *reader, const Subgraph *graph) {
    json_t *edges = json_array(), *json = json_object();
    for (uint32_t i = 0; i < reader->info.edges; i++) {
        skillrt_edge edge = reader_edge(reader, i);
        if (graph->has_edge[i])
            json_push(&edges, edge_json(reader, &edge));
    }
    json_put(&json, "edges", edges);
    output_json(reader, json);
}

static void add_end(Reader *reader, Buffer *out, uint32_t skill, uint32_t atom) {
    escape_terminal(out, slice_of(atom == NONE ? reader_id(reader, SKILLRT_SKILL, skill)
                                               : reader_id(reader, SKILLRT_ATOM, atom)));
}

static void add_lines(Reader *reader, const Subgraph *graph, Buffer *out) {
    for (uint32_t i = 0; i < reader->info.edges; i++) {
        if (!graph->has_edge[i])
            continue;
        skillrt_edge edge = reader_edge(reader, i);
        add_end(reader, out, edge.from, edge.from_atom);
        buffer_format(out, " %s ", edge.verb);
        add_end(reader, out, edge.to, edge.to_atom);
        buffer_format(out, " (%s)\n", edge.origin);
    }
}

static void print(Reader *reader, const Subgraph *graph) {
    const Arguments *arguments = reader->arguments;
    if (option_given(arguments, "--json") || option_is(arguments, "--format", "json")) {
        print_json(reader, graph);
        return;
    }
    Buffer out = {0};
    if (option_is(arguments, "--format", "dot"))
        draw_dot(reader, graph, &out);
    else if (option_is(arguments, "--format", "mermaid"))
        draw_mermaid(reader, graph, &out);
    else
        add_lines(reader, graph, &out);
    output_text(reader, &out);
}

static void choose_and_print(Reader *reader, uint64_t depth) {
    size_t skills = reader->info.skills;
    bool *flags = calloc(skills + reader->info.edges + 1, sizeof *flags);
    uint32_t *numbers = calloc(2 * skills + 1, sizeof *numbers);
    if (flags && numbers) {
        Subgraph graph = {flags, flags + skills};
        choose(&(Walk){reader, &graph, numbers, 0, numbers + skills}, depth);
        print(reader, &graph);
    } else {
        output_text(reader, &(Buffer){.failed = true});
    }
    free(flags);
    free(numbers);
}

static ExitStatus run(const Arguments *arguments) {
    uint64_t depth = 1;
    if (!option_number(arguments, "--depth", 1, UINT32_MAX, &depth))
        return EXIT_USAGE;
    if (option_given(arguments, "--depth") && !option_given(arguments, "--skill"))
        return usage_error(arguments, "--depth needs --skill");
    if (option_given(arguments, "--json") && option_given(arguments, "--format") &&
        !option_is(arguments, "--format", "json"))
        return usage_error(arguments, "give either --json or --format, not both");
    Reader reader;
    if (reader_open(&reader, arguments, arguments->operands[0], 0))
        choose_and_print(&reader, depth);
    return reader_close(&reader);
}

const Command edges_command = {
    .name = "edges",
    .operands = "ART",
    .summary = "print the edges between skills and atoms",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, json_option},
    .run = run,
};
