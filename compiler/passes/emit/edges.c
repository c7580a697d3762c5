/* Lays out the edges, and tells each skill and atom which are its own. */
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

void emit_edges(Run *run, Library *library, Artifact *artifact) {
    SkillRecord *skills = (void *)artifact->sections[SECTION_SKILLS].data;
    AtomRecord *atoms = (void *)artifact->sections[SECTION_ATOMS].data;
    FOR_EACH (File *, file, library->files)
        add_atom_edges(run->arena, library, *file);
    library_merge_edges(library);
    uint32_t count = library->edges.count, *incoming = NEW_ARRAY(run->arena, uint32_t, count);
    EdgeRecord *edges = NEW_ARRAY(run->arena, EdgeRecord, count);
    for (uint32_t i = 0; i < count; i++) {
        edges[i] = edge_record(&library->edges.items[i]);
        skills[edges[i].from].edges.count++;
        skills[edges[i].to].incoming.count++;
        if (edges[i].from_atom != NONE)
            atoms[edges[i].from_atom].flags |= ATOM_LINKED;
        if (edges[i].to_atom != NONE)
            atoms[edges[i].to_atom].flags |= ATOM_LINKED;
    }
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
