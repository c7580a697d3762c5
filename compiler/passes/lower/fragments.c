/* Gives each atom a fragment that is unique in its file. */
#include "compiler/passes/lower/lower.h"
#include "compiler/syntax/anchors.h"
#include "formats/artifact/ids.h"

#define UNNAMED "section" /* for a heading with no letter in it */

typedef struct {
    Atom *atom; /* that opens it */
    Slice slug, fragment;
    bool is_derivable;  /* the slug comes from the heading, so it need not be stored */
    uint32_t qualifier; /* the atom whose slug would be put in front next, or NONE */
} Named;

typedef struct {
    Worker *worker;
    File *file;
    Named *by_atom;   /* filled where an atom opens a section */
    Map explicit_ids; /* to atoms */
    bool has_repeats; /* as qualify_repeats last saw them */
} Naming;

static void collect_explicit_ids(Naming *n) {
    FOR_EACH (Atom, atom, n->file->atoms) {
        if (!(atom->flags & ATOM_EXPLICIT_ID))
            continue;
        uint32_t *first = map_at(&n->worker->scratch, &n->explicit_ids, atom->fragment);
        if (*first == NONE) {
            *first = (uint32_t)(atom - n->file->atoms.items);
            continue;
        }
        Diagnostic *diagnostic =
            report(n->worker, CODE_DUPLICATE_ID, place_of(n->file, atom->fragment),
                   "the id '%.*s' is used twice in this file", SLICE_ARGS(atom->fragment));
        add_note(n->worker, diagnostic, place_of(n->file, n->file->atoms.items[*first].fragment),
                 "first used here");
        add_help(n->worker, diagnostic, "rename one of them");
        atom->flags &= (uint8_t)~ATOM_EXPLICIT_ID;
    }
}

static bool is_anothers_id(const Naming *n, const Named *section) {
    uint32_t owner = map_get(&n->explicit_ids, section->fragment);
    return owner != NONE && &n->file->atoms.items[owner] != section->atom;
}

/* Every repeat is qualified, the first too, so that reordering sections renames none. */
static bool qualify_repeats(Naming *n) {
    Arena *scratch = &n->worker->scratch;
    Named *end = n->by_atom + n->file->atoms.count;
    Map repeats = map_for(scratch, n->file->atoms.count); /* 0 for a fragment seen once */
    bool may_repeat = n->explicit_ids.count;
    for (Named *section = n->by_atom; section < end; section++)
        may_repeat |= section->atom && ++*map_at(scratch, &repeats, section->fragment);
    bool changed = n->has_repeats = false;
    for (Named *section = n->by_atom; may_repeat && section < end; section++) {
        if (!section->atom ||
            (map_get(&repeats, section->fragment) == 0 && !is_anothers_id(n, section)))
            continue;
        n->has_repeats = true;
        if (section->qualifier == NONE)
            continue;
        const Named *parent = &n->by_atom[section->qualifier];
        section->fragment = slice_of(arena_format(scratch, "%.*s/%.*s", SLICE_ARGS(parent->slug),
                                                  SLICE_ARGS(section->fragment)));
        section->qualifier = parent->atom->parent;
        changed = true;
    }
    return changed;
}

/* What still repeats is numbered, as GitHub does. */
static void number_repeats(Naming *n) {
    Arena *scratch = &n->worker->scratch;
    Map used = {0}; /* to the last number tried */
    for (Named *section = n->by_atom; section < n->by_atom + n->file->atoms.count; section++) {
        Slice base = section->fragment;
        while (section->atom &&
               (map_get(&used, section->fragment) != NONE || is_anothers_id(n, section))) {
            uint32_t *number = map_at(scratch, &used, base);
            *number = *number == NONE ? 1 : *number + 1;
            section->fragment =
                slice_of(arena_format(scratch, "%.*s-%u", SLICE_ARGS(base), *number));
        }
        if (section->atom)
            *map_at(scratch, &used, section->fragment) = 0;
    }
}

static Named name_by_heading(Arena *scratch, Atom *atom) {
    Buffer anchor = arena_buffer(scratch);
    bool is_derivable = anchor_add(&anchor, atom->heading) && anchor.size;
    Slice slug = buffer_slice(&anchor);
    Named section = {atom, slug, slug, is_derivable, atom->parent};
    if (!slug.size)
        section.slug = section.fragment = atom->level ? SLICE(UNNAMED) : SLICE(PREAMBLE_FRAGMENT);
    return section;
}

void name_atoms(Worker *worker, File *file) {
    Naming n = {worker, file, .by_atom = NEW_ARRAY(&worker->scratch, Named, file->atoms.count)};
    collect_explicit_ids(&n);
    for (uint32_t i = 0; i < file->atoms.count; i++)
        if (file->atoms.items[i].part == 1)
            n.by_atom[i] = name_by_heading(&worker->scratch, &file->atoms.items[i]);
    while (qualify_repeats(&n))
        continue;
    if (n.has_repeats)
        number_repeats(&n);

    Slice fragment = {0};
    for (uint32_t i = 0; i < file->atoms.count; i++) {
        const Named *section = &n.by_atom[i];
        if (section->atom && section->is_derivable && slice_equal(section->fragment, section->slug))
            fragment = SLICE("");
        else if (section->atom)
            fragment = slice_of(arena_string(file_arena(worker, file), section->fragment));
        if (!(file->atoms.items[i].flags & ATOM_EXPLICIT_ID))
            file->atoms.items[i].fragment = fragment;
    }
}
