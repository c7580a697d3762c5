/* Decides which skills the artifact holds. */
#include "compiler/passes/emit/emit.h"

static bool obliges(const Edge *edge) {
    return edge->verb == VERB_REQUIRES && edge->origin != ORIGIN_INFERRED;
}

/* Edges are sorted by the skill that they leave. */
static uint32_t *first_edges(Compilation *c) {
    uint32_t *first = NEW_ARRAY(c->arena, uint32_t, c->skills.count + 1);
    FOR_EACH (const Edge, edge, c->edges)
        first[edge->from->index + 1]++;
    for (uint32_t i = 0; i < c->skills.count; i++)
        first[i + 1] += first[i];
    return first;
}

static bool *choose(Compilation *c) {
    bool *chosen = NEW_ARRAY(c->arena, bool, c->skills.count);
    Skill **queue = NEW_ARRAY(c->arena, Skill *, c->skills.count);
    uint32_t queued = 0;
    FOR_EACH (Skill *, skill, c->skills) {
        c->left_out += (*skill)->in_scope && (*skill)->is_faulty;
        if ((chosen[(*skill)->index] = (*skill)->in_scope && !(*skill)->is_faulty))
            queue[queued++] = *skill;
    }
    const uint32_t *first = first_edges(c);
    for (uint32_t i = 0; i < queued; i++)
        for (uint32_t e = first[queue[i]->index]; e < first[queue[i]->index + 1]; e++) {
            const Edge *edge = &c->edges.items[e];
            if (!obliges(edge) || chosen[edge->to->index])
                continue;
            if (edge->to->is_faulty) {
                add_help(
                    c->worker,
                    report(c->worker, CODE_PREREQUISITE_LEFT_OUT, edge->place,
                           "%s has errors and is left out, so bundles of this skill will lack it",
                           edge->to->path),
                    "mend its errors");
                continue;
            }
            chosen[edge->to->index] = true;
            queue[queued++] = edge->to;
        }
    return chosen;
}

/* Points each replaced skill at the end of its chain. A circle is cut where it closes. */
static void follow_successors(Compilation *c, const bool *chosen) {
    bool *seen = NEW_ARRAY(c->arena, bool, c->skills.count);
    Skill **chain = NEW_ARRAY(c->arena, Skill *, c->skills.count);
    FOR_EACH (Skill *, skill, c->skills)
        if ((*skill)->successor && !chosen[(*skill)->successor->index])
            (*skill)->successor = NULL;
    FOR_EACH (Skill *, skill, c->skills) {
        uint32_t length = 0;
        Skill *end = *skill;
        for (; end->successor && !seen[end->index]; end = end->successor) {
            seen[end->index] = true;
            chain[length++] = end;
        }
        for (uint32_t i = 0; i < length; i++)
            if (chain[i] == end)
                end->successor = NULL;
        for (uint32_t i = 0; i < length; i++)
            if (chain[i] != end)
                chain[i]->successor = end->successor ? end->successor : end;
    }
}

static void number_atoms(Compilation *c) {
    uint64_t count = 0;
    FOR_EACH (File *, file, c->files) {
        (*file)->first_atom = (uint32_t)count;
        count += (*file)->atoms.count;
    }
    c->atom_count = (uint32_t)count;
    if (count > MAX_SECTION_SIZE / sizeof(AtomRecord))
        compilation_fail(c, EXIT_BAD_INPUT, "the library has more than %zu atoms; split it",
                         MAX_SECTION_SIZE / sizeof(AtomRecord));
}

void select_skills(Compilation *c) {
    const bool *chosen = choose(c);
    follow_successors(c, chosen);
    uint32_t kept = 0;
    FOR_EACH (const Edge, edge, c->edges)
        if (chosen[edge->from->index] && chosen[edge->to->index])
            c->edges.items[kept++] = *edge;
    c->edges.count = kept;
    kept = 0;
    FOR_EACH (Skill *, skill, c->skills)
        if (chosen[(*skill)->index])
            c->skills.items[kept++] = *skill;
    c->skills.count = kept;
    compilation_list_files(c);
    number_atoms(c);
    if (!kept)
        compilation_fail(c, EXIT_BAD_INPUT, "every skill has errors, so there is nothing to build");
}
