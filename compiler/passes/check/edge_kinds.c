/* The kinds that a verb may join. Only declared kinds are judged: an inferred one is a guess. */
#include "compiler/passes/check/checks.h"
#include "compiler/passes/check/graph.h"

#define CLAIMS (1U << KIND_FACT | 1U << KIND_RULE | 1U << KIND_PATTERN | 1U << KIND_ANTI_PATTERN)
#define EVIDENCE (1U << KIND_CHECK | 1U << KIND_EXAMPLE | 1U << KIND_SOURCE | 1U << KIND_TOOL)

static bool is_declared(const Atom *atom) {
    return atom && (atom->flags & ATOM_KIND_DECLARED);
}

static bool is_outside(const Atom *atom, unsigned kinds) {
    return is_declared(atom) && !(kinds >> atom->kind & 1);
}

static void report_kind(Checker *checker, const Edge *edge, const Atom *atom, const char *wanted) {
    const char *name = end_name(checker->arena, atom->file->skill, atom);
    Diagnostic *diagnostic = report(checker->worker, CODE_KIND_MISMATCH, edge->place,
                                    "'%s' needs %s, but the kind of %s is %s",
                                    verb_name(edge->verb), wanted, name, kind_name(atom->kind));
    if (atom != edge->from_atom)
        add_note(checker->worker, diagnostic, line_place_at(atom->file, atom->start),
                 "%s begins here", name);
    add_help(checker->worker, diagnostic,
             "change that kind, or use a verb that joins any two, such as 'see-also'");
}

static void check_edge(Checker *checker, const Edge *edge) {
    const Atom *from = edge->from_atom, *to = edge->to_atom;
    if (edge->verb == VERB_VALIDATES_WITH && is_outside(to, EVIDENCE))
        report_kind(checker, edge, to, "a check, example, source or tool as its target");
    else if (edge->verb == VERB_SPECIALIZES && is_declared(from) &&
             is_outside(to, 1U << from->kind))
        report_kind(
            checker, edge, to,
            arena_format(checker->arena, "another %s as its target", kind_name(from->kind)));
    else if (edge->verb == VERB_CONTRADICTS && (is_outside(from, CLAIMS) || is_outside(to, CLAIMS)))
        report_kind(checker, edge, is_outside(to, CLAIMS) ? to : from,
                    "a fact, rule, pattern or anti-pattern at both ends");
}

void check_edge_kinds(Checker *checker) {
    FOR_EACH (const Edge, edge, checker->library->edges)
        if (edge_is_own(edge))
            check_edge(checker, edge);
}
