/*
 * Cuts a file into atoms: at each heading and annotation, around each free-standing rule, and
 * between the blocks of a long section. Sizes are in bytes, so that ids do not move when the token
 * estimate is recalibrated.
 */
#include "compiler/passes/lower/lower.h"

#define TARGET_SIZE 1400 /* about 350 tokens */
#define MIN_SIZE 300     /* no cut for length leaves less than this on either side */
#define MAX_LABEL_SIZE 80
#define MAX_LEVEL 6

typedef struct {
    Worker *worker;
    File *file;
    const Block *blocks;
    uint32_t count;
    uint32_t sections[MAX_LEVEL + 1]; /* the atom that opens the current section of each level */
} Splitter;

bool block_leads_in(const File *file, const Block *block) {
    const Block *next = block + 1;
    if (next == file->markdown.blocks.items + file->markdown.blocks.count ||
        next->type == BLOCK_HEADING)
        return false;
    if (next->type == BLOCK_CODE && (block->type == BLOCK_PARAGRAPH || block_is_item(block)))
        return true;
    if (block->type != BLOCK_PARAGRAPH)
        return false;
    Slice text = slice_trim(block_text(file, block));
    bool is_label = text.size < MAX_LABEL_SIZE && slice_starts_with(text, SLICE("**")) &&
                    slice_ends_with(text, SLICE("**")) && !opens_with_rule(text);
    while (text.size && is_one_of(text.data[text.size - 1], "*_"))
        text.size--;
    return is_label || slice_ends_with(text, SLICE(":")) || slice_ends_with(text, SLICE("："));
}

static bool is_annotation(const Splitter *s, uint32_t block) {
    return block < s->count && block_is_annotation(s->file, &s->blocks[block]);
}

static bool is_heading(const Splitter *s, uint32_t block) {
    return block < s->count && s->blocks[block].type == BLOCK_HEADING;
}

static bool must_cut_before(const Splitter *s, uint32_t block) {
    return block == s->count || is_heading(s, block) || is_annotation(s, block);
}

/* The end of the blocks that stay together from `block` on. */
static uint32_t unit_end(const Splitter *s, uint32_t block, bool whole_lists) {
    while (!must_cut_before(s, ++block)) {
        const Block *next = &s->blocks[block];
        if (next->type != BLOCK_BREAK && !(whole_lists && next->continues_list) &&
            !block_leads_in(s->file, next - 1))
            break;
    }
    return block;
}

static bool is_free_rule(const Splitter *s, uint32_t block) {
    BlockType type = s->blocks[block].type;
    return (type == BLOCK_PARAGRAPH || type == BLOCK_QUOTE) &&
           opens_with_rule(block_text(s->file, &s->blocks[block]));
}

static uint32_t size_between(const Splitter *s, uint32_t first, uint32_t end) {
    return s->blocks[end - 1].end - s->blocks[first].start;
}

static bool should_cut_for_length(const Splitter *s, uint32_t first, uint32_t at, uint32_t end) {
    const Block *block = &s->blocks[at];
    /* Half a procedure helps nobody, so steps hold together for longer. */
    uint32_t limit = TARGET_SIZE * (block->continues_list && block->type == BLOCK_STEP ? 2 : 1);
    bool is_small_rest = must_cut_before(s, end) && size_between(s, at, end) < MIN_SIZE;
    return size_between(s, first, at) >= MIN_SIZE && size_between(s, first, end) > limit &&
           !is_small_rest;
}

/* The end of the unannotated body that begins at `first`. */
static uint32_t plain_body_end(const Splitter *s, uint32_t first) {
    if (must_cut_before(s, first))
        return first;
    if (is_free_rule(s, first))
        return unit_end(s, first, true);
    uint32_t at = unit_end(s, first, false);
    while (!must_cut_before(s, at) && !is_free_rule(s, at)) {
        uint32_t end = unit_end(s, at, false);
        if (should_cut_for_length(s, first, at, end))
            break;
        at = end;
    }
    return at;
}

/* An annotation at a heading speaks for the section; elsewhere, for the block that follows. */
static uint32_t annotated_body_end(const Splitter *s, uint32_t first, bool at_heading) {
    if (!at_heading && !must_cut_before(s, first))
        return unit_end(s, first, true);
    while (!must_cut_before(s, first))
        first++;
    return first;
}

static void open_section(Splitter *s, Atom *atom, const Block *block) {
    const Heading *heading = &s->file->markdown.headings.items[block->heading];
    atom->heading = slice_trim(heading->title);
    atom->level = (uint8_t)heading->level;
    atom->part = 1;
    atom->parent = NONE;
    for (unsigned level = 1; level <= MAX_LEVEL; level++) {
        if (level < atom->level && s->sections[level] != NONE)
            atom->parent = s->sections[level];
        if (level >= atom->level)
            s->sections[level] = level == atom->level ? s->file->atoms.count : NONE;
    }
}

static uint32_t start_of(const Splitter *s, uint32_t block) {
    return block < s->count ? s->blocks[block].start : (uint32_t)s->file->text.size;
}

static void add_atom(Splitter *s, Atom atom, uint32_t first, uint32_t end) {
    atom.blocks = (Range){first, end - first};
    atom.body = start_of(s, first);
    atom.end = start_of(s, end);
    if (atom.body - atom.start > MAX_ATOM_PREFIX)
        report(s->worker, CODE_OVER_LIMIT, (Place){s->file, atom.start, atom.start},
               "a heading, with what stands above it, takes more than 1 MiB");
    if (first < end && s->blocks[first].continues_list)
        atom.flags |= ATOM_CONTINUES;
    for (uint32_t block = first; block < end; block++)
        atom.flags |= s->blocks[block].has_code ? ATOM_CODE : 0U;
    PUSH(&s->worker->scratch, s->file->atoms, atom);
}

/* Returns the block after it. */
static uint32_t take_atom(Splitter *s, uint32_t at) {
    File *file = s->file;
    Atom atom = {.file = file, .parent = NONE, .part = 1};
    if (file->atoms.count) {
        const Atom *before = &LAST(file->atoms);
        atom = (Atom){.file = file,
                      .start = before->end,
                      .heading = before->heading,
                      .parent = before->parent,
                      .part = (uint16_t)(before->part + 1),
                      .level = before->level};
    }
    bool annotated = is_annotation(s, at);
    at += annotated;
    bool at_heading = is_heading(s, at);
    if (at_heading) {
        open_section(s, &atom, &s->blocks[at++]);
        if (is_annotation(s, at)) {
            annotated = true;
            at++;
        }
    }
    uint32_t end = annotated ? annotated_body_end(s, at, at_heading) : plain_body_end(s, at);
    add_atom(s, atom, at, end);
    return end;
}

void split_into_atoms(Worker *worker, File *file) {
    Splitter s = {worker, file, file->markdown.blocks.items, .count = file->markdown.blocks.count};
    memset(s.sections, 0xFF, sizeof s.sections);
    bool opens_with_heading = is_heading(&s, is_annotation(&s, 0));
    if (s.count == 0 || (file->body > 0 && opens_with_heading))
        add_atom(&s, (Atom){.file = file, .parent = NONE, .part = 1}, 0, 0);
    for (uint32_t at = 0; at < s.count;) {
        if (file->atoms.count == MAX_FILE_ATOMS) {
            Atom *last = &LAST(file->atoms);
            report(worker, CODE_OVER_LIMIT, (Place){file, last->end, last->end},
                   "this file has more than %d atoms; split it", MAX_FILE_ATOMS);
            last->end = (uint32_t)file->text.size;
            break;
        }
        at = take_atom(&s, at);
    }
    KEEP(file_arena(worker, file), file->atoms);
}
