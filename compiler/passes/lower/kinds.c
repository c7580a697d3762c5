/* Infers each atom's kind from its heading, its wording and its structure. */
#include "compiler/passes/lower/lower.h"
#include "compiler/passes/lower/wording.h"

#define MAX_LABEL_SIZE 48
#define MAX_BINDING_LEVEL 2
/* Binding rules come with every use of a skill, so guessed ones may take only about 500 tokens. */
#define MAX_GUESSED_BINDING_SIZE 2000

typedef struct {
    uint32_t items, steps, rules, boxes, labels; /* counts of list items */
    uint32_t local_links, web_links;
    size_t code_size, table_size;
} Shape;

typedef struct {
    uint32_t statements, actions, advice; /* counts of items and paragraphs */
} Moods;

static void measure_item(Shape *shape, const Block *block, Slice text) {
    Slice content = markdown_strip_containers(text);
    shape->items++;
    shape->steps += block->type == BLOCK_STEP;
    shape->rules += opens_with_rule(content);
    shape->labels += slice_starts_with(content, SLICE("**"));
    shape->boxes +=
        slice_starts_with(content, SLICE("[ ] ")) || slice_starts_caseless(content, SLICE("[x] "));
    if (!slice_starts_with(content, SLICE("[")))
        return;
    Slice first_line = slice_take(&content, '\n');
    size_t target = slice_find(first_line, SLICE("]("));
    bool is_web = slice_starts_with(slice_from(first_line, target), SLICE("](http"));
    shape->web_links += is_web;
    shape->local_links += !is_web && target < first_line.size;
}

/* "**Spacing**: Leave room ..." has the mood of what follows its label. */
static void measure_mood(Moods *moods, Slice text) {
    Slice line = slice_take(&text, '\n');
    size_t colon = slice_find_byte(slice_range(line, 0, MAX_LABEL_SIZE), ':');
    Mood mood = mood_of(line);
    bool is_definition = slice_find_byte(line, '`') < colon; /* "`path`: Find the file here" */
    if (!mood && !is_definition && colon < MIN(line.size, MAX_LABEL_SIZE)) {
        Slice rest = strip_decoration(slice_from(line, colon + 1));
        if (!rest.size)
            return;
        mood = mood_of(rest);
    }
    moods->statements += mood == MOOD_STATEMENT;
    moods->actions += mood == MOOD_ACTION;
    moods->advice += mood == MOOD_ADVICE;
}

static Moods measure_moods(const Atom *atom) {
    Moods moods = {0};
    const Block *blocks = atom->file->markdown.blocks.items + atom->blocks.first;
    for (const Block *block = blocks; block < blocks + atom->blocks.count; block++)
        if (block_is_item(block) || block->type == BLOCK_PARAGRAPH)
            measure_mood(&moods, block_text(atom->file, block));
    return moods;
}

static Shape measure(const Atom *atom) {
    Shape shape = {0};
    const Block *blocks = atom->file->markdown.blocks.items + atom->blocks.first;
    for (const Block *block = blocks; block < blocks + atom->blocks.count; block++) {
        Slice text = block_text(atom->file, block);
        shape.code_size += block->type == BLOCK_CODE ? text.size : 0;
        shape.table_size += block->type == BLOCK_TABLE ? text.size : 0;
        if (block_is_item(block))
            measure_item(&shape, block, text);
    }
    return shape;
}

static void decide(Atom *atom, Kind kind, const char *reason) {
    atom->kind = kind;
    atom->reason = reason;
}

/* There, "Create charts from ..." describes what the skill does. */
static bool is_introduction(const Atom *atom) {
    return atom->part == 1 &&
           (atom->level < 2 || slice_is_any(atom->heading, "overview purpose introduction goal"));
}

/* Authors also number their tips, and lists of "**Thing**: what it is". */
static bool has_steps(const Atom *atom, const Shape *shape) {
    if (shape->steps && (atom->flags & ATOM_CONTINUES) && atom[-1].kind == KIND_METHOD)
        return true;
    if (shape->steps < 2)
        return false;
    Moods moods = measure_moods(atom);
    return moods.actions || (atom->flags & ATOM_CODE) ||
           (moods.advice < 2 && shape->labels * 2 <= shape->items);
}

static void infer_from_moods(Atom *atom, const Shape *shape) {
    Moods moods = measure_moods(atom);
    uint32_t told = moods.actions + moods.advice;
    bool tells = told > moods.statements || (shape->code_size && told == moods.statements);
    if (told > moods.statements && moods.advice > moods.actions)
        decide(atom, KIND_PATTERN, "most of it gives advice");
    else if (tells && moods.actions)
        decide(atom, KIND_METHOD, "most of it tells what to do");
    else if (shape->code_size * 3 > atom->end - atom->body)
        decide(atom, KIND_EXAMPLE, "it is code with a few words about it");
    else
        decide(atom, KIND_FACT, "nothing marks it as anything else");
}

static void infer_from_shape(Atom *atom, const Shape *shape) {
    uint32_t half = shape->items / 2, size = atom->end - atom->body;
    if (shape->local_links > half)
        decide(atom, KIND_INDEX, "it is a list of links within the library");
    else if (shape->web_links > half)
        decide(atom, KIND_SOURCE, "it is a list of links to the web");
    else if (has_steps(atom, shape))
        decide(atom, KIND_METHOD, "it has numbered steps");
    else if (shape->code_size * 2 > size)
        decide(atom, KIND_EXAMPLE, "it is mostly code");
    else if (shape->table_size * 2 > size)
        decide(atom, KIND_FACT, "it is mostly a table");
    else if (is_introduction(atom))
        decide(atom, KIND_FACT, "it introduces its subject");
    else
        infer_from_moods(atom, shape);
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
    else if (shape.boxes > shape.items / 2 && (!cue || cue->kind == KIND_PATTERN))
        decide(atom, KIND_CHECK, "it is a list of boxes to tick");
    else if ((atom - (atom->part - 1))->step.size && (!cue || cue->kind != KIND_CHECK))
        decide(atom, KIND_METHOD, "it is a step of a procedure");
    else if (cue && (cue->kind != KIND_INDEX || shape.web_links <= shape.items / 2))
        decide(atom, cue->kind, cue->reason);
    else
        infer_from_shape(atom, &shape);
}

/* A file's title is about all of it, so it says nothing of one atom. */
static const HeadingCue *section_cue(const CueIndex *index, const Atom *atom,
                                     const HeadingCue *const *earlier) {
    const HeadingCue *cue = atom->level > 1 ? find_heading_cue(index, atom->heading) : NULL;
    /* Outside SKILL.md, "When to use X" compares techniques, and leads nowhere. */
    if (cue && cue->kind == KIND_INDEX && !file_is_entry(atom->file) &&
        slice_starts_caseless(atom->heading, SLICE("when")) &&
        !has_phrase(atom->heading, PHRASES("skill")))
        cue = NULL;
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
