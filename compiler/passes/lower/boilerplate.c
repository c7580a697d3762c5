/* A section that opens with the same heading and words in many skills says little about any one. */
#include "compiler/passes/lower/lower.h"
#include "formats/base/hash.h"

#define OPENING_SIZE 28
#define MIN_SKILLS 12

typedef struct {
    uint64_t opening;
    Atom *atom;
} Opening;

typedef struct {
    const Skill *last;
    uint32_t count;
} Users;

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

void mark_boilerplate(Arena *arena, const Library *library) {
    ARRAY(Opening) openings = {0};
    FOR_EACH (Skill *, skill, library->skills)
        FOR_EACH (Atom, atom, skill_entry_file(*skill)->atoms)
            if (opens_with_prose(atom))
                PUSH(arena, openings, (Opening){hash_opening(atom), atom});
    Map first_with = {0};
    Users *users = NEW_ARRAY(arena, Users, openings.count);
    uint32_t *firsts = NEW_ARRAY(arena, uint32_t, openings.count);
    for (uint32_t i = 0; i < openings.count; i++) {
        const Opening *opening = &openings.items[i];
        uint32_t *first = map_at(arena, &first_with,
                                 (Slice){(const char *)&opening->opening, sizeof opening->opening});
        firsts[i] = *first = MIN(*first, i);
        users[*first].count += users[*first].last != opening->atom->file->skill;
        users[*first].last = opening->atom->file->skill;
    }
    for (uint32_t i = 0; i < openings.count; i++)
        if (users[firsts[i]].count >= MIN_SKILLS)
            openings.items[i].atom->flags |= ATOM_BOILERPLATE;
}
