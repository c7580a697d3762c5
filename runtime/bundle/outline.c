#include "runtime/bundle/outline.h"

#include "runtime/artifact/edges.h"

#define MAX_LOOK_BACK 64 /* edges, for the step before */

Range entry_atoms(Cursor *cursor, uint32_t skill) {
    return file_at(cursor, skill_at(cursor, skill)->files.first)->atoms;
}

uint32_t section_of(Cursor *cursor, uint32_t atom) {
    return atom - MIN(atom_at(cursor, atom)->part - 1U, atom);
}

uint32_t section_end(Cursor *cursor, uint32_t atom) {
    const AtomRecord *first = atom_at(cursor, atom);
    if (first->part != 1 || !first->level || (first->flags & ATOM_EXPLICIT_ID))
        return atom + 1;
    uint32_t end = range_end(file_at(cursor, file_of_atom(cursor, atom))->atoms);
    while (++atom < end) {
        const AtomRecord *next = atom_at(cursor, atom);
        if (next->part == 1 && next->level <= first->level)
            break;
    }
    return atom;
}

uint32_t tokens_in(Cursor *cursor, Range atoms) {
    uint32_t tokens = 0;
    for (uint32_t atom = atoms.first; atom < range_end(atoms); atom++)
        tokens += atom_at(cursor, atom)->tokens;
    return tokens;
}

bool says_something(Cursor *cursor, const SkillRecord *skill, uint32_t atom) {
    const AtomRecord *record = atom_at(cursor, atom);
    if (record->tokens > 1 || record->summary_size || record->level < 2)
        return record->tokens > 1 || record->summary_size;
    const AtomRecord *next = range_holds(skill->atoms, atom + 1) ? atom_at(cursor, atom + 1) : NULL;
    return !next || (next->part == 1 && next->level <= record->level);
}

/* A heading such as "Step 2b" says so even if no edge meets it. "3. Deploy" is a bare number. */
static bool is_numbered(Slice heading, bool takes_bare_numbers) {
    Slice rest = heading;
    bool is_labelled = slice_is_any(slice_take(&rest, ' '), "step phase stage");
    rest = is_labelled ? rest : heading;
    size_t digits = 0;
    while (digits < rest.size && ascii_is_digit(rest.data[digits]))
        digits++;
    return digits && (is_labelled || (takes_bare_numbers && digits < rest.size &&
                                      is_one_of(rest.data[digits], ".):")));
}

/* Edges are sorted by the atom that they leave, so that from the step before stands close by. */
static bool is_in_chain(Cursor *cursor, const SkillRecord *skill, uint32_t atom) {
    Range own = edges_from(cursor, skill, VERB_PRECEDES, atom);
    uint32_t first = own.first - MIN(own.first - skill->edges.first, MAX_LOOK_BACK);
    for (uint32_t i = range_end(own); i-- > first;) {
        const EdgeRecord *edge = edge_at(cursor, i);
        if (edge->verb != VERB_PRECEDES)
            break;
        if (edge->from == edge->to && (edge->from_atom == atom || edge->to_atom == atom))
            return true;
    }
    return false;
}

static bool is_step(Cursor *cursor, const SkillRecord *skill, uint32_t atom,
                    bool takes_bare_numbers) {
    const AtomRecord *record = atom_at(cursor, atom);
    if ((record->flags & ATOM_LINKED) && is_in_chain(cursor, skill, atom))
        return true;
    return record->level > 1 && is_numbered(atom_heading(cursor, record), takes_bare_numbers);
}

/* The outermost step that is or holds the atom, or NONE. Bare numbers count only in SKILL.md. */
static uint32_t step_of(Cursor *cursor, const SkillRecord *skill, uint32_t atom,
                        bool takes_bare_numbers) {
    takes_bare_numbers &= range_holds(file_at(cursor, skill->files.first)->atoms, atom);
    uint32_t step = is_step(cursor, skill, atom, takes_bare_numbers) ? atom : NONE;
    for (uint32_t at = section_of(cursor, atom), back = 1; back; at -= back) {
        back = atom_at(cursor, at)->parent;
        if (at != atom && is_step(cursor, skill, at, takes_bare_numbers))
            step = at;
    }
    return step;
}

/* Format 1.0 has no edges between steps, so there a bare number is the best sign of one. */
bool is_in_procedure(Cursor *cursor, const SkillRecord *skill, uint32_t atom) {
    const Trailer *version = &cursor->library->trailer;
    return step_of(cursor, skill, atom, version->major == 1 && version->minor == 0) != NONE;
}

uint32_t sequence_of(Cursor *cursor, const SkillRecord *skill, uint32_t atom) {
    uint32_t step = step_of(cursor, skill, atom, true);
    if (step == NONE)
        return NONE;
    uint32_t back = atom_at(cursor, step)->parent;
    return back ? step - back
                : file_at(cursor, file_of_atom_among(cursor, skill->files, step))->atoms.first;
}
