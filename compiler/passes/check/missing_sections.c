/*
 * "Go to Step 7" or "see Errors below", in a SKILL.md that has no such thing. Steps and sections
 * take many forms, so this asks only whether anything in the skill could be the one that is meant.
 */
#include "compiler/model/steps.h"
#include "compiler/passes/check/checks.h"

#define MAX_TITLE_SIZE 60
#define MAX_SEARCHES 32 /* for one skill, since each reads all of it */
#define STEM_SIZE 5

static bool is_in_mark(const File *file, uint32_t at) {
    uint32_t next = markdown_first_mark(&file->markdown, at + 1);
    return next && file->markdown.marks.items[next - 1].end > at;
}

/* Takes the last word off a text, and the spaces and stars after it. */
static Slice take_last_word(Slice *text) {
    while (text->size && is_one_of(text->data[text->size - 1], " \n*"))
        text->size--;
    size_t end = text->size;
    while (text->size && ascii_is_alnum(text->data[text->size - 1]))
        text->size--;
    return (Slice){text->data + text->size, end - text->size};
}

/* Whether a line of the skill's Markdown passes the test, once its markers are taken off. */
static bool has_line(const Skill *skill, bool (*test)(Slice line, const void *wanted),
                     const void *wanted) {
    FOR_EACH (File *, file, skill->files)
        for (Slice rest = (*file)->text; file_is_markdown(*file) && rest.size;) {
            Slice line = slice_take(&rest, '\n');
            while (line.size && is_ascii(*line.data) && !ascii_is_alnum(*line.data))
                line = slice_from(line, 1);
            if (test(line, wanted))
                return true;
        }
    return false;
}

/* ---- Steps ---- */

static bool opens_step(Slice line, const void *wanted) {
    const Numbering *step = wanted;
    while (line.size && !ascii_is_alnum(*line.data))
        line = slice_from(line, 1);
    Numbering own = numbering_of(line, STEP_WORDS);
    return own.number.size && own.rank == step->rank &&
           (own.word.size ? line.data != step->written.data
                          : is_one_of(line.data[MIN(own.written.size, line.size - 1)], ".) :"));
}

/* Bit n says that a heading opens step n. */
static uint64_t step_ranks(const File *file) {
    uint64_t ranks = 0;
    FOR_EACH (const Atom, atom, file->atoms)
        if (atom->step.size && !slice_starts_caseless(atom_step(atom), SLICE("phase")))
            ranks |= (uint64_t)1 << MIN(numbering_of(atom_step(atom), STEP_WORDS).rank, 63);
    return ranks;
}

static bool has_steps(const File *file) {
    FOR_EACH (const Block, block, file->markdown.blocks)
        if (block->type == BLOCK_STEP)
            return true;
    return false;
}

/* Another skill or document may be named before it in the sentence, or right after it. */
static bool is_own_step(const File *file, Numbering step) {
    Place place = place_of(file, step.written);
    Slice before = slice_range(file->text, place.start - MIN(place.start, 40), place.start);
    Slice after = slice_range(file->text, place.end, place.end + 40);
    after = slice_trim_start(slice_take(&after, '\n'));
    return !slice_contains(before, SLICE("skill")) && !slice_contains(before, SLICE(".md")) &&
           slice_is_any(take_last_word(&before), "see to from in after before repeat") &&
           !slice_starts_with(after, SLICE("of ")) && !slice_starts_with(after, SLICE("in "));
}

static void check_steps(Inspection *in) {
    const File *file = in->entry;
    uint64_t ranks = step_ranks(file);
    if (!ranks && !has_steps(file))
        return;
    unsigned searches = 0;
    for (Slice rest = slice_from(file->text, file->body); searches < MAX_SEARCHES;) {
        size_t at = slice_find(slice_from(rest, 3), SLICE("p "));
        if (at + 3 >= rest.size)
            return;
        Numbering step = numbering_of(slice_from(rest, at), "step");
        rest = slice_from(rest, at + 1);
        if (!step.word.size || !ascii_is_digit(*step.number.data) ||
            ranks >> MIN(step.rank, 63) & 1 || !is_own_step(file, step) ||
            is_in_mark(file, place_of(file, step.written).start))
            continue;
        searches++;
        ranks |= (uint64_t)1 << MIN(step.rank, 63);
        if (!has_line(in->skill, opens_step, &step))
            add_help(in->worker,
                     report(in->worker, CODE_MISSING_SECTION, place_of(file, step.written),
                            "this skill has no step %u", step.rank),
                     "correct the number, or write the step");
    }
}

/* ---- Sections ---- */

/* A title is often quoted loosely, so one word of it in a short line will do. */
static bool shares_word(Slice line, const void *wanted) {
    const Slice *title = wanted;
    if (title->data >= line.data && title->data < line.data + line.size)
        return false;
    line = slice_range(line, 0, MAX_TITLE_SIZE);
    line = slice_range(line, 0, slice_find(line, SLICE("**")));
    for (Slice rest = *title, word; line.size < MAX_TITLE_SIZE && (word = take_alnum(&rest)).size;)
        for (Slice others = line, other; word.size > 2 && (other = take_alnum(&others)).size;)
            if (slice_starts_caseless(other, slice_range(word, 0, STEM_SIZE)))
                return true;
    return false;
}

/* The title in `see the "Title" section` at the end of a text, or nothing. */
static Slice title_before(Slice text) {
    text = slice_from(text, text.size - MIN(text.size, MAX_TITLE_SIZE));
    Slice title = {0};
    for (size_t at = 0; at < text.size; at++)
        if ((!at || !ascii_is_alnum(text.data[at - 1])) &&
            slice_starts_caseless(slice_from(text, at), SLICE("see ")))
            title = slice_trim(slice_from(text, at + 4));
    title = slice_from(title, slice_starts_with(title, SLICE("the ")) ? 4 : 0);
    title.size -= slice_ends_with(title, SLICE(" section")) ? strlen(" section") : 0;
    while (title.size && is_one_of(*title.data, "\"*"))
        title = slice_from(title, 1);
    while (title.size && is_one_of(title.data[title.size - 1], "\"*"))
        title.size--;
    for (size_t i = 0; i < title.size; i++)
        if (!ascii_is_letter(title.data[i]) && !is_one_of(title.data[i], " -&"))
            return SLICE("");
    return title.size > 3 && ascii_is_upper(*title.data) ? title : SLICE("");
}

static void check_titles(Inspection *in, Slice direction) {
    const File *file = in->entry;
    unsigned searches = 0;
    for (size_t at = file->body; searches < MAX_SEARCHES; at++) {
        at += slice_find(slice_from(file->text, at), direction);
        if (at >= file->text.size)
            return;
        Slice title = title_before(slice_range(file->text, file->body, at));
        if (!title.size || is_in_mark(file, (uint32_t)at))
            continue;
        searches++;
        if (!has_line(in->skill, shares_word, &title))
            add_help(in->worker,
                     report(in->worker, CODE_MISSING_SECTION, place_of(file, title),
                            "this skill has no section '%.*s'", SLICE_ARGS(title)),
                     "correct the title, or write the section");
    }
}

void check_missing_sections(Inspection *in) {
    if (!is_enabled(in->config, CODE_MISSING_SECTION))
        return;
    check_steps(in);
    check_titles(in, SLICE("below"));
    check_titles(in, SLICE("above"));
}
