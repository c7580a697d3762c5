#include "compiler/passes/resolve/resolve.h"

#include "compiler/model/names.h"

/* A mention adds nothing to a closer tie. Edges are sorted, so that tie comes first. */
static void drop_idle_mentions(Run *run, Library *library) {
    const Skill **tied_to = NEW_ARRAY(run->arena, const Skill *, library->skills.count);
    uint32_t kept = 0;
    FOR_EACH (const Edge, edge, library->edges) {
        bool is_mention = edge->verb == VERB_SEE_ALSO && edge->origin == ORIGIN_STATED;
        if (edge->verb < VERB_ALTERNATIVE_TO && !edge->from_atom && edge->weight >= 0.5F)
            tied_to[edge->to->index] = edge->from;
        if (!is_mention || tied_to[edge->to->index] != edge->from)
            library->edges.items[kept++] = *edge;
    }
    library->edges.count = kept;
}

static void add_containment(Run *run, Library *library) {
    FOR_EACH (Skill *, skill, library->skills)
        if ((*skill)->outer)
            PUSH(run->arena, library->edges,
                 (Edge){.from = (*skill)->outer,
                        .to = *skill,
                        .verb = VERB_INCLUDES,
                        .origin = ORIGIN_INFERRED,
                        .weight = 1,
                        .place = {.file = skill_entry_file((*skill)->outer)}});
}

void resolve_edges(Run *run, Library *library) {
    index_names(&run->worker->analysis, library);
    resolve_frontmatter(run, library);
    resolve_annotations(run, library);
    resolve_prose(run, library);
    resolve_ports(run, library);
    add_containment(run, library);
    library_merge_edges(library);
    drop_idle_mentions(run, library);
}
