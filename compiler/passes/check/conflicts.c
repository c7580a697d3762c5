/* A skill or atom whose closure holds two things that must never be loaded together. */
#include "compiler/passes/check/clashes.h"
#include "compiler/passes/check/passes.h"

typedef struct {
    Compilation *c;
    Code code;
    bool *told; /* for each edge */
} Round;

static const char *describe(Arena *arena, const Meeting *meeting, const Edge *conflict) {
    const char *from = end_name(arena, conflict->from, conflict->from_atom);
    const char *to = end_name(arena, conflict->to, conflict->to_atom);
    const char *culprit = end_name(arena, meeting->node->skill, meeting->node->atom);
    if (strcmp(from, to) == 0)
        return arena_format(arena, "%s conflicts with itself", from);
    if (strcmp(culprit, from) == 0 || strcmp(culprit, to) == 0)
        return arena_format(arena, "%s requires %s, which it conflicts with", culprit,
                            strcmp(culprit, to) ? to : from);
    return arena_format(arena, "%s requires %s and %s, which conflict", culprit, from, to);
}

static void report_conflict(void *context, const Meeting *meeting) {
    Round *round = context;
    Compilation *c = round->c;
    const Edge *conflict = meeting->parties[0]->subject;
    round->told[conflict - c->edges.items] = true;
    Place place = meeting_place(meeting, conflict->place);
    Diagnostic *diagnostic =
        report(c->worker, round->code, place, "%s", describe(c->arena, meeting, conflict));
    add_meeting_notes(c->worker, diagnostic, meeting);
    if (meeting->routes[0].count || meeting->routes[1].count)
        add_note(c->worker, diagnostic, conflict->place, "the conflict is declared here");
    add_help(c->worker, diagnostic,
             "remove the requirement or the conflict: no bundle can honour both");
}

/* Two skills may each declare the one conflict between them. */
static bool is_repeat(Arena *arena, Map *seen, uint32_t from, uint32_t to) {
    uint32_t pair[] = {MIN(from, to), MAX(from, to)};
    return !set_add(arena, seen, pair, sizeof pair);
}

static void run_round(Round *round, Certainty certainty) {
    Compilation *c = round->c;
    Graph graph = graph_of(c, VERB_REQUIRES, certainty, true);
    Parties parties = {0};
    Map seen = {0};
    for (uint32_t i = 0; i < c->edges.count; i++) {
        const Edge *edge = &c->edges.items[i];
        if (edge->verb != VERB_CONFLICTS || edge->origin != ORIGIN_DECLARED ||
            (edge->is_foreign && certainty == CERTAINTY_OWN))
            continue;
        uint32_t from = graph_node(&graph, edge->from, edge->from_atom);
        uint32_t to = graph_node(&graph, edge->to, edge->to_atom);
        if (is_repeat(c->arena, &seen, from, to) || round->told[i])
            continue;
        PUSH(c->arena, parties, (Party){i, 0, from, edge});
        PUSH(c->arena, parties, (Party){i, 1, to, edge});
    }
    find_meetings(&graph, &parties, report_conflict, round);
}

void check_conflicts(Checker *checker) {
    Compilation *c = checker->c;
    bool any = false;
    FOR_EACH (const Edge, edge, c->edges)
        any |= edge->verb == VERB_CONFLICTS && edge->origin == ORIGIN_DECLARED;
    if (!any)
        return;
    Round round = {c, CODE_REQUIRES_CONFLICT, NEW_ARRAY(c->arena, bool, c->edges.count)};
    run_round(&round, CERTAINTY_OWN);
    round.code = CODE_POSSIBLE_CONFLICT;
    run_round(&round, CERTAINTY_STATED);
}
