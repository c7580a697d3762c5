/* Declared cycles of the verbs that order things: one finding for each knot, with a whole path. */
#include "compiler/passes/check/checks.h"
#include "compiler/passes/check/graph.h"

static void report_cycle(Checker *checker, Graph *graph, const Arc *arc) {
    Route route = {0};
    PUSH(checker->arena, route, arc->edge);
    graph_search(graph, arc->to, true, NONE);
    graph_add_route(graph, arc->from, &route);
    Diagnostic *diagnostic =
        report(checker->worker, arc->edge->is_foreign ? CODE_POSSIBLE_CYCLE : CODE_DEPENDENCY_CYCLE,
               arc->edge->place, "'%s' goes round in a circle: %s", verb_name(arc->edge->verb),
               route_text(checker->arena, &route));
    add_route_notes(checker->worker, diagnostic, &route);
    add_help(checker->worker, diagnostic, "remove one of these edges, or weaken it to 'see-also'");
}

/* The first edge is best; but one that the command was asked about must not be passed over. */
static bool is_better(const Edge *edge, const Edge *other) {
    return edge->from->in_scope != other->from->in_scope ? edge->from->in_scope : edge < other;
}

/* With `foreign`, the cycles that need an edge from another tool's key; else those that do not. */
static void check_verb(Checker *checker, Verb verb, bool foreign) {
    bool any = false;
    FOR_EACH (const Edge, edge, checker->library->edges)
        any |= edge->verb == verb && edge->origin == ORIGIN_DECLARED && edge->is_foreign == foreign;
    if (!any)
        return;
    Graph graph = graph_of(checker, verb, foreign ? CERTAINTY_DECLARED : CERTAINTY_OWN, false);
    graph_find_components(&graph);
    const Arc **chosen = NEW_ARRAY(checker->arena, const Arc *, graph.nodes.count);
    FOR_EACH (const Arc, arc, graph.arcs) {
        uint32_t component = graph.nodes.items[arc->from].component;
        if (component == graph.nodes.items[arc->to].component && arc->edge->is_foreign == foreign &&
            (!chosen[component] || is_better(arc->edge, chosen[component]->edge)))
            chosen[component] = arc;
    }
    for (uint32_t i = 0; i < graph.nodes.count; i++)
        if (chosen[i])
            report_cycle(checker, &graph, chosen[i]);
}

void check_cycles(Checker *checker) {
    static const Verb verbs[] = {VERB_REQUIRES, VERB_PRECEDES, VERB_SPECIALIZES};
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        check_verb(checker, verbs[i], false);
        check_verb(checker, verbs[i], true);
    }
}
