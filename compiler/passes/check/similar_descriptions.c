/* Descriptions that give an agent nothing to choose by. */
#include "compiler/passes/check/sketches.h"
#include "formats/base/hash.h"

#define MIN_PERCENT 75
#define FEW_WORDS 6 /* among fewer, each one tells */
#define STEM_SIZE 6
#define MAX_COMPARED 2048 /* hosts cut a description well before this */

static bool is_filler(Slice word) {
    return word.size <= 4 &&
           slice_is_any(word, "a an the and or of to for in on with from use when this it is");
}

/* Its first letters, without a plural's s: enough to match "extracts" with "extracting". */
static uint32_t word_feature(Slice word) {
    char stem[64];
    size_t size = MIN(word.size, is_ascii(word.data[0]) && !ascii_is_digit(word.data[word.size - 1])
                                     ? STEM_SIZE
                                     : sizeof stem);
    size -= size == word.size && size > 3 && word.data[size - 1] == 's';
    for (size_t i = 0; i < size; i++)
        stem[i] = ascii_lower(word.data[i]);
    return (uint32_t)hash_bytes(stem, size);
}

static Features words_of(Arena *arena, Slice text) {
    Features features = {0};
    text = slice_range(text, 0, MAX_COMPARED);
    for (Slice word; (word = take_alnum(&text)).size;)
        if (!is_filler(word))
            PUSH(arena, features, word_feature(word));
    return features;
}

static bool has_feature(Features features, uint32_t wanted) {
    FOR_EACH (const uint32_t, feature, features)
        if (*feature == wanted)
            return true;
    return false;
}

/* Whether it has a word that the other lacks, and that tells: one from its own name, a proper
 * noun or a number. "... for Python" and "... for Java" are easy to choose between. */
static bool stands_out(Arena *arena, const Skill *skill, Slice description, Features other) {
    Features name = words_of(arena, skill->name);
    Slice text = slice_range(description, 0, MAX_COMPARED);
    for (Slice word; (word = take_alnum(&text)).size;) {
        if (is_filler(word) || has_feature(other, word_feature(word)))
            continue;
        bool opens_sentence = word.data < skill->description.data + 2 || word.data[-2] == '.';
        if (has_feature(name, word_feature(word)) || ascii_is_digit(word.data[word.size - 1]) ||
            (ascii_is_upper(word.data[0]) && !opens_sentence))
            return true;
    }
    return false;
}

/* An agent never chooses a skill that only the user may invoke. */
static Features sample(Arena *arena, const Skill *skill) {
    bool is_left_out = skill->description_is_unwritten || (skill->flags & SKILL_MANUAL);
    return is_left_out ? (Features){0} : words_of(arena, skill->description);
}

static Slice first_sentence(Slice text) {
    return slice_range(text, 0, slice_find(text, SLICE(". ")));
}

/* Later sentences often name the sibling skill, so the first is also compared alone. */
static bool is_distinct(Arena *arena, const Skill *skill, const Skill *other) {
    return stands_out(arena, skill, skill->description, words_of(arena, other->description)) ||
           stands_out(arena, skill, first_sentence(skill->description),
                      words_of(arena, first_sentence(other->description)));
}

static bool confirm(Arena *arena, const Skill *a, const Skill *b) {
    Features ours = words_of(arena, a->description), theirs = words_of(arena, b->description);
    return percent_shared(arena, ours, theirs) >=
               (MIN(ours.count, theirs.count) < FEW_WORDS ? 100 : MIN_PERCENT) &&
           !is_distinct(arena, a, b) && !is_distinct(arena, b, a);
}

void check_similar_descriptions(Checker *checker) {
    if (!is_enabled(&checker->library->config, CODE_SIMILAR_DESCRIPTION))
        return;
    const Skill **alike = find_alike(checker, &(Likeness){"descriptions", sample, confirm});
    for (uint32_t i = 0; i < checker->library->skills.count; i++) {
        if (!alike[i])
            continue;
        Diagnostic *diagnostic =
            report(checker->worker, CODE_SIMILAR_DESCRIPTION,
                   field_place(checker->library->skills.items[i], "description"),
                   "an agent cannot tell this description from that of %s", alike[i]->path);
        add_note(checker->worker, diagnostic, field_place(alike[i], "description"),
                 "the other description");
        add_help(checker->worker, diagnostic, "say in each when to choose it over the other");
    }
}
