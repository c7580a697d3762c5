/* Finds the sections that are steps. "Step 2" always is; "2. Deploy" only if it is in a procedure,
 * since authors also number their features, tips and patterns. */
#include "compiler/model/steps.h"
#include "compiler/passes/lower/lower.h"

typedef struct {
    uint32_t numbered, actions; /* counts of its subsections */
} Children;

static Slice bare_number(const Atom *atom) {
    Numbering numbering = numbering_of(atom->heading, "");
    Slice rest = slice_from(atom->heading, numbering.written.size);
    bool is_whole = slice_find_byte(numbering.written, '.') == numbering.written.size;
    return is_whole && rest.size > 2 && is_one_of(rest.data[0], ".):") ? numbering.written
                                                                       : SLICE("");
}

/* "Core Capabilities" holds things of one kind, in no order. */
static bool names_several(Slice heading) {
    return has_phrase(heading, PHRASES("workflows", "patterns", "practices", "principles", "tips",
                                       "rules", "examples", "optimi*", "troubleshooting")) ||
           (slice_ends_with(heading, SLICE("s")) &&
            !has_phrase(heading, PHRASES("steps", "phases", "stages", "instructions", "process")));
}

static bool holds_procedure(const Atom *parent, Children children) {
    if (children.numbered < 2 || names_several(parent->heading))
        return false;
    return (parent->level > 1 && names_procedure(parent->heading)) ||
           children.actions * 3 >= children.numbered * 2;
}

static void set_step(Atom *atom, Slice step) {
    size_t start = step.size ? (size_t)(step.data - atom->heading.data) : 0;
    if (start + step.size <= UINT16_MAX) {
        atom->step.start = (uint16_t)start;
        atom->step.size = (uint16_t)step.size;
    }
}

void mark_steps(Worker *worker, File *file) {
    Children *children = NEW_ARRAY(&worker->scratch, Children, file->atoms.count);
    FOR_EACH (Atom, atom, file->atoms) {
        if (atom->part > 1)
            continue;
        Numbering numbering = numbering_of(strip_decoration(atom->heading), STEP_WORDS);
        Slice number = bare_number(atom);
        if (numbering.word.size) {
            set_step(atom, numbering.written);
        } else if (number.size && atom->parent != NONE) {
            children[atom->parent].numbered++;
            children[atom->parent].actions +=
                mood_of(slice_from(atom->heading, number.size + 1)) == MOOD_ACTION;
        }
    }
    FOR_EACH (Atom, atom, file->atoms)
        if (atom->part == 1 && !atom->step.size && atom->parent != NONE &&
            holds_procedure(&file->atoms.items[atom->parent], children[atom->parent]))
            set_step(atom, bare_number(atom));
}
