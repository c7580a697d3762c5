/*
 * Martin Porter's second English stemmer; docs/format-stemmer.md specifies it.
 *
 * Suffixes come off from the outside in: plurals, then -ed and -ing, then three layers of endings
 * that make one word from another. So that enough of the word is left, an ending goes only if it
 * lies past the first syllable (in the region R1) or past the second (in R2).
 */
#include "formats/text/stem.h"

#include "formats/base/slice.h"

/* One byte for each character. A `y` that acts as a consonant is written `Y`. */
typedef struct {
    char letters[MAX_STEMMED_SIZE];
    size_t size;
    size_t regions[2]; /* where R1 and R2 begin */
} Word;

typedef enum {
    R1,
    R2
} Region;

typedef struct {
    Slice suffix;
    const char *replacement;
    Region region;
    const char *after; /* if set, the letter before the suffix must be one of these */
} Rule;

/* SLICE, for static tables. */
#define S(literal)                                                                                 \
    { literal, sizeof(literal) - 1 }

/* In each table, a suffix comes before any that it ends with. */
/* clang-format off */
static const Rule step_2[] = {
    {S("ational"), "ate", R1, NULL}, {S("tional"), "tion", R1, NULL},
    {S("ization"), "ize", R1, NULL}, {S("ation"), "ate", R1, NULL},
    {S("ator"), "ate", R1, NULL},    {S("izer"), "ize", R1, NULL},
    {S("fulness"), "ful", R1, NULL}, {S("ousness"), "ous", R1, NULL},
    {S("iveness"), "ive", R1, NULL}, {S("alism"), "al", R1, NULL},
    {S("enci"), "ence", R1, NULL},   {S("anci"), "ance", R1, NULL},
    {S("aliti"), "al", R1, NULL},    {S("iviti"), "ive", R1, NULL},
    {S("biliti"), "ble", R1, NULL},  {S("ogi"), "og", R1, "l"},
    {S("abli"), "able", R1, NULL},   {S("bli"), "ble", R1, NULL},
    {S("entli"), "ent", R1, NULL},   {S("alli"), "al", R1, NULL},
    {S("ousli"), "ous", R1, NULL},   {S("fulli"), "ful", R1, NULL},
    {S("lessli"), "less", R1, NULL}, {S("li"), "", R1, "cdeghkmnrt"},
};

static const Rule step_3[] = {
    {S("ational"), "ate", R1, NULL}, {S("tional"), "tion", R1, NULL}, {S("alize"), "al", R1, NULL},
    {S("icate"), "ic", R1, NULL},    {S("iciti"), "ic", R1, NULL},    {S("ical"), "ic", R1, NULL},
    {S("ful"), "", R1, NULL},        {S("ness"), "", R1, NULL},       {S("ative"), "", R2, NULL},
};

static const Rule step_4[] = {
    {S("al"), "", R2, NULL},   {S("ance"), "", R2, NULL}, {S("ence"), "", R2, NULL},
    {S("er"), "", R2, NULL},   {S("ic"), "", R2, NULL},   {S("able"), "", R2, NULL},
    {S("ible"), "", R2, NULL}, {S("ant"), "", R2, NULL},  {S("ement"), "", R2, NULL},
    {S("ment"), "", R2, NULL}, {S("ent"), "", R2, NULL},  {S("ism"), "", R2, NULL},
    {S("ate"), "", R2, NULL},  {S("iti"), "", R2, NULL},  {S("ous"), "", R2, NULL},
    {S("ive"), "", R2, NULL},  {S("ize"), "", R2, NULL},  {S("ion"), "", R2, "st"},
};

static const Slice irregular_words[][2] = {
    {S("skis"), S("ski")},     {S("skies"), S("sky")},     {S("sky"), S("sky")},
    {S("dying"), S("die")},    {S("lying"), S("lie")},     {S("tying"), S("tie")},
    {S("idly"), S("idl")},     {S("gently"), S("gentl")},  {S("ugly"), S("ugli")},
    {S("early"), S("earli")},  {S("only"), S("onli")},     {S("singly"), S("singl")},
    {S("news"), S("news")},    {S("howe"), S("howe")},     {S("atlas"), S("atlas")},
    {S("bias"), S("bias")},    {S("andes"), S("andes")},   {S("cosmos"), S("cosmos")},
};

/* These only look like forms in -ing and -eed. */
static const Slice whole_words[] = {
    S("inning"), S("outing"), S("canning"), S("herring"), S("earring"),
    S("proceed"), S("exceed"), S("succeed"),
};
/* clang-format on */

static const Slice long_first_syllables[] = {S("gener"), S("commun"), S("arsen")};

static bool is_vowel(char letter) {
    return is_one_of(letter, "aeiouy");
}

static inline bool ends_with(const Word *word, Slice suffix) {
    size_t same = 0;
    while (same < MIN(suffix.size, word->size) &&
           word->letters[word->size - 1 - same] == suffix.data[suffix.size - 1 - same])
        same++;
    return same == suffix.size;
}

static bool is_word(const Word *word, Slice text) {
    return ((word->size == text.size) & (word->letters[0] == text.data[0])) &&
           ends_with(word, text);
}

static void replace_end(Word *word, size_t count, const char *replacement) {
    for (word->size -= count; *replacement; replacement++)
        word->letters[word->size++] = *replacement;
}

static bool has_vowel_before(const Word *word, size_t end) {
    for (size_t at = 0; at < end; at++)
        if (is_vowel(word->letters[at]))
            return true;
    return false;
}

static bool has_short_syllable_before(const Word *word, size_t end) {
    const char *letters = word->letters;
    if (end < 2 || is_vowel(letters[end - 1]) || !is_vowel(letters[end - 2]))
        return false;
    return end == 2 || (!is_vowel(letters[end - 3]) && !is_one_of(letters[end - 1], "wxY"));
}

/* Just past the first consonant that follows a vowel, looking from `start`. */
static size_t syllable_end(const Word *word, size_t start) {
    for (size_t at = start + 1; at < word->size; at++)
        if (is_vowel(word->letters[at - 1]) && !is_vowel(word->letters[at]))
            return at + 1;
    return word->size;
}

static void mark_regions(Word *word) {
    for (size_t at = 0; at < word->size; at++)
        if (word->letters[at] == 'y' && (at == 0 || is_vowel(word->letters[at - 1])))
            word->letters[at] = 'Y';
    word->regions[R1] = syllable_end(word, 0);
    for (size_t i = 0; i < COUNT_OF(long_first_syllables); i++)
        if (word->letters[0] == long_first_syllables[i].data[0] &&
            slice_starts_with((Slice){word->letters, word->size}, long_first_syllables[i]))
            word->regions[R1] = long_first_syllables[i].size;
    word->regions[R2] = syllable_end(word, word->regions[R1]);
}

/* Step 1a. */
static void remove_plural(Word *word) {
    if (ends_with(word, SLICE("sses")))
        word->size -= 2;
    else if (ends_with(word, SLICE("ied")) || ends_with(word, SLICE("ies")))
        word->size -= word->size > 4 ? 2 : 1;
    else if (ends_with(word, SLICE("s")) && !is_one_of(word->letters[word->size - 2], "us") &&
             has_vowel_before(word, word->size - 2))
        word->size--;
}

/* What is left of "luxuriating", "hopping" and "hoping" becomes "luxuriate", "hop" and "hope". */
static void restore_verb(Word *word) {
    char last = word->letters[word->size - 1];
    bool is_short = word->size <= word->regions[R1] && has_short_syllable_before(word, word->size);
    if (word->size > 1 && word->letters[word->size - 2] == last && is_one_of(last, "bdfgmnprt"))
        word->size--;
    else if (is_short || ends_with(word, SLICE("at")) || ends_with(word, SLICE("bl")) ||
             ends_with(word, SLICE("iz")))
        replace_end(word, 0, "e");
}

/* Step 1b. */
static void remove_participle(Word *word) {
    static const Slice suffixes[] = {S("eedly"), S("eed"),   S("edly"),
                                     S("ed"),    S("ingly"), S("ing")};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (!ends_with(word, suffixes[i]))
            continue;
        size_t start = word->size - suffixes[i].size;
        if (!slice_starts_with(suffixes[i], SLICE("ee")) && has_vowel_before(word, start)) {
            word->size = start;
            restore_verb(word);
        } else if (slice_starts_with(suffixes[i], SLICE("ee")) && start >= word->regions[R1]) {
            word->size = start + 2;
        }
        return;
    }
}

/* Step 1c. */
static void turn_y_to_i(Word *word) {
    if (word->size > 2 && ends_with(word, SLICE("y")) && !is_vowel(word->letters[word->size - 2]))
        replace_end(word, 1, "i");
}

/* Only the longest suffix is tried, even if its conditions then fail. Each has two letters or more.
 */
static void apply_rules(Word *word, const Rule *rules, size_t count) {
    if (word->size <= word->regions[R1])
        return;
    const char *last_two = word->letters + word->size - 2;
    for (const Rule *rule = rules; rule < rules + count; rule++) {
        if (memcmp(last_two, rule->suffix.data + rule->suffix.size - 2, 2) != 0 ||
            !ends_with(word, rule->suffix))
            continue;
        size_t start = word->size - rule->suffix.size;
        if (start >= word->regions[rule->region] &&
            (!rule->after || is_one_of(word->letters[start - 1], rule->after)))
            replace_end(word, rule->suffix.size, rule->replacement);
        return;
    }
}

/* Step 5. */
static void remove_last_letter(Word *word) {
    size_t last = word->size - 1;
    bool in_r1 = last >= word->regions[R1], in_r2 = last >= word->regions[R2];
    if (word->letters[last] == 'e' ? in_r2 || (in_r1 && !has_short_syllable_before(word, last))
                                   : in_r2 && ends_with(word, SLICE("ll")))
        word->size--;
}

static void stem(Word *word) {
    for (size_t i = 0; i < COUNT_OF(irregular_words); i++)
        if (is_word(word, irregular_words[i][0])) {
            replace_end(word, word->size, irregular_words[i][1].data);
            return;
        }
    mark_regions(word);
    remove_plural(word);
    for (size_t i = 0; i < COUNT_OF(whole_words); i++)
        if (is_word(word, whole_words[i]))
            return;
    remove_participle(word);
    turn_y_to_i(word);
    apply_rules(word, step_2, COUNT_OF(step_2));
    apply_rules(word, step_3, COUNT_OF(step_3));
    apply_rules(word, step_4, COUNT_OF(step_4));
    remove_last_letter(word);
}

/* A character beyond ASCII is a consonant, and in no suffix; its first byte stands for it. */
size_t stem_english(char *word, size_t size) {
    Word letters = {.size = 0};
    for (size_t at = 0; at < size; at++)
        if (!utf8_is_continuation(word[at]))
            letters.letters[letters.size++] = word[at];
    if (letters.size <= 2 || !ascii_is_letter(word[size - 1]))
        return size;
    stem(&letters);
    size_t end = 0;
    for (size_t i = 0; i < letters.size; i++) {
        word[end++] = ascii_lower(letters.letters[i]);
        while (end < size && utf8_is_continuation(word[end]))
            end++;
    }
    return end;
}
