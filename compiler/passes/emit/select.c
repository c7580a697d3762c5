/* Decides which skills the artifact holds. */
#include "compiler/passes/emit/emit.h"

static bool *choose(Run *run, const Library *library) {
    bool *chosen = NEW_ARRAY(run->arena, bool, library->skills.count);
    FOR_EACH (Skill *, skill, library->skills)
        chosen[(*skill)->index] = (*skill)->in_scope && !(*skill)->is_faulty;
    library_add_required(run->arena, library, chosen);
    FOR_EACH (const Edge, edge, library->edges)
        if (edge_obliges(edge) && chosen[edge->from->index] && edge->to->is_faulty)
            add_help(run->worker,
                     report(run->worker, CODE_PREREQUISITE_LEFT_OUT, edge->place,
                            "%s has errors and is left out, so bundles of this skill will lack it",
                            edge->to->path),
                     "mend its errors");
    return chosen;
}

/* Points each replaced skill at the end of its chain. A circle is cut where it closes. */
static void follow_successors(Run *run, Library *library, const bool *chosen) {
    bool *seen = NEW_ARRAY(run->arena, bool, library->skills.count);
    Skill **chain = NEW_ARRAY(run->arena, Skill *, library->skills.count);
    FOR_EACH (Skill *, skill, library->skills)
        if ((*skill)->successor && !chosen[(*skill)->successor->index])
            (*skill)->successor = NULL;
    FOR_EACH (Skill *, skill, library->skills) {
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

void select_skills(Run *run, Library *library) {
    const bool *chosen = choose(run, library);
    follow_successors(run, library, chosen);
    uint32_t kept = 0;
    FOR_EACH (const Edge, edge, library->edges)
        if (chosen[edge->from->index] && chosen[edge->to->index])
            library->edges.items[kept++] = *edge;
    library->edges.count = kept;
    kept = 0;
    FOR_EACH (Skill *, skill, library->skills)
        if (chosen[(*skill)->index])
            library->skills.items[kept++] = *skill;
    library->skills.count = kept;
    library_number(run->arena, library);
    if (library->atom_count > MAX_SECTION_SIZE / sizeof(AtomRecord))
        run_fail(run, EXIT_BAD_INPUT, "the library has more than %zu atoms; split it",
                 MAX_SECTION_SIZE / sizeof(AtomRecord));
    if (!kept)
        run_fail(run, EXIT_BAD_INPUT, "every skill has errors, so there is nothing to build");
}
