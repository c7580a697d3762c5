/* A section that opens with the same heading and words in many skills says little about any one. */
#include "compiler/passes/lower/lower.h"
#include "formats/base/hash.h"

#define OPENING_SIZE 28
#define MIN_SKILLS 12

typedef struct {
    uint64_t opening;
    Atom *atom;
} Opening;

/* Only prose counts: tables and code of the same form often hold quite different facts. */
static bool opens_with_prose(const Atom *atom) {
    return atom->part == 1 && atom->blocks.count && !(atom->flags & ATOM_KIND_DECLARED) &&
           atom->file->markdown.blocks.items[atom->blocks.first].type == BLOCK_PARAGRAPH;
}

static uint64_t hash_opening(const Atom *atom) {
    Slice words = slice_range(atom_body(atom), 0, OPENING_SIZE);
    return hash_bytes(atom->heading.data, atom->heading.size) * 31 +
           hash_bytes(words.data, words.size);
}

static int compare_openings(const void *left, const void *right) {
    const Opening *a = left, *b = right;
    return a->opening != b->opening ? ORDER(a->opening, b->opening)
                                    : ORDER(a->atom->file->index, b->atom->file->index);
}

void mark_boilerplate(Arena *arena, const Library *library) {
    ARRAY(Opening) openings = {0};
    FOR_EACH (Skill *, skill, library->skills)
        FOR_EACH (Atom, atom, skill_entry_file(*skill)->atoms)
            if (opens_with_prose(atom))
                PUSH(arena, openings, (Opening){hash_opening(atom), atom});
    SORT(openings, compare_openings);
    const Opening *all = openings.items;
    for (uint32_t first = 0, end = 0; first < openings.count; first = end) {
        uint32_t skills = 1;
        while (++end < openings.count && all[end].opening == all[first].opening)
            skills += all[end].atom->file != all[end - 1].atom->file;
        for (uint32_t i = first; i < end && skills >= MIN_SKILLS; i++)
            all[i].atom->flags |= ATOM_BOILERPLATE;
    }
}
