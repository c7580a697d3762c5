/* Facts and rules that are declared to contradict each other, and that `requires` joins. */
#include "compiler/passes/check/checks.h"
#include "compiler/passes/check/clashes.h"

static bool is_claim(const Atom *atom) {
    return atom && (atom->kind == KIND_FACT || atom->kind == KIND_RULE);
}

static bool is_contradiction(const Edge *edge) {
    return edge->verb == VERB_CONTRADICTS && edge_is_own(edge) && is_claim(edge->from_atom) &&
           is_claim(edge->to_atom);
}

static void report_contradiction(void *context, const Clash *clash) {
    Checker *checker = context;
    const Edge *edge = clash->sides[0]->subject;
    bool is_certain = edge->from_atom->flags & edge->to_atom->flags & ATOM_KIND_DECLARED;
    Diagnostic *diagnostic = report(
        checker->worker, is_certain ? CODE_CONTRADICTORY_RULES : CODE_POSSIBLE_CONFLICT,
        clash_place(clash, edge->place), "'requires' joins %s and %s, which contradict each other",
        end_name(checker->arena, edge->from, edge->from_atom),
        end_name(checker->arena, edge->to, edge->to_atom));
    add_clash_notes(checker->worker, diagnostic, clash);
    if (clash->routes[0].count || clash->routes[1].count)
        add_note(checker->worker, diagnostic, edge->place, "the contradiction is declared here");
    add_help(checker->worker, diagnostic,
             "remove the requirement, or make one of the two an anti-pattern");
}

/* What stands in a SKILL.md comes with its skill, as seen from another skill. */
static void add_side(Graph *graph, Sides *sides, Side holder, const Atom *atom) {
    const Edge *edge = holder.subject;
    holder.node = graph_node(graph, atom->file->skill, atom);
    PUSH(graph->arena, *sides, holder);
    holder.node = atom->file->skill->index;
    if (edge->from != edge->to && file_is_entry(atom->file))
        PUSH(graph->arena, *sides, holder);
}

/* Each of two atoms may say that it contradicts the other. */
static bool is_repeat(Arena *arena, Map *seen, const Edge *edge) {
    uintptr_t from = (uintptr_t)edge->from_atom, to = (uintptr_t)edge->to_atom;
    uintptr_t pair[] = {MIN(from, to), MAX(from, to)};
    return !set_add(arena, seen, pair, sizeof pair);
}

void check_contradictions(Checker *checker) {
    Graph graph = {0};
    Sides sides = {0};
    Map seen = {0};
    for (uint32_t i = 0; i < checker->library->edges.count; i++) {
        const Edge *edge = &checker->library->edges.items[i];
        if (!is_contradiction(edge) || is_repeat(checker->arena, &seen, edge))
            continue;
        if (!graph.arena)
            graph = graph_of(checker, VERB_REQUIRES, CERTAINTY_OWN, false);
        add_side(&graph, &sides, (Side){i, 0, .subject = edge}, edge->from_atom);
        add_side(&graph, &sides, (Side){i, 1, .subject = edge}, edge->to_atom);
    }
    find_clashes(&graph, &sides, report_contradiction, checker);
}
