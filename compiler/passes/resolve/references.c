#include "compiler/passes/resolve/references.h"

#include "compiler/support/path.h"
#include "formats/base/sieve.h"

#define MAX_TITLE_WORDS 8
#define MAX_WORD_SIZE 200
#define MAX_LEANING_SIZE 1000 /* a longer passage more likely points within itself */
#define NEARBY_SIZE 60
#define MIN_NAMED_TITLE_SIZE 5
#define MAX_NAMED_SECTIONS 256
#define MAX_BARE_HEADINGS 3
#define MAX_BLOCKS 64 /* of one atom, that are searched */
#define CODE_NOUNS "command commands code script snippet snippets template query block"
#define PARTICIPLES "shown listed described given defined explained"
#define RUNNERS "python python3 bash sh node uv npx ruby rscript pwsh"

typedef struct {
    Targets *targets;
    const File *file;
    Slice text;
    bool is_table_row;
    References found;
} Finder;

static bool is_word_byte(char c) {
    return ascii_is_alnum(c) || is_one_of(c, "-_./#");
}

static Slice spanning(Slice first, Slice last) {
    return (Slice){first.data, (size_t)(last.data - first.data) + last.size};
}

static Slice text_after(const Finder *f, Slice part) {
    return slice_from(f->text, (size_t)(part.data - f->text.data) + part.size);
}

/* These two pass over spaces, emphasis and quotes. At other punctuation they give nothing. */
static Slice word_before(const Finder *f, Slice part) {
    const char *end = part.data;
    while (end > f->text.data && is_one_of(end[-1], " \n*_`\"'("))
        end--;
    const char *start = end;
    while (start > f->text.data && (ascii_is_alnum(start[-1]) || is_one_of(start[-1], "-&/")))
        start--;
    return (Slice){start, (size_t)(end - start)};
}

static Slice word_after(const Finder *f, Slice part) {
    Slice rest = text_after(f, part);
    while (rest.size && is_one_of(*rest.data, " \n*_`\"'"))
        rest = slice_from(rest, 1);
    size_t size = 0;
    while (size < rest.size &&
           (ascii_is_alnum(rest.data[size]) || is_one_of(rest.data[size], "-&/")))
        size++;
    return slice_range(rest, 0, size);
}

static Atom *atom_holding(const Finder *f, Slice part) {
    return file_atom_at(f->file, place_of(f->file, part).start);
}

/* Whether the atom has a block of that type that reaches into bytes [start, end). */
static bool has_block(const Atom *atom, BlockType type, uint32_t start, uint32_t end) {
    const Block *block = atom->file->markdown.blocks.items + atom->blocks.first;
    for (uint32_t i = 0; i < MIN(atom->blocks.count, MAX_BLOCKS); i++, block++)
        if ((type == BLOCK_CODE ? block->has_code : block->type == type) && block->end > start &&
            block->start < end)
            return true;
    return false;
}

static bool add(Finder *f, Slice written, Atom *to, Manner manner) {
    const Slice *last = f->found.count ? &LAST(f->found).written : NULL;
    if (to && (!last || last->data + last->size <= written.data))
        PUSH(f->targets->arena, f->found, (Reference){written, to, manner});
    return to;
}

/* ---- By file ---- */

/* The reference and what stands close to it, within its sentence or table cell. */
static Slice surroundings(const Finder *f, Slice written) {
    const char *start = written.data, *end = written.data + written.size;
    while (start > f->text.data && written.data - start < NEARBY_SIZE &&
           !is_one_of(start[-1], "\n|;") && !(start[-1] == '.' && *start == ' '))
        start--;
    for (const char *last = end + MIN(text_after(f, written).size, NEARBY_SIZE);
         end < last && !is_one_of(*end, "\n|;") && !(*end == ' ' && end[-1] == '.');)
        end++;
    return (Slice){start, (size_t)(end - start)};
}

/* The section of another file with the longest title that these words hold, or NULL. */
static Atom *section_named(const File *file, Slice words) {
    Atom *found = NULL;
    size_t longest = MIN_NAMED_TITLE_SIZE - 1;
    for (uint32_t i = 0; i < MIN(file->atoms.count, MAX_NAMED_SECTIONS); i++) {
        Atom *atom = &file->atoms.items[i];
        Slice title = slice_range(atom->heading, 0, slice_find(atom->heading, SLICE(" (")));
        if (atom->part == 1 && atom->level > 1 && title.size > longest &&
            slice_contains(words, title)) {
            found = atom;
            longest = title.size;
        }
    }
    return found;
}

/* "errors.md § Timeouts" means that section. If it is not found, the whole file would be wrong. */
static void add_file(Finder *f, Slice written, Slice path, Manner manner) {
    Atom *to = atom_at_path(f->targets, path);
    if (to && to->file != f->file && !slice_contains(path, SLICE("#"))) {
        Slice words = surroundings(f, written);
        bool names_part =
            slice_contains(words, SLICE("§")) || slice_contains(words, SLICE(" section"));
        Atom *section = section_named(to->file, words);
        if (names_part || (section && slice_contains(section->heading, SLICE(" ")) &&
                           !slice_contains(to->heading, section->heading)))
            to = section;
    }
    add(f, written, to, manner);
}

/* ---- By number ---- */

/* In "Step 2 of the guide", or beside a numbered list of its own, the number counts something else.
 */
static bool counts_other_steps(const Finder *f, const Atom *from, Numbering step) {
    Slice before = word_before(f, step.written), after = word_after(f, step.written);
    if (slice_is_any(after, "of") || slice_is_any(before, "skill s") ||
        (f->found.count && LAST(f->found).to->file != f->file))
        return true;
    return *step.word.data == 's' && has_block(from, BLOCK_STEP, 0, UINT32_MAX);
}

static void scan_step(Finder *f, Slice word) {
    Numbering step = numbering_of(spanning(word, text_after(f, word)), STEP_WORDS);
    Slice rest = step.number.size ? text_after(f, step.written) : SLICE("");
    bool is_label = !word_before(f, word).size && slice_starts_with(rest, SLICE(":"));
    const Atom *from = atom_holding(f, word);
    bool is_pair = slice_starts_with(rest, SLICE("/")); /* "Phase I/II" */
    if (step.number.size && !is_label && !is_pair && !counts_other_steps(f, from, step))
        add(f, step.written, atom_of_step(f->targets, from, step), BY_NUMBER);
}

static void scan_previous_step(Finder *f, Slice word) {
    Atom *own = enclosing_step(atom_holding(f, word));
    Slice noun = word_after(f, word);
    if (!own || !slice_is_any(noun, "step phase") || !slice_is_any(word_before(f, word), "the"))
        return;
    Numbering step = numbering_of(atom_step(own), STEP_WORDS);
    step.number = slice_of(arena_format(f->targets->arena, "%u", step.rank - 1));
    add(f, spanning(word, noun), atom_of_step(f->targets, own, step), BY_NUMBER);
}

/* ---- By title ---- */

/* The longest run of words up to `last` that is a title. */
static Atom *title_ending_at(const Finder *f, Slice last, Slice *title) {
    Atom *found = NULL;
    Slice first = last;
    for (unsigned i = 0; i < MAX_TITLE_WORDS && first.size; i++, first = word_before(f, first)) {
        Atom *atom = atom_titled(f->targets, spanning(first, last));
        if (atom) {
            found = atom;
            *title = spanning(first, last);
        }
    }
    return found;
}

/* "See Common Errors." Lower-case words after "see" are a title only by chance. */
static void scan_see(Finder *f, Slice see) {
    Slice first = word_after(f, see), last = first;
    for (unsigned i = 0; i < MAX_TITLE_WORDS && last.size && ascii_is_upper(*first.data); i++) {
        Slice next = word_after(f, last), rest = text_after(f, last);
        bool is_file = rest.size > 1 && rest.data[0] == '.' && ascii_is_alnum(rest.data[1]);
        if (!is_file && (!next.size || slice_is_any(next, "for")) &&
            add(f, spanning(first, last), atom_titled(f->targets, spanning(first, last)), BY_TITLE))
            return;
        last = next;
    }
}

/* "As in the Errors section" */
static void scan_section(Finder *f, Slice word) {
    Slice title = word;
    Atom *to = title_ending_at(f, word_before(f, word), &title);
    Slice lead = word_before(f, title);
    lead = slice_is_any(lead, "the") ? word_before(f, lead) : lead;
    if (slice_is_any(lead, "see per follow read to under") &&
        !slice_is_any(word_after(f, word), "of in above below"))
        add(f, spanning(title, word), to, BY_TITLE);
}

/* ---- By position ---- */

/* The nearest atom that way with some text, or NULL. */
static Atom *neighbour(Atom *atom, bool is_below) {
    Atom *edge = is_below ? &LAST(atom->file->atoms) : atom->file->atoms.items;
    for (unsigned i = 0; i < MAX_BARE_HEADINGS && atom != edge; i++)
        if ((atom += is_below ? 1 : -1)->blocks.count)
            return atom;
    return NULL;
}

/* Whether nothing of the atom stands on that side of the passage. */
static bool is_outermost(const Finder *f, const Atom *atom, bool is_below) {
    Place place = place_of(f->file, f->text);
    Slice beyond = is_below ? slice_range(f->file->text, place.end, atom->end)
                            : slice_range(f->file->text, atom->body, place.start);
    return !f->is_table_row && !markdown_strip_containers(slice_trim(beyond)).size;
}

/* What "the NOUN below" means, if that is not in the atom itself. */
static Atom *atom_beside(const Finder *f, Slice word, Slice noun, bool is_below) {
    Atom *from = atom_holding(f, word), *to = neighbour(from, is_below);
    if (!to || f->is_table_row || f->text.size > MAX_LEANING_SIZE)
        return NULL;
    if (slice_is_any(noun, "table " CODE_NOUNS)) {
        BlockType type = slice_is_any(noun, "table") ? BLOCK_TABLE : BLOCK_CODE;
        uint32_t at = place_of(f->file, word).start;
        bool is_own = has_block(from, type, is_below ? at : 0, is_below ? UINT32_MAX : at);
        return !is_own && has_block(to, type, 0, UINT32_MAX) ? to : NULL;
    }
    /* What lies below may be anywhere further on, unless a colon leads straight to it. */
    bool is_in_section = is_below ? to->part > 1 && slice_ends_with(slice_trim(f->text), SLICE(":"))
                                  : from->part > 1;
    bool is_bare = !is_below && slice_is_any(noun, "as") && to->level == from->level;
    return (is_in_section || is_bare) && is_outermost(f, from, is_below) ? to : NULL;
}

/* "Below" tells of a place in the text, unless a bound follows: "below 40%", "below the limit". */
static bool tells_place(const Finder *f, Slice word) {
    Slice next = word_after(f, word), rest = slice_trim_start(text_after(f, word));
    if (slice_is_any(word_before(f, word), "or and"))
        return false;
    if (!next.size)
        return !rest.size || is_one_of(*rest.data, ".,;:)|*") ||
               slice_starts_with(rest, SLICE("—"));
    return slice_is_any(next, "for to and or in on is are will if when before after with without "
                              "unless until apply applies");
}

static void scan_direction(Finder *f, Slice word) {
    bool is_below = slice_is_any(word, "below");
    Slice noun = word_before(f, word), title;
    if (slice_is_any(noun, "the") && slice_is_any(word_after(f, word), "table " CODE_NOUNS)) {
        add(f, word, atom_beside(f, word, word_after(f, word), is_below), BY_POSITION);
        return;
    }
    noun = slice_is_any(noun, "section " PARTICIPLES) ? word_before(f, noun) : noun;
    if (!tells_place(f, word) && !slice_is_any(noun, "table " CODE_NOUNS))
        return;
    Atom *to = title_ending_at(f, noun, &title);
    if (!to && slice_is_any(noun, "table"))
        to = title_ending_at(f, word_before(f, noun), &title);
    if (to && (to > atom_holding(f, word)) == is_below)
        add(f, spanning(title, word), to, BY_TITLE);
    else
        add(f, word, atom_beside(f, word, noun, is_below), BY_POSITION);
}

/* A part of a section that opens with "Otherwise" or "These", or says "in that case", goes on from
 * the part before. */
static void scan_opening(Finder *f) {
    Atom *from = atom_holding(f, f->text);
    if (from->part == 1 || !from[-1].blocks.count || !is_outermost(f, from, false))
        return;
    Slice first = word_after(f, slice_range(f->text, 0, 0));
    bool goes_on = slice_is_any(first, "otherwise this these those they") &&
                   !slice_is_any(word_after(f, first), "skill guide section file document page");
    for (Slice word = first; word.size && !goes_on; word = word_after(f, word))
        goes_on = slice_is_any(word, "that this those such") &&
                  slice_is_any(word_after(f, word), "case cases situation situations");
    if (goes_on)
        add(f, slice_range(first, 0, 0), from - 1, BY_POSITION);
}

/* ---- The sweep ---- */

static bool is_path(Slice word) {
    return word.size <= MAX_WORD_SIZE && path_extension(slice_take(&word, '#')).size;
}

static void scan_word(Finder *f, Slice word) {
    if (slice_find_byte(word, '.') < word.size) {
        if (is_path(word))
            add_file(f, word, word, BY_PATH);
    } else if (slice_is_any(word, "step phase stage")) {
        scan_step(f, word);
    } else if (slice_is_any(word, "above below")) {
        scan_direction(f, word);
    } else if (slice_is_any(word, "see")) {
        scan_see(f, word);
    } else if (slice_is_any(word, "section")) {
        scan_section(f, word);
    } else if (slice_is_any(word, "previous")) {
        scan_previous_step(f, word);
    }
}

/* A dot inside a word, or three letters of a word that scan_word knows. */
static inline Matches cues_at(const char *text) {
    return ((bytes_at(text) == '.') & (bytes_at(text + 1) > '"')) | spells_at(text, "see") |
           spells_at(text, "tep") | spells_at(text, "pha") | spells_at(text, "tag") |
           spells_at(text, "bov") | spells_at(text, "bel") | spells_at(text, "sec") |
           spells_at(text, "vio");
}

static void scan_prose(Finder *f, size_t first, size_t last) {
    Slice text = f->file->text;
    for (size_t at = first; (at = sift_to(text, at, last, cues_at)) < last; at++) {
        size_t start = at;
        while (start > first && is_word_byte(text.data[start - 1]))
            start--;
        while (at < last && is_word_byte(text.data[at]))
            at++;
        Slice word = slice_range(text, start, at);
        while (word.size && !ascii_is_alnum(word.data[word.size - 1]))
            word.size--;
        if (word.size > 2)
            scan_word(f, word);
    }
}

static void scan_code(Finder *f, Slice code) {
    Slice rest = code, path = slice_take(&rest, ' ');
    bool is_command = slice_is_any(path, RUNNERS);
    while (is_command && rest.size && !is_path(path))
        path = slice_take(&rest, ' ');
    if (is_path(path))
        add_file(f, code, path, is_command ? BY_COMMAND : BY_PATH);
}

References find_references(Targets *targets, Slice passage, bool is_table_row) {
    const File *file = targets->file;
    const Markdown *markdown = &file->markdown;
    Finder f = {targets, file, passage, .is_table_row = is_table_row};
    Place rest = place_of(file, passage);
    scan_opening(&f);
    for (uint32_t i = markdown_first_mark(markdown, rest.start);
         i < markdown->marks.count && markdown->marks.items[i].start < rest.end; i++) {
        const Mark *mark = &markdown->marks.items[i];
        if (mark->start < rest.start) /* inside a link */
            continue;
        scan_prose(&f, rest.start, mark->start);
        Slice written = slice_range(file->text, mark->start, MIN(mark->end, rest.end));
        if (mark->type == MARK_CODE_SPAN)
            scan_code(&f, written);
        else if (mark->type == MARK_LINK)
            add_file(&f, written, mark->value, BY_LINK);
        rest.start = mark->end;
    }
    scan_prose(&f, rest.start, rest.end);
    return f.found;
}
