/* The units linked together: every skill of a tree, and the edges between them. */
#ifndef COMPILER_MODEL_LIBRARY_H
#define COMPILER_MODEL_LIBRARY_H

#include "compiler/model/config.h"
#include "compiler/model/tree.h"
#include "compiler/model/unit.h"

typedef struct {
    Skill *from, *to;
    Atom *from_atom, *to_atom; /* NULL where it meets the skill as a whole */
    Verb verb;
    Origin origin;
    bool is_foreign; /* declared under a key of another tool's, so it never fails a default build */
    float weight;    /* in (0, 1] */
    Place place;     /* where it was written; for an inferred edge, the top of a SKILL.md */
} Edge;

/* A mounted skill that is left out for one of the library's own, which answers to its names. */
typedef struct {
    const char *path;
    Skill *by;
} Override;

typedef struct {
    Config config;
    Tree tree;
    ARRAY(Skill *) skills; /* by path */
    ARRAY(File *) files;   /* by skill */
    uint64_t atom_count;
    ARRAY(Arena) memories; /* of all skills that were compiled, also those since left out */
    ARRAY(Override) overrides;
    struct Names *names;
    ARRAY(Edge) edges;
} Library;

/* Fills `files` from the skills' own lists, and numbers skills, files and atoms. */
void library_number(Arena *arena, Library *library);

/* Tells each entry of the tree which stored file has its content. */
void library_assign_entries(const Library *library);

/* To the skills that are marked, adds all that they require and that have no errors. */
void library_add_required(Arena *arena, const Library *library, bool *is_marked);

static inline bool edge_obliges(const Edge *edge) {
    return edge->verb == VERB_REQUIRES && edge->origin != ORIGIN_INFERRED;
}

/* Sorts the edges as the artifact has them, and makes one of any that say the same. */
void library_merge_edges(Library *library);

#endif
