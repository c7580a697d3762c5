/* Picks each atom's summary and core. Both are ranges of its body, so they cost no storage. */
#include "compiler/passes/lower/lower.h"
#include "compiler/syntax/markdown_lines.h"
#include "formats/text/utf8.h"

#define SUMMARY_SIZE 140 /* about 30 tokens */
#define CORE_SIZE 640    /* about 150 */
#define MIN_SENTENCE_SIZE 24

static size_t sentence_end_at(Slice text, size_t at) {
    if (!is_ascii(text.data[at])) {
        Slice rest = slice_from(text, at);
        return slice_starts_with(rest, SLICE("。")) || slice_starts_with(rest, SLICE("！")) ? at + 3
                                                                                            : 0;
    }
    char c = text.data[at];
    if ((c != '.' && c != '!' && c != '?') ||
        (at + 1 < text.size && !ascii_is_space(text.data[at + 1])))
        return 0;
    bool is_abbreviation = at >= 2 && (text.data[at - 2] == '.' || text.data[at - 2] == ' ');
    return is_abbreviation ? 0 : at + 1;
}

/* The end of the first or the last sentence that fits, outside any code span; or 0. */
static size_t fit_sentences(Slice text, size_t limit, bool first) {
    size_t best = 0;
    bool in_code = false;
    for (size_t at = 0; at < MIN(text.size, limit) && !(first && best); at++) {
        in_code ^= text.data[at] == '`';
        size_t end = in_code || at < MIN_SENTENCE_SIZE ? 0 : sentence_end_at(text, at);
        best = end ? end : best;
    }
    return best;
}

static const Block *blocks_of(const Atom *atom) {
    return atom->file->markdown.blocks.items + atom->blocks.first;
}

/* The first block of prose, if there is one. */
static Slice lead_text(const Atom *atom) {
    const Block *blocks = blocks_of(atom), *lead = blocks;
    while (lead < blocks + atom->blocks.count &&
           (lead->type == BLOCK_CODE || lead->type == BLOCK_HTML || lead->type == BLOCK_BREAK))
        lead++;
    if (lead == blocks + atom->blocks.count)
        lead = blocks;
    if (lead->type == BLOCK_HTML || lead->type == BLOCK_BREAK)
        return slice_range(atom_body(atom), 0, 0);
    Slice text = markdown_strip_containers(block_text(atom->file, lead));
    if (fence_length(text) || slice_starts_with(text, SLICE("[!")))
        text = markdown_strip_containers(slice_from(text, line_end(text, 0)));
    size_t end =
        lead->type == BLOCK_PARAGRAPH ? slice_find(text, SLICE("<!--")) : line_end(text, 0);
    return slice_trim_end(slice_range(text, 0, end));
}

static void pick_summary(Atom *atom) {
    Slice text = lead_text(atom);
    size_t sentence = fit_sentences(text, SUMMARY_SIZE, true);
    text = slice_trim_end(sentence ? slice_range(text, 0, sentence)
                                   : utf8_fit_words(text, SUMMARY_SIZE));
    uint32_t start = place_of(atom->file, text).start - atom->body;
    if (start <= MAX_SUMMARY_START) {
        atom->summary_start = (uint16_t)start;
        atom->summary_size = (uint16_t)text.size;
    }
}

/* How much of one long block can stand alone; 0 if it must stay whole. */
static size_t fit_block(const Atom *atom, const Block *block, size_t limit) {
    Slice text = block_text(atom->file, block);
    if (block->type == BLOCK_PARAGRAPH && !(atom->flags & ATOM_DIRECTIVES))
        return fit_sentences(text, limit, false);
    size_t first_row_end = line_end(text, line_end(text, line_end(text, 0)));
    if (block->type == BLOCK_TABLE && first_row_end <= limit)
        return line_start(text, MIN(limit, text.size));
    return 0;
}

static void pick_core(Atom *atom) {
    if (atom->kind == KIND_RULE || slice_trim_end(atom_body(atom)).size <= CORE_SIZE)
        return;
    const Block *block = blocks_of(atom), *last = block + atom->blocks.count - 1;
    uint32_t limit = atom->body + CORE_SIZE;
    for (; block < last && block->end <= limit; block++)
        if (!block_leads_in(atom->file, block))
            atom->core_size = (uint16_t)(block->end - atom->body);
    size_t part =
        atom->core_size < CORE_SIZE / 2 ? fit_block(atom, block, limit - block->start) : 0;
    if (part)
        atom->core_size = (uint16_t)(block->start + part - atom->body);
}

void project_atoms(File *file) {
    FOR_EACH (Atom, atom, file->atoms)
        if (atom->blocks.count) {
            pick_summary(atom);
            pick_core(atom);
        }
}
