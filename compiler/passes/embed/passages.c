/*
 * The encoder averages over a text, so a long one blurs: each way of asking for a skill needs a
 * short passage of its own. Authors list those in the description and under "When to use". The
 * rest of the body says how, not when, and only its first paragraphs help.
 */
#include "compiler/passes/embed/passages.h"

#include "compiler/model/routing.h"

/* These bound the cost of a skill. */
#define MAX_TEXTS 16 /* of each kind in the frontmatter */
#define MAX_USES 8
#define MAX_PARAGRAPHS 2
#define MAX_EXCERPT_SIZE 160

#define MIN_SIZE 20 /* a shorter text is not a passage by itself */

/* How much each counts in the skill's centroid. */
#define SUMMARY_WEIGHT 4
#define NAME_WEIGHT 3
#define USE_WEIGHT 2
#define PARAGRAPH_WEIGHT 1

typedef enum {
    TOPIC_OTHER,
    TOPIC_USES,
    TOPIC_LIMITS,
} Topic;

/* False if the list has it already. */
static bool add_passage(Arena *arena, PassageList *list, Slice text, unsigned weight) {
    FOR_EACH (Passage, earlier, *list)
        if (slice_equal(earlier->text, text))
            return false;
    PUSH(arena, *list, (Passage){text, weight});
    return true;
}

/* Those shorter than `min_size`, such as tags, make one passage together. */
static void add_texts(Arena *arena, PassageList *list, Texts texts, size_t min_size) {
    Buffer short_ones = arena_buffer(arena);
    size_t added = 0;
    FOR_EACH (Slice, text, texts)
        if (text->size < min_size)
            buffer_format(&short_ones, "%s%.*s", short_ones.size ? ", " : "", SLICE_ARGS(*text));
        else if (added < MAX_TEXTS)
            added += add_passage(arena, list, *text, USE_WEIGHT);
    if (short_ones.size)
        add_passage(arena, list, buffer_slice(&short_ones), USE_WEIGHT);
}

/* The name alone gives the subject, which finds a skill that serves only part of a task. */
static void add_summary_and_name(Arena *arena, PassageList *list, Slice name, Texts purposes) {
    Buffer summary = arena_buffer(arena);
    for (size_t i = 0; i < name.size; i++)
        buffer_add_byte(&summary, is_one_of(name.data[i], "-_") ? ' ' : name.data[i]);
    buffer_add_byte(&summary, '.');
    FOR_EACH (Slice, sentence, purposes)
        buffer_format(&summary, " %.*s", SLICE_ARGS(*sentence));
    add_passage(arena, list, buffer_slice(&summary), SUMMARY_WEIGHT);
    add_passage(arena, list, (Slice){summary.data, name.size}, NAME_WEIGHT);
}

/* Whether one of the phrases starts a word of the title. */
static bool mentions(Slice title, const char *const *phrases) {
    for (; *phrases; phrases++)
        for (size_t at = 0; at < title.size; at++)
            if ((at == 0 || !ascii_is_letter(title.data[at - 1])) &&
                slice_starts_caseless(slice_from(title, at), slice_of(*phrases)))
                return true;
    return false;
}

static Topic topic_of(Slice title) {
    static const char *const limits[] = {"not ",  "don't",      "don’t",        "anti-",
                                         "avoid", "limitation", "out of scope", NULL};
    static const char *const uses[] = {
        "when to", "use this",       "use when",     "use case",        "when this",
        "trigger", "example prompt", "example quer", "example request", "example question",
        NULL};
    return mentions(title, limits) ? TOPIC_LIMITS
           : mentions(title, uses) ? TOPIC_USES
                                   : TOPIC_OTHER;
}

/* The first words of a block, without emphasis, backticks and the targets of links. */
static Slice make_excerpt(Arena *arena, Slice block) {
    Buffer words = arena_buffer(arena);
    Slice rest = slice_trim(markdown_strip_containers(block));
    for (; rest.size && words.size <= MAX_EXCERPT_SIZE; rest = slice_from(rest, 1))
        if (slice_starts_with(rest, SLICE("](")))
            rest = slice_from(rest, slice_find_byte(rest, ')'));
        else if (!is_one_of(*rest.data, "*`[]"))
            buffer_add_byte(&words, ascii_is_space(*rest.data) ? ' ' : *rest.data);
    size_t end = words.size;
    while (rest.size && end > MAX_EXCERPT_SIZE / 2 && words.data[end - 1] != ' ')
        end--;
    return slice_trim(slice_range(buffer_slice(&words), 0, end));
}

static void add_body(Arena *arena, PassageList *list, const Skill *skill) {
    const File *file = skill_entry_file(skill);
    Topic topic = TOPIC_OTHER;
    size_t uses = 0, paragraphs = 0;
    FOR_EACH (Block, block, file->markdown.blocks) {
        if (block->type == BLOCK_HEADING)
            topic = topic_of(file->markdown.headings.items[block->heading].title);
        bool is_prose = block->type == BLOCK_PARAGRAPH || block->type == BLOCK_QUOTE;
        bool is_item = block->type == BLOCK_BULLET || block->type == BLOCK_STEP;
        bool is_use = topic == TOPIC_USES && (is_prose || is_item) && uses < MAX_USES;
        if (!is_use && !(topic == TOPIC_OTHER && is_prose && paragraphs < MAX_PARAGRAPHS))
            continue;
        Slice text = make_excerpt(arena, block_text(file, block));
        if (text.size < MIN_SIZE || slice_ends_with(text, SLICE(":")) ||
            slice_contains(skill->description, text))
            continue;
        if (is_use)
            uses += add_passage(arena, list, text, USE_WEIGHT);
        else
            paragraphs += add_passage(arena, list, text, PARAGRAPH_WEIGHT);
    }
}

Passages choose_passages(Arena *arena, const Skill *skill) {
    Passages passages = {0};
    Routing routing = skill_routing(arena, skill);
    add_summary_and_name(arena, &passages.wanted, skill->name, routing.purposes);
    add_texts(arena, &passages.wanted, routing.purposes, MIN_SIZE);
    add_texts(arena, &passages.wanted, routing.triggers, MIN_SIZE);
    add_texts(arena, &passages.wanted, routing.examples, 0);
    add_texts(arena, &passages.excluded, routing.counterexamples, 0);
    add_texts(arena, &passages.excluded, routing.exclusions, 0);
    add_body(arena, &passages.wanted, skill);
    return passages;
}
