/* Infers each atom's kind from its heading, its wording and its structure. */
#include "compiler/passes/lower/lower.h"
#include "compiler/passes/lower/wording.h"

#define MAX_BINDING_LEVEL 2
/* Binding rules come with every use of a skill, so guessed ones may take only about 500 tokens. */
#define MAX_GUESSED_BINDING_SIZE 2000

typedef struct {
    uint32_t items, steps, rules, boxes; /* counts of list items */
    uint32_t local_links, web_links;
    size_t code_size;
} Shape;

static void measure_item(Shape *shape, const Block *block, Slice text) {
    Slice content = markdown_strip_containers(text);
    Slice first_line = slice_range(content, 0, slice_find_byte(content, '\n'));
    shape->items++;
    shape->steps += block->type == BLOCK_STEP;
    shape->rules += opens_with_rule(text);
    shape->boxes += slice_starts_with(content, SLICE("[ ] "));
    if (!slice_starts_with(content, SLICE("[")))
        return;
    size_t target = slice_find(first_line, SLICE("]("));
    bool is_web = slice_starts_with(slice_from(first_line, target), SLICE("](http"));
    shape->web_links += is_web;
    shape->local_links += !is_web && target < first_line.size;
}

static Shape measure(const Atom *atom) {
    Shape shape = {0};
    const Block *blocks = atom->file->markdown.blocks.items + atom->blocks.first;
    for (const Block *block = blocks; block < blocks + atom->blocks.count; block++)
        if (block->type == BLOCK_CODE)
            shape.code_size += block->end - block->start;
        else if (block->type == BLOCK_BULLET || block->type == BLOCK_STEP)
            measure_item(&shape, block, block_text(atom->file, block));
    return shape;
}

static void decide(Atom *atom, Kind kind, const char *reason) {
    atom->kind = kind;
    atom->reason = reason;
}

static void infer_from_shape(Atom *atom, const Shape *shape) {
    uint32_t half = shape->items / 2;
    if (shape->boxes > half)
        decide(atom, KIND_CHECK, "it is a list of boxes to tick");
    else if (shape->local_links > half)
        decide(atom, KIND_INDEX, "it is a list of links within the library");
    else if (shape->web_links > half)
        decide(atom, KIND_SOURCE, "it is a list of links to the web");
    else if (shape->steps > 1)
        decide(atom, KIND_METHOD, "it has numbered steps");
    else if (shape->code_size * 2 > atom->end - atom->body)
        decide(atom, KIND_EXAMPLE, "it is mostly code");
    else
        decide(atom, KIND_FACT, "nothing marks it as anything else");
}

static void infer(Atom *atom, const HeadingCue *cue) {
    if (!atom->blocks.count) {
        decide(atom, KIND_INDEX, "it has no body");
        return;
    }
    const Block *first = &atom->file->markdown.blocks.items[atom->blocks.first];
    Shape shape = measure(atom);
    bool may_be_rule = !cue || (cue->kind != KIND_INDEX && cue->kind != KIND_EXAMPLE);
    if (may_be_rule && (first->type == BLOCK_PARAGRAPH || first->type == BLOCK_QUOTE) &&
        opens_with_rule(block_text(atom->file, first)))
        decide(atom, KIND_RULE, "it opens as a rule does");
    else if (may_be_rule && shape.rules > shape.items / 2)
        decide(atom, KIND_RULE, "most of its items are rules");
    else if (cue)
        decide(atom, cue->kind, cue->reason);
    else
        infer_from_shape(atom, &shape);
}

/* A file's title is about all of it, so it says nothing of one atom. */
static const HeadingCue *section_cue(const CueIndex *index, const Atom *atom,
                                     const HeadingCue *const *earlier) {
    const HeadingCue *cue = atom->level > 1 ? find_heading_cue(index, atom->heading) : NULL;
    const HeadingCue *outer = atom->parent == NONE ? NULL : earlier[atom->parent];
    return !cue && outer && outer->is_inherited ? outer : cue;
}

/* A rule that sits deep in one topic is about that topic alone. */
static bool seems_to_bind(const Atom *atom, const HeadingCue *cue, uint32_t *room) {
    uint32_t size = atom->end - atom->body;
    if (size > *room || (atom->level > MAX_BINDING_LEVEL && !(cue && cue->kind == KIND_RULE)))
        return false;
    *room -= size;
    return true;
}

void infer_kinds(Worker *worker, File *file) {
    const HeadingCue **cues = NEW_ARRAY(&worker->scratch, const HeadingCue *, file->atoms.count);
    CueIndex index;
    index_heading_cues(&index);
    uint32_t room = MAX_GUESSED_BINDING_SIZE;
    for (uint32_t i = 0; i < file->atoms.count; i++) {
        Atom *atom = &file->atoms.items[i];
        cues[i] = atom->part > 1 ? cues[i - 1] : section_cue(&index, atom, cues);
        bool is_declared = atom->flags & ATOM_KIND_DECLARED;
        if (!is_declared)
            infer(atom, cues[i]);
        if (atom->kind == KIND_RULE && file_is_entry(file) &&
            (is_declared || seems_to_bind(atom, cues[i], &room)))
            atom->flags |= ATOM_BINDING;
    }
}
