/* Sorts the artifact's edges by the skills and atoms at their ends. */
#include "compiler/tools/site/plan.h"

static Origin origin_from_name(const char *name) {
    Origin origin = ORIGIN_DECLARED;
    while (origin < ORIGIN_INFERRED && strcmp(origin_name(origin), name) != 0)
        origin++;
    return origin;
}

static Slice atom_key(const uint32_t *atom) {
    return (Slice){(const char *)atom, sizeof *atom};
}

const Relations *atom_relations(const Plan *plan, uint32_t atom) {
    uint32_t place = map_get(&plan->atoms_with_edges, atom_key(&atom));
    return place == NONE ? NULL : &plan->atom_relations.items[place];
}

static void relate_atom(Arena *arena, Plan *plan, uint32_t atom, Direction direction,
                        Relation relation) {
    if (atom == NONE)
        return;
    uint32_t *place =
        map_at(arena, &plan->atoms_with_edges, atom_key(arena_copy(arena, &atom, sizeof atom)));
    if (*place == NONE) {
        *place = plan->atom_relations.count;
        PUSH(arena, plan->atom_relations, (Relations){0});
        PUSH(arena, plan->atom_relations, (Relations){0});
    }
    PUSH(arena, plan->atom_relations.items[*place + direction], relation);
}

static void relate(Arena *arena, Plan *plan, const skillrt_edge *edge) {
    Relation out = {edge->to,
                    edge->to_atom,
                    verb_from_name(slice_of(edge->verb)),
                    origin_from_name(edge->origin),
                    edge->file,
                    edge->line,
                    edge->weight};
    Relation in = out;
    in.skill = edge->from;
    in.atom = edge->from_atom;
    relate_atom(arena, plan, edge->from_atom, OUTGOING, out);
    relate_atom(arena, plan, edge->to_atom, INCOMING, in);
    if (edge->from != edge->to) {
        PUSH(arena, plan->skills[edge->from].relations[OUTGOING], out);
        PUSH(arena, plan->skills[edge->to].relations[INCOMING], in);
    }
}

static int compare_strength(const void *left, const void *right) {
    const Relation *a = left, *b = right;
    int order = ORDER(a->verb, b->verb);
    order = order ? order : ORDER(a->origin, b->origin);
    order = order ? order : ORDER(b->weight, a->weight);
    order = order ? order : ORDER(a->skill, b->skill);
    order = order ? order : ORDER(a->file, b->file);
    order = order ? order : ORDER(a->line, b->line);
    return order ? order : ORDER(a->atom, b->atom);
}

static int compare_ends(const void *left, const void *right) {
    int order = ORDER(((const Relation *)left)->skill, ((const Relation *)right)->skill);
    return order ? order : compare_strength(left, right);
}

static void keep_strongest(Relations *relations) {
    SORT(*relations, compare_ends);
    uint32_t kept = 0;
    FOR_EACH (const Relation, relation, *relations)
        if (!kept || relation->skill != relations->items[kept - 1].skill ||
            relation->verb != relations->items[kept - 1].verb)
            relations->items[kept++] = *relation;
    relations->count = kept;
    SORT(*relations, compare_strength);
}

void gather_relations(Arena *arena, Reader *reader, Plan *plan) {
    for (uint32_t i = 0; i < plan->info.edges && reader_ok(reader); i++) {
        skillrt_edge edge = reader_edge(reader, i);
        if (reader_ok(reader))
            relate(arena, plan, &edge);
    }
    for (uint32_t i = 0; i < plan->info.skills; i++) {
        keep_strongest(&plan->skills[i].relations[OUTGOING]);
        keep_strongest(&plan->skills[i].relations[INCOMING]);
    }
    FOR_EACH (Relations, relations, plan->atom_relations)
        SORT(*relations, compare_strength);
}
