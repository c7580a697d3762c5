/* Lays out the edges, and tells each skill and atom which are its own. */
#include "compiler/passes/emit/emit.h"
#include "compiler/passes/resolve/resolve.h"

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

void emit_edges(Compilation *c) {
    SkillRecord *skills = (void *)c->sections[SECTION_SKILLS].data;
    AtomRecord *atoms = (void *)c->sections[SECTION_ATOMS].data;
    merge_edges(c);
    uint32_t count = c->edges.count, *incoming = NEW_ARRAY(c->arena, uint32_t, count);
    EdgeRecord *edges = NEW_ARRAY(c->arena, EdgeRecord, count);
    for (uint32_t i = 0; i < count; i++) {
        edges[i] = edge_record(&c->edges.items[i]);
        skills[edges[i].from].edges.count++;
        skills[edges[i].to].incoming.count++;
        if (edges[i].from_atom != NONE)
            atoms[edges[i].from_atom].flags |= ATOM_LINKED;
        if (edges[i].to_atom != NONE)
            atoms[edges[i].to_atom].flags |= ATOM_LINKED;
    }
    for (uint32_t i = 0, leaving = 0, arriving = 0; i < c->skills.count; i++) {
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
    c->sections[SECTION_EDGES] = SECTION_OF(edges, count);
    c->sections[SECTION_INCOMING] = SECTION_OF(incoming, count);
}
