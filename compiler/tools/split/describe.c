/* Says what a run of blocks is for in the author's own words: headings, labels or a sentence. */
#include "compiler/passes/lower/lower.h"
#include "compiler/tools/split/splitter.h"
#include "formats/text/utf8.h"

#define PHRASE_SIZE 84
#define SENTENCE_SIZE 110
#define MIN_SENTENCE_SIZE 24
#define MAX_NAMES 20
#define LONG_LISTING_LINES 40
#define NUMBERED_WORDS "step phase stage part pattern example workflow option task section"
#define EMPTY_LABELS                                                                               \
    "goal approach note example examples problem solution cause fix why usage output input "       \
    "symptom symptoms trigger mechanism important warning tip overview purpose description"

typedef struct {
    Arena *arena;
    const File *file;
    const Block *first, *end;
    Slice names[MAX_NAMES];
    size_t count;
} Describer;

static Slice after_numbering(Slice title) {
    Slice rest = title, after_word = title;
    bool has_word = slice_is_any(slice_take(&after_word, ' '), NUMBERED_WORDS);
    rest = has_word ? after_word : rest;
    size_t size = 0;
    while (size < rest.size &&
           (ascii_is_digit(rest.data[size]) || (size && rest.data[size] == '.')))
        size++;
    size_t digits = size;
    size += size && size < rest.size && is_one_of(rest.data[size], ":)");
    if (!size || size >= rest.size || rest.data[size] != ' ' ||
        (!has_word && size == digits && !slice_contains(slice_range(rest, 0, size), SLICE("."))))
        return title;
    rest = slice_trim_start(slice_from(rest, size));
    Slice after_dash = rest;
    return slice_is_any(slice_take(&after_dash, ' '), "- -- – —") ? after_dash : rest;
}

Slice bare_title(Slice heading) {
    Slice title = slice_trim(after_numbering(strip_decoration(slice_trim(heading))));
    title.size -= slice_ends_with(title, SLICE(":"));
    return title.size ? title : slice_trim(heading);
}

/* The parser gives the plain text of a heading, so inline Markdown is read as one. */
static Slice plain_text(Arena *arena, Slice markdown) {
    char *line = arena_format(arena, "# %.*s", SLICE_ARGS(utf8_truncate(markdown, 1024)));
    for (char *c = line; *c; c++)
        *c = (char)(ascii_is_space(*c) ? ' ' : *c);
    Markdown parsed = {0};
    MarkdownRefusal refusal;
    markdown_parse(arena, arena, slice_of(line), 0, &parsed, &refusal);
    return parsed.headings.count ? slice_trim(parsed.headings.items[0].title) : SLICE("");
}

static Slice shortened(Arena *arena, Slice text, size_t limit) {
    if (text.size <= limit)
        return text;
    text = utf8_fit_words(text, limit);
    text.size -= is_one_of(text.data[text.size - 1], ",;:");
    return slice_of(arena_format(arena, "%.*s…", SLICE_ARGS(text)));
}

Slice describe_names(Arena *arena, const Slice *names, size_t count) {
    Buffer phrase = arena_buffer(arena);
    for (size_t i = 0; i < count; i++) {
        if (i && phrase.size + names[i].size > (i > 1 ? PHRASE_SIZE : SENTENCE_SIZE)) {
            buffer_add_string(&phrase, "; …");
            break;
        }
        buffer_add_string(&phrase, i ? "; " : "");
        buffer_add(&phrase, shortened(arena, names[i], PHRASE_SIZE));
    }
    return buffer_slice(&phrase);
}

static void offer(Describer *d, Slice name) {
    name = bare_title(name);
    for (Slice rest = SLICE(" (| -- | — | - |: http"); rest.size;) {
        size_t gloss = slice_find(name, slice_take(&rest, '|'));
        name.size = gloss > 2 ? gloss : name.size;
    }
    name.size -= slice_ends_with(name, SLICE("."));
    for (Slice rest = SLICE(" when| if| these| for"); rest.size;) /* it only leads in to a list */
        if (slice_ends_with(name, slice_take(&rest, '|')))
            return;
    for (size_t i = 0; i < d->count; i++)
        if (slice_equal_caseless(name, d->names[i]))
            return;
    if (name.size > 1 && d->count < MAX_NAMES && !slice_is_any(name, EMPTY_LABELS))
        d->names[d->count++] = name;
}

static void offer_headings(Describer *d) {
    unsigned level = UINT16_MAX;
    for (const Block *block = d->first; block < d->end; block++) {
        if (block->type != BLOCK_HEADING)
            continue;
        const Heading *heading = &d->file->markdown.headings.items[block->heading];
        if (heading->level <= level)
            offer(d, heading->title);
        level = MIN(level, heading->level);
    }
}

static void offer_first_column(Describer *d, Slice table) {
    slice_take(&table, '\n');
    slice_take(&table, '\n');
    while (table.size && d->count < MAX_NAMES) {
        Slice row = slice_trim(slice_take(&table, '\n'));
        row = slice_from(row, slice_starts_with(row, SLICE("|")));
        Slice cell = plain_text(d->arena, slice_take(&row, '|'));
        offer(d, cell.size > 2 ? cell : plain_text(d->arena, slice_take(&row, '|')));
    }
}

/* The bold words, link or code that a paragraph or an item opens with. */
static void offer_label(Describer *d, Slice text) {
    static const char *const pairs[][2] = {{"**", "**"}, {"`", "`"}, {"[", "]("}};
    text = markdown_strip_containers(text);
    text = slice_take(&text, '\n');
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Slice rest = slice_from(text, strlen(pairs[i][0]));
        size_t end = slice_find(rest, slice_of(pairs[i][1]));
        if (slice_starts_with(text, slice_of(pairs[i][0])) && end < MIN(rest.size, PHRASE_SIZE))
            offer(d, plain_text(d->arena, slice_range(rest, 0, end)));
    }
}

static bool is_item(const Block *block) {
    return block->type == BLOCK_BULLET || block->type == BLOCK_STEP;
}

static void offer_labels(Describer *d) {
    for (const Block *block = d->first; block < d->end && d->count < MAX_NAMES; block++)
        if (block->type == BLOCK_TABLE)
            offer_first_column(d, block_text(d->file, block));
        else if (block->type == BLOCK_PARAGRAPH || is_item(block))
            offer_label(d, block_text(d->file, block));
}

/* Not in brackets, nor after an abbreviation. */
static bool ends_clause(Slice text, size_t at) {
    if (!is_one_of(text.data[at], ".;") || text.data[at + 1] != ' ' ||
        is_one_of(text.data[at - 2], ". "))
        return false;
    while (at > 0 && !is_one_of(text.data[at], "()"))
        at--;
    return text.data[at] != '(';
}

static Slice first_sentence(const Describer *d, const Block *block) {
    Slice text = markdown_strip_containers(block_text(d->file, block));
    if (block->type != BLOCK_PARAGRAPH)
        text = slice_take(&text, '\n');
    text = slice_from(text, slice_starts_with(text, SLICE("[ ] ")) ? 4 : 0);
    text = plain_text(d->arena, slice_range(text, 0, slice_find(text, SLICE("\n\n"))));
    Slice rest = text;
    if (slice_is_any(slice_take(&rest, ':'), EMPTY_LABELS))
        text = slice_trim(rest);
    for (size_t at = MIN_SENTENCE_SIZE; at + 2 < text.size; at++)
        if (ends_clause(text, at))
            text.size = at;
    text.size = slice_find(text, SLICE("。"));
    text.size -= text.size && is_one_of(text.data[text.size - 1], ".:");
    return text;
}

static void offer_items(Describer *d) {
    for (const Block *block = d->first; block < d->end && d->count < MAX_NAMES; block++)
        if (is_item(block))
            offer(d, first_sentence(d, block));
}

static void offer_lead_ins(Describer *d) {
    for (const Block *block = d->first; block + 1 < d->end && d->count < MAX_NAMES; block++)
        if (block->type == BLOCK_PARAGRAPH && block[1].type == BLOCK_CODE)
            offer(d, first_sentence(d, block));
}

static void offer_comments(Describer *d) {
    for (const Block *block = d->first; block < d->end; block++)
        for (Slice rest = block_text(d->file, block); block->type == BLOCK_CODE && rest.size;) {
            Slice line = slice_take(&rest, '\n');
            if (slice_is_any(slice_take(&line, ' '), "# ## ### // -- % %% ;;") && line.size &&
                ascii_is_letter(line.data[0]))
                offer(d, line);
        }
}

static void offer_definitions(Describer *d) {
    for (const Block *block = d->first; block < d->end; block++)
        for (Slice rest = block_text(d->file, block); block->type == BLOCK_CODE && rest.size;) {
            Slice line = slice_trim(slice_take(&rest, '\n')), word;
            while (slice_is_any(word = slice_take(&line, ' '), "export async public pub"))
                continue;
            size_t size = 0;
            while (size < line.size && (ascii_is_alnum(line.data[size]) || line.data[size] == '_'))
                size++;
            if (slice_is_any(word, "class def function func fn") && size && line.data[0] != '_')
                offer(d, slice_range(line, 0, size));
        }
}

/* Not a label, nor words that only point at what follows. */
static Slice lead_sentence(const Describer *d) {
    if (d->first == d->end || d->first->type != BLOCK_PARAGRAPH)
        return SLICE("");
    Slice text = slice_trim(block_text(d->file, d->first));
    if (slice_ends_with(text, SLICE(":")) || slice_ends_with(text, SLICE("**")))
        return SLICE("");
    Slice sentence = first_sentence(d, d->first);
    return sentence.size >= MIN_SENTENCE_SIZE ? sentence : SLICE("");
}

static bool finds_names(Describer *d, void (*offer_all)(Describer *d)) {
    d->count = 0;
    offer_all(d);
    return d->count > 1;
}

static Slice describe_listing(Describer *d) {
    const Markdown *markdown = &d->file->markdown;
    uint32_t mark = markdown_first_mark(markdown, d->first->start);
    Slice language = mark < markdown->marks.count ? markdown->marks.items[mark].value : SLICE("");
    if (slice_is_any(language, "dot mermaid plantuml"))
        return SLICE("A diagram");
    Slice code = block_text(d->file, d->first);
    slice_take(&code, '\n');
    Slice line = slice_trim(slice_take(&code, '\n'));
    return slice_of(arena_format(d->arena, "A listing%s%.*s%s%.*s", language.size ? " in " : "",
                                 SLICE_ARGS(shortened(d->arena, language, MIN_SENTENCE_SIZE)),
                                 line.size >= MIN_SENTENCE_SIZE ? ": " : "",
                                 SLICE_ARGS(line.size >= MIN_SENTENCE_SIZE
                                                ? shortened(d->arena, line, PHRASE_SIZE)
                                                : SLICE(""))));
}

static Slice last_resort(Describer *d) {
    for (const Block *block = d->first; block < d->end; block++)
        if (block->type == BLOCK_PARAGRAPH || block->type == BLOCK_QUOTE || is_item(block))
            return shortened(d->arena, first_sentence(d, block), SENTENCE_SIZE);
    offer_definitions(d);
    if (!d->count)
        offer_headings(d);
    return d->count || d->first->type != BLOCK_CODE ? describe_names(d->arena, d->names, d->count)
                                                    : describe_listing(d);
}

Slice describe_blocks(Arena *arena, const File *file, const Block *blocks, uint32_t count) {
    if (!count)
        return SLICE("");
    Describer d = {arena, file, blocks, .end = blocks + count};
    if (finds_names(&d, offer_headings))
        return describe_names(arena, d.names, d.count);
    d.count = 0;
    offer_label(&d, block_text(file, blocks));
    bool opens_with_label = d.count && blocks->type == BLOCK_PARAGRAPH;
    if (opens_with_label && finds_names(&d, offer_labels))
        return describe_names(arena, d.names, d.count);
    Slice sentence = lead_sentence(&d);
    if (sentence.size)
        return shortened(arena, sentence, SENTENCE_SIZE);
    if (finds_names(&d, offer_labels) || finds_names(&d, offer_items) ||
        finds_names(&d, offer_lead_ins) || finds_names(&d, offer_comments))
        return describe_names(arena, d.names, d.count);
    return last_resort(&d);
}

void add_list_of_parts(Arena *arena, Buffer *out, const File *file, const Block *blocks,
                       uint32_t count) {
    Describer d = {arena, file, blocks, .end = blocks + count};
    /* Each block in turn, so that the list has the order of the text. */
    for (; d.first < blocks + count && d.count < MAX_NAMES; d.first++) {
        size_t before = d.count;
        d.end = d.first + 1;
        if (d.first->type == BLOCK_PARAGRAPH || d.first->type == BLOCK_STEP)
            offer_labels(&d);
        if (d.count == before && d.first->type == BLOCK_PARAGRAPH && block_leads_in(file, d.first))
            offer(&d, first_sentence(&d, d.first));
        offer_definitions(&d);
        if (d.count <= before + 1 && count_lines(block_text(file, d.first)) > LONG_LISTING_LINES)
            offer_comments(&d);
    }
    for (size_t i = 0; d.count > 1 && i < d.count; i++) {
        buffer_add_string(out, "- ");
        add_literal(out, shortened(arena, d.names[i], PHRASE_SIZE));
        buffer_add_byte(out, '\n');
    }
}
