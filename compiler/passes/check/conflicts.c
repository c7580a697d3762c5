/* A skill or atom whose closure holds two things that must never be loaded together. */
#include "compiler/passes/check/checks.h"
#include "compiler/passes/check/clashes.h"

typedef struct {
    Checker *checker;
    Code code;
    bool *told; /* for each edge */
} Round;

static const char *describe(Arena *arena, const Clash *clash, const Edge *conflict) {
    const char *from = end_name(arena, conflict->from, conflict->from_atom);
    const char *to = end_name(arena, conflict->to, conflict->to_atom);
    const char *culprit = end_name(arena, clash->node->skill, clash->node->atom);
    if (strcmp(from, to) == 0)
        return arena_format(arena, "%s conflicts with itself", from);
    if (strcmp(culprit, from) == 0 || strcmp(culprit, to) == 0)
        return arena_format(arena, "%s requires %s, which it conflicts with", culprit,
                            strcmp(culprit, to) ? to : from);
    return arena_format(arena, "%s requires %s and %s, which conflict", culprit, from, to);
}

static void report_conflict(void *context, const Clash *clash) {
    Round *round = context;
    Checker *checker = round->checker;
    const Edge *conflict = clash->sides[0]->subject;
    round->told[conflict - checker->library->edges.items] = true;
    Place place = clash_place(clash, conflict->place);
    Diagnostic *diagnostic = report(checker->worker, round->code, place, "%s",
                                    describe(checker->arena, clash, conflict));
    add_clash_notes(checker->worker, diagnostic, clash);
    if (clash->routes[0].count || clash->routes[1].count)
        add_note(checker->worker, diagnostic, conflict->place, "the conflict is declared here");
    add_help(checker->worker, diagnostic,
             "remove the requirement or the conflict: no bundle can honour both");
}

/* Two skills may each declare the one conflict between them. */
static bool is_repeat(Arena *arena, Map *seen, uint32_t from, uint32_t to) {
    uint32_t pair[] = {MIN(from, to), MAX(from, to)};
    return !set_add(arena, seen, pair, sizeof pair);
}

static void run_round(Round *round, Certainty certainty) {
    Checker *checker = round->checker;
    Graph graph = graph_of(checker, VERB_REQUIRES, certainty, true);
    Sides sides = {0};
    Map seen = {0};
    for (uint32_t i = 0; i < checker->library->edges.count; i++) {
        const Edge *edge = &checker->library->edges.items[i];
        if (edge->verb != VERB_CONFLICTS || edge->origin != ORIGIN_DECLARED ||
            (edge->is_foreign && certainty == CERTAINTY_OWN))
            continue;
        uint32_t from = graph_node(&graph, edge->from, edge->from_atom);
        uint32_t to = graph_node(&graph, edge->to, edge->to_atom);
        if (is_repeat(checker->arena, &seen, from, to) || round->told[i])
            continue;
        PUSH(checker->arena, sides, (Side){i, 0, from, edge});
        PUSH(checker->arena, sides, (Side){i, 1, to, edge});
    }
    find_clashes(&graph, &sides, report_conflict, round);
}

void check_conflicts(Checker *checker) {
    bool any = false;
    FOR_EACH (const Edge, edge, checker->library->edges)
        any |= edge->verb == VERB_CONFLICTS && edge->origin == ORIGIN_DECLARED;
    if (!any)
        return;
    Round round = {checker, CODE_REQUIRES_CONFLICT,
                   NEW_ARRAY(checker->arena, bool, checker->library->edges.count)};
    run_round(&round, CERTAINTY_OWN);
    round.code = CODE_POSSIBLE_CONFLICT;
    run_round(&round, CERTAINTY_STATED);
}
