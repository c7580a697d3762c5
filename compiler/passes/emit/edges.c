/* Lays out the edges, and tells each skill which are its own. */
#include "compiler/passes/emit/emit.h"

static EdgeRecord edge_record(const Edge *edge) {
    return (EdgeRecord){
        .from = edge->from->index,
        .to = edge->to->index,
        .from_atom = edge->from_atom ? atom_index(edge->from_atom) : NONE,
        .to_atom = edge->to_atom ? atom_index(edge->to_atom) : NONE,
        .file = edge->place.file->index,
        .line = file_line_at(edge->place.file, edge->place.start),
        .weight = (uint16_t)(edge->weight * FULL_WEIGHT + 0.5F),
        .verb = (uint8_t)edge->verb,
        .origin = (uint8_t)edge->origin,
    };
}

static void add_atom_edges(Arena *arena, Library *library, const File *file) {
    FOR_EACH (const AtomEdge, edge, file->atom_edges)
        PUSH(arena, library->edges,
             (Edge){.from = file->skill,
                    .to = file->skill,
                    .from_atom = edge->from,
                    .to_atom = edge->to,
                    .verb = edge->verb,
                    .origin = ORIGIN_STATED,
                    .weight = 1,
                    .place = {file, edge->at, edge->at}});
}

static void add_records(Arena *arena, const Library *library, Artifact *artifact) {
    for (uint32_t i = artifact->edges.count; i < library->edges.count; i++)
        PUSH(arena, artifact->edges, edge_record(&library->edges.items[i]));
}

void record_edges(Run *run, Library *library, Artifact *artifact) {
    FOR_EACH (File *, file, library->files)
        add_atom_edges(run->arena, library, *file);
    library_merge_edges(library);
    add_records(run->arena, library, artifact);
    FOR_EACH (const Edge, edge, library->edges) {
        if (edge->from_atom)
            edge->from_atom->flags |= ATOM_LINKED;
        if (edge->to_atom)
            edge->to_atom->flags |= ATOM_LINKED;
    }
}

/* As library_merge_edges has them. Adding 1 puts NONE first. */
static int compare_meanings(const EdgeRecord *a, const EdgeRecord *b) {
    int order = a->from != b->from ? ORDER(a->from, b->from) : ORDER(a->verb, b->verb);
    order = order ? order : ORDER(a->from_atom + 1, b->from_atom + 1);
    order = order ? order : ORDER(a->to, b->to);
    return order ? order : ORDER(a->to_atom + 1, b->to_atom + 1);
}

static int compare_records(const void *left, const void *right) {
    const EdgeRecord *a = left, *b = right;
    int order = compare_meanings(a, b);
    return order ? order : ORDER(a->origin, b->origin);
}

void emit_edges(Run *run, const Library *library, Artifact *artifact) {
    SkillRecord *skills = (void *)artifact->sections[SECTION_SKILLS].data;
    add_records(run->arena, library, artifact);
    SORT(artifact->edges, compare_records);
    EdgeRecord *edges = artifact->edges.items;
    uint32_t count = 0;
    FOR_EACH (const EdgeRecord, edge, artifact->edges) {
        if (count && compare_meanings(&edges[count - 1], edge) == 0)
            continue;
        skills[edge->from].edges.count++;
        skills[edge->to].incoming.count++;
        edges[count++] = *edge;
    }
    artifact->edges.count = count;
    uint32_t *incoming = NEW_ARRAY(run->arena, uint32_t, count);
    for (uint32_t i = 0, leaving = 0, arriving = 0; i < library->skills.count; i++) {
        SkillRecord *skill = &skills[i];
        skill->edges.first = leaving;
        leaving += skill->edges.count;
        arriving += skill->incoming.count;
        skill->incoming.first = arriving; /* moves back to the start as it is filled */
    }
    for (unsigned verb = VERB_COUNT; verb-- > 0;)
        for (uint32_t i = count; i-- > 0;)
            if (edges[i].verb == verb)
                incoming[--skills[edges[i].to].incoming.first] = i;
    artifact->sections[SECTION_EDGES] = SECTION_OF(edges, count);
    artifact->sections[SECTION_INCOMING] = SECTION_OF(incoming, count);
}
