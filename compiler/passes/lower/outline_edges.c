/*
 * The edges that a file's outline gives. Each section is held against the one before it under the
 * same heading, and against that heading: the next step, the other option, the right way after the
 * wrong one, the check or example of a method. An edge meets a section at its first atom.
 */
#include "compiler/model/steps.h"
#include "compiler/passes/lower/lower.h"

#define OPTION_WORDS "option method approach alternative 方案 方式 方法"
#define MAX_CHECK_TITLE 48
#define STEPS_REACH 3 /* blocks, within which a procedure begins its list */
#define CHECK_REACH 3 /* sections between a procedure and its check */

typedef struct {
    Atom *before, *after; /* the sections beside it, under the same heading */
    bool holds_steps;
} Relatives;

typedef struct {
    Arena *arena;
    File *file;
    Relatives *relatives; /* by the atom that opens each */
} Outline;

static Relatives *relatives_of(const Outline *o, const Atom *atom) {
    return &o->relatives[atom - o->file->atoms.items];
}

static Atom *parent_of(const Atom *atom) {
    return atom->parent == NONE ? NULL : &atom->file->atoms.items[atom->parent];
}

/* It is placed at whichever end is written later. */
static void link(const Outline *o, Atom *from, Verb verb, Atom *to, const char *reason) {
    PUSH(o->arena, o->file->atom_edges,
         (AtomEdge){from, to, verb, MAX(from->start, to->start), .reason = reason});
}

/* "2a" and "2b" are as often two ways as two steps. */
static bool comes_next(Numbering first, Numbering second) {
    if (!first.number.size || !second.number.size || !slice_equal_caseless(first.word, second.word))
        return false;
    return second.rank == first.rank + 1 ||
           (second.rank == first.rank && slice_compare(first.number, second.number) < 0 &&
            ascii_is_digit(second.number.data[second.number.size - 1]));
}

static void link_step(const Outline *o, Atom *step) {
    Atom *before = relatives_of(o, step)->before;
    while (before && !before->step.size)
        before = relatives_of(o, before)->before;
    if (before && comes_next(numbering_of(atom_step(before), STEP_WORDS),
                             numbering_of(atom_step(step), STEP_WORDS)))
        link(o, before, VERB_PRECEDES, step, "they are numbered steps");
}

/* A long procedure is cut into parts, between two items or before a "**Step 4**". */
static void link_part(const Outline *o, Atom *part) {
    if (!part->blocks.count || part->kind != KIND_METHOD || part[-1].kind != KIND_METHOD)
        return;
    const Block *first = &o->file->markdown.blocks.items[part->blocks.first];
    Slice text = strip_decoration(block_text(o->file, first));
    Numbering numbering = numbering_of(text, STEP_WORDS);
    bool is_in_procedure = names_procedure(part->heading) || mood_of(text) == MOOD_ACTION;
    if ((first->type == BLOCK_STEP && first->continues_list && is_in_procedure) ||
        (numbering.word.size && numbering.rank > 1 &&
         slice_contains(atom_body(part - 1), numbering.word)))
        link(o, part - 1, VERB_PRECEDES, part, "the numbered steps go on");
}

static void link_rivals(const Outline *o, Atom *first, Atom *second) {
    Numbering option = numbering_of(strip_decoration(second->heading), OPTION_WORDS);
    if (first->is_counterexample && !second->is_counterexample)
        link(o, first, VERB_CONTRADICTS, second, "they are a wrong way and the right one");
    else if (option.word.size &&
             comes_next(numbering_of(strip_decoration(first->heading), OPTION_WORDS), option))
        link(o, first, VERB_ALTERNATIVE_TO, second, "they are numbered options");
}

static bool is_procedure(const Outline *o, const Atom *atom) {
    if (relatives_of(o, atom)->holds_steps)
        return true;
    if (atom->kind != KIND_METHOD || atom->step.size ||
        has_phrase(atom->heading, PHRASES("troubleshooting", "common")))
        return false;
    const Block *blocks = o->file->markdown.blocks.items + atom->blocks.first;
    for (uint32_t i = 0; i < MIN(atom->blocks.count, STEPS_REACH); i++)
        if (blocks[i].type == BLOCK_STEP)
            return true;
    return names_procedure(atom->heading);
}

/* It looks at a result, unlike a "Pre-flight checklist" or "Validate the input". */
static bool is_final_check(const Atom *atom) {
    Slice title = slice_from(strip_decoration(atom->heading), atom->step.size);
    return title.size && title.size <= MAX_CHECK_TITLE &&
           (atom->step.size || !ascii_is_digit(*title.data)) &&
           has_phrase(title, PHRASES("verify", "verification", "validate", "validation$",
                                     "validation check*", "checklist$", "quality check*",
                                     "final check*", "success criteria", "acceptance criteria",
                                     "exit criteria", "definition of done", "验证")) &&
           !has_phrase(title, PHRASES("pre-*", "before", "input*", "prerequisite*"));
}

static void link_check(const Outline *o, Atom *check) {
    Atom *parent = parent_of(check), *before = relatives_of(o, check)->before;
    if (check->step.size) {
        if (before && before->step.size && !relatives_of(o, check)->after && parent &&
            parent->level > 1)
            link(o, parent, VERB_VALIDATES_WITH, check, "its last step is a check");
        return;
    }
    if (parent && parent->level > 1 && (parent->step.size || is_procedure(o, parent))) {
        link(o, parent, VERB_VALIDATES_WITH, check, "the check stands under it");
        return;
    }
    for (unsigned i = 0; before && i < CHECK_REACH; i++, before = relatives_of(o, before)->before)
        if (is_procedure(o, before)) {
            link(o, before, VERB_VALIDATES_WITH, check, "the check follows the procedure");
            return;
        }
}

static void link_example(const Outline *o, Atom *example) {
    Atom *parent = parent_of(example);
    if (parent && parent->level > 1 && parent->blocks.count && example->blocks.count &&
        (parent->kind == KIND_METHOD || parent->kind == KIND_RULE || parent->kind == KIND_PATTERN))
        link(o, parent, VERB_VALIDATES_WITH, example, "the example stands under it");
}

static bool names_prerequisites(const Atom *atom) {
    return atom->level > 1 &&
           has_phrase(atom->heading, PHRASES("prerequisite*", "pre-requisite*", "precondition*",
                                             "before you begin", "before you start", "前置条件"));
}

/* They hold for the outermost steps that follow, or else for the first procedure. */
static void link_prerequisites(const Outline *o, Atom *needed) {
    Atom *procedure = NULL, *end = o->file->atoms.items + o->file->atoms.count;
    uint32_t count = o->file->atom_edges.count;
    for (Atom *atom = relatives_of(o, needed)->after; atom && atom < end; atom++) {
        if (atom->level < needed->level || (atom->part == 1 && names_prerequisites(atom)))
            break;
        const Atom *parent = parent_of(atom);
        if (atom->step.size && !(parent && parent->step.size))
            link(o, atom, VERB_REQUIRES, needed, "the step comes after its prerequisites");
        else if (!procedure && atom->part == 1 && is_procedure(o, atom))
            procedure = atom;
    }
    if (procedure && count == o->file->atom_edges.count)
        link(o, procedure, VERB_REQUIRES, needed, "the procedure comes after its prerequisites");
}

static Relatives *find_relatives(Arena *scratch, const File *file) {
    Relatives *relatives = NEW_ARRAY(scratch, Relatives, file->atoms.count);
    Atom **last_under = NEW_ARRAY(scratch, Atom *, file->atoms.count + 1);
    for (uint32_t i = 0; i < file->atoms.count; i++) {
        Atom *atom = &file->atoms.items[i];
        if (atom->part > 1 || !atom->level)
            continue;
        Atom **last = &last_under[MIN(atom->parent, file->atoms.count)];
        if (*last && (*last)->level == atom->level) {
            relatives[i].before = *last;
            relatives[*last - file->atoms.items].after = atom;
        }
        *last = atom;
        if (atom->step.size && atom->parent != NONE)
            relatives[atom->parent].holds_steps = true;
    }
    return relatives;
}

void link_outline(Worker *worker, File *file) {
    Outline o = {file_arena(worker, file), file, find_relatives(&worker->scratch, file)};
    FOR_EACH (Atom, atom, file->atoms) {
        if (atom->part > 1) {
            link_part(&o, atom);
            continue;
        }
        if (atom->step.size)
            link_step(&o, atom);
        if (relatives_of(&o, atom)->before)
            link_rivals(&o, relatives_of(&o, atom)->before, atom);
        if (names_prerequisites(atom))
            link_prerequisites(&o, atom);
        else if (is_final_check(atom))
            link_check(&o, atom);
        else if (slice_starts_caseless(strip_decoration(atom->heading), SLICE("example")))
            link_example(&o, atom);
    }
}
