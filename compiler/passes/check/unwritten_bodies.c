/* Instructions that were never written: there are none, or a template's blanks stand for them. */
#include "compiler/passes/check/checks.h"
#include "formats/base/sieve.h"

/* What well-known templates put where the author is to write. */
#define PROMPT(text)                                                                               \
    { text, sizeof(text) - 1 }
static const Slice prompts[] = {
    PROMPT("insert instructions below"),
    PROMPT("add your instructions here"),
    PROMPT("your instructions here"),
    PROMPT("instructions for the agent to follow when this skill is activated"),
    PROMPT("say in a sentence or two what this skill achieves"),
    PROMPT("lorem ipsum dolor"),
};

static const struct {
    const char *open, *close;
} slots[] = {{"{{", "}}"}, {"{%", "%}"}, {"<%", "%>"}, {"@@", "@@"}, {"%%", "%%"}};

/* The size of the slot that the text opens with, or 0. */
static size_t slot_size(Slice text) {
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        if (!slice_starts_with(text, slice_of(slots[i].open)))
            continue;
        size_t end = 2 + slice_find(slice_from(text, 2), slice_of(slots[i].close));
        return end < text.size ? end + 2 : 0;
    }
    return 0;
}

static bool is_note_to_write(Slice line) {
    Slice words = slice_from(line, slice_starts_with(line, SLICE("[")));
    for (size_t i = 0; i < COUNT_OF(prompts); i++)
        if (slice_starts_caseless(words, prompts[i]))
            return true;
    return slice_starts_with(line, SLICE("[TODO:")) ||
           (slice_starts_with(line, SLICE("TODO:")) &&
            has_any_word(slice_range(line, 0, 16), "write describe fill replace add explain"));
}

static inline Matches openings_at(const char *text) {
    Bytes bytes = bytes_at(text);
    return (letters_at(text) - 'a' < 27) | (bytes == '<') | (bytes == '@') | (bytes == '%');
}

/* By the first letters, or sign of a slot, that a block has; this is asked of them all. */
static bool may_be_blank(Slice block) {
    Slice start = slice_from(block, sift(block, 0, openings_at));
    if (start.size < 4 || !ascii_is_letter(start.data[0]))
        return true;
    bool may_be = memcmp(start.data, "TODO", 4) == 0;
    for (size_t i = 0; i < COUNT_OF(prompts); i++)
        may_be |= opening_of(start.data) == opening_of(prompts[i].data);
    return may_be;
}

static void report_blank(Inspection *in, Place place, const char *what) {
    Diagnostic *diagnostic = report(in->worker, CODE_UNFILLED_TEMPLATE, place, "this %s", what);
    add_help(in->worker, diagnostic, "write the real text in its place, or delete it");
    diagnostic->cause.message = "this skill still has its template's blanks";
}

/* Slots in a sentence, or many of them, are a form that the skill has the agent fill in. */
static void check_file(Inspection *in, const File *file) {
    FOR_EACH (const Block, block, file->markdown.blocks) {
        if (block->type == BLOCK_CODE || block->type == BLOCK_TABLE || block->type == BLOCK_QUOTE)
            continue;
        if (!may_be_blank(block_text(file, block)))
            continue;
        Slice text = slice_trim(block_text(file, block)), line = text;
        line = markdown_strip_containers(slice_take(&line, '\n'));
        while (block->type == BLOCK_HEADING && line.size && is_one_of(line.data[0], "# "))
            line = slice_from(line, 1);
        bool stands_alone = block->type == BLOCK_PARAGRAPH || block == file->markdown.blocks.items;
        if (is_note_to_write(line))
            report_blank(in, place_of(file, line),
                         "is a template's note to the author, not an instruction");
        else if (file == in->entry && stands_alone && line.size && slot_size(line) == line.size)
            report_blank(in, place_of(file, line), "slot of a template was never filled");
    }
}

static void check_description(Inspection *in) {
    Slice text = in->skill->description;
    size_t at = slice_find(text, SLICE("{{")), size = slot_size(slice_from(text, at));
    bool is_in_capitals = size > 4 && take_alnum(&(Slice){text.data + at, size}).size;
    for (size_t i = at; i < at + size; i++)
        is_in_capitals &= ascii_is_upper(text.data[i]) || is_one_of(text.data[i], "{}_ ");
    if (!in->skill->description_is_unwritten && size && (is_in_capitals || size == text.size))
        report_blank(in, field_place(in->skill, "description"),
                     "description has a slot that was never filled");
}

static bool has_instructions(const File *file) {
    FOR_EACH (const Block, block, file->markdown.blocks) {
        Slice text = slice_trim(block_text(file, block));
        bool is_comment = slice_starts_with(text, SLICE("<!--")) &&
                          slice_find(text, SLICE("-->")) + 3 >= text.size;
        if (block->type != BLOCK_HEADING && block->type != BLOCK_BREAK && !is_comment)
            return true;
    }
    /* Text without blocks was refused for its size or shape. */
    return !file->markdown.blocks.count && slice_trim(slice_from(file->text, file->body)).size;
}

void check_unwritten_body(Inspection *in) {
    check_description(in);
    FOR_EACH (File *, file, in->skill->files)
        if (file_is_instructions(*file))
            check_file(in, *file);
    if (in->skill->description.size && !has_instructions(in->entry))
        add_help(in->worker,
                 report(in->worker, CODE_NO_INSTRUCTIONS,
                        line_place_at(in->entry, in->skill->frontmatter_text.end),
                        "no instructions follow the frontmatter, so an agent that loads this skill "
                        "learns nothing"),
                 "say below what to do, or restore the text that was lost");
}
