#include "compiler/model/library.h"

void library_number(Arena *arena, Library *library) {
    library->files.count = 0;
    library->atom_count = 0;
    for (uint32_t i = 0; i < library->skills.count; i++) {
        Skill *skill = library->skills.items[i];
        skill->index = i;
        FOR_EACH (File *, file, skill->files) {
            (*file)->index = library->files.count;
            (*file)->first_atom = (uint32_t)library->atom_count;
            library->atom_count += (*file)->atoms.count;
            PUSH(arena, library->files, *file);
        }
    }
}

void library_assign_entries(const Library *library) {
    FOR_EACH (File *, file, library->files) {
        Entry *entry = (*file)->entry;
        if (!entry->file || (file_is_outside(entry->file) && !file_is_outside(*file)))
            entry->file = *file;
    }
}

/* Edges are sorted by the skill that they leave. */
static uint32_t *first_edges(Arena *arena, const Library *library) {
    uint32_t *first = NEW_ARRAY(arena, uint32_t, library->skills.count + 1);
    FOR_EACH (const Edge, edge, library->edges)
        first[edge->from->index + 1]++;
    for (uint32_t i = 0; i < library->skills.count; i++)
        first[i + 1] += first[i];
    return first;
}

void library_add_required(Arena *arena, const Library *library, bool *is_marked) {
    ARRAY(uint32_t) queue = {0};
    for (uint32_t i = 0; i < library->skills.count; i++)
        if (is_marked[i])
            PUSH(arena, queue, i);
    const uint32_t *first = first_edges(arena, library);
    for (uint32_t i = 0; i < queue.count; i++)
        for (uint32_t e = first[queue.items[i]]; e < first[queue.items[i] + 1]; e++) {
            const Edge *edge = &library->edges.items[e];
            if (edge_obliges(edge) && !is_marked[edge->to->index] && !edge->to->is_faulty) {
                is_marked[edge->to->index] = true;
                PUSH(arena, queue, edge->to->index);
            }
        }
}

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

void library_merge_edges(Library *library) {
    SORT(library->edges, compare_edges);
    uint32_t kept = 0;
    FOR_EACH (const Edge, edge, library->edges) {
        Edge *last = kept ? &library->edges.items[kept - 1] : NULL;
        if (!last || compare_meanings(last, edge) != 0)
            library->edges.items[kept++] = *edge;
        else if (last->origin == edge->origin) /* each repetition removes part of the doubt */
            last->weight += (1 - last->weight) * edge->weight;
    }
    library->edges.count = kept;
}
