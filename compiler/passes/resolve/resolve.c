#include "compiler/passes/resolve/resolve.h"

#include "compiler/passes/resolve/names.h"

static uint64_t atom_order(const Atom *atom) {
    return atom ? ((uint64_t)atom->file->index << 32 | atom->start) + 1 : 0;
}

static int compare_meanings(const Edge *a, const Edge *b) {
    int order = ORDER(a->from->index, b->from->index);
    order = order ? order : ORDER(a->verb, b->verb);
    order = order ? order : ORDER(atom_order(a->from_atom), atom_order(b->from_atom));
    order = order ? order : ORDER(a->to->index, b->to->index);
    return order ? order : ORDER(atom_order(a->to_atom), atom_order(b->to_atom));
}

static int compare_edges(const void *left, const void *right) {
    const Edge *a = left, *b = right;
    int order = compare_meanings(a, b);
    order = order ? order : ORDER(a->origin, b->origin);
    order = order ? order : ORDER(a->is_foreign, b->is_foreign);
    order = order ? order : ORDER(b->weight, a->weight);
    order = order ? order : ORDER(a->place.file->index, b->place.file->index);
    return order ? order : ORDER(a->place.start, b->place.start);
}

void merge_edges(Compilation *c) {
    SORT(c->edges, compare_edges);
    uint32_t kept = 0;
    FOR_EACH (const Edge, edge, c->edges) {
        Edge *last = kept ? &c->edges.items[kept - 1] : NULL;
        if (!last || compare_meanings(last, edge) != 0)
            c->edges.items[kept++] = *edge;
        else if (last->origin == edge->origin) /* each repetition removes part of the doubt */
            last->weight += (1 - last->weight) * edge->weight;
    }
    c->edges.count = kept;
}

/* A mention adds nothing to a closer tie. Edges are sorted, so that tie comes first. */
static void drop_idle_mentions(Compilation *c) {
    const Skill **tied_to = NEW_ARRAY(c->arena, const Skill *, c->skills.count);
    uint32_t kept = 0;
    FOR_EACH (const Edge, edge, c->edges) {
        bool is_mention = edge->verb == VERB_SEE_ALSO && edge->origin == ORIGIN_STATED;
        if (edge->verb < VERB_ALTERNATIVE_TO && !edge->from_atom && edge->weight >= 0.5F)
            tied_to[edge->to->index] = edge->from;
        if (!is_mention || tied_to[edge->to->index] != edge->from)
            c->edges.items[kept++] = *edge;
    }
    c->edges.count = kept;
}

static void add_containment(Compilation *c) {
    FOR_EACH (Skill *, skill, c->skills)
        if ((*skill)->outer)
            PUSH(c->arena, c->edges,
                 (Edge){.from = (*skill)->outer,
                        .to = *skill,
                        .verb = VERB_INCLUDES,
                        .origin = ORIGIN_INFERRED,
                        .weight = 1,
                        .place = {.file = skill_entry_file((*skill)->outer)}});
}

void resolve_edges(Compilation *c) {
    index_names(c);
    resolve_frontmatter(c);
    resolve_annotations(c);
    resolve_prose(c);
    resolve_ports(c);
    add_containment(c);
    merge_edges(c);
    drop_idle_mentions(c);
}
