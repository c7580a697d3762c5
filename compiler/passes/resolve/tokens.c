#include "compiler/passes/resolve/tokens.h"

#define MAX_GLOSS_SIZE 120
#define MAX_LABEL_SIZE 160

typedef struct {
    const Grammar *grammar;
    Arena *arena;
    Tokens tokens;
    bool in_quote, quotes_name;
    uint32_t quote; /* the token that opened it, or 0 */
} Tokeniser;

static const struct {
    char text[4];
    Classes classes;
} punctuation[] = {
    {",", CLASS_PAUSE},  {"(", CLASS_PAUSE},  {")", CLASS_PAUSE},  {"--", CLASS_PAUSE},
    {"- ", CLASS_PAUSE}, {":", CLASS_COLON},  {"->", CLASS_COLON}, {"|", CLASS_BAR},
    {";", CLASS_EDGE},   {"+", CLASS_AND},    {"&", CLASS_AND},    {"\"", CLASS_QUOTE},
    {"—", CLASS_PAUSE},  {"–", CLASS_PAUSE},  {"→", CLASS_COLON},  {"，", CLASS_PAUSE},
    {"（", CLASS_PAUSE}, {"）", CLASS_PAUSE}, {"：", CLASS_COLON}, {"、", CLASS_AND},
    {"。", CLASS_EDGE},  {"；", CLASS_EDGE},  {"！", CLASS_EDGE},  {"？", CLASS_EDGE},
    {"“", CLASS_QUOTE},  {"”", CLASS_QUOTE},  {"「", CLASS_QUOTE}, {"」", CLASS_QUOTE},
    {"~~", CLASS_QUOTE},
};

static bool starts_ideograph(Slice text) {
    return text.size >= 3 && (uint8_t)text.data[0] >= 0xE4 && (uint8_t)text.data[0] <= 0xE9;
}

/* An English word with its inner hyphens, dots and apostrophes, or one Chinese character. */
static Slice leading_word(Slice text) {
    if (starts_ideograph(text))
        return slice_range(text, 0, 3);
    size_t size = 0;
    for (size_t at = 0; at < text.size; at++) {
        if (ascii_is_alnum(text.data[at]))
            size = at + 1;
        else if (size && at == size && slice_starts_with(slice_from(text, at), SLICE("’")))
            at += sizeof "’" - 2;
        else if (!size || at > size || !is_one_of(text.data[at], "-'._/"))
            break;
    }
    return slice_range(text, 0, size);
}

static void add_token(Tokeniser *t, Classes classes) {
    if (!(classes & CLASS_FILLER))
        PUSH(t->arena, t->tokens, classes);
}

/* Takes the longest cue that the text begins with, or else one word. */
static Slice take_words(Tokeniser *t, Slice text) {
    char cue[MAX_CUE_SIZE];
    size_t size = 0;
    Classes best = 0, classes = 0;
    Slice word = leading_word(text), rest = slice_from(text, word.size);
    if (ascii_is_digit(word.data[0])) /* a version, or the number of a step */
        best = slice_find_byte(word, '.') < word.size ? CLASS_PROGRAM : CLASS_FILLER;
    while (word.size && cue_extend(cue, &size, word) &&
           grammar_find(t->grammar, (Slice){cue, size}, &classes)) {
        text = slice_from(text, word.size);
        if (classes) {
            best = classes;
            rest = text;
        }
        text = slice_trim_start(text);
        word = leading_word(text);
    }
    add_token(t, best);
    return rest;
}

static bool ends_sentence(Slice text, const char *start) {
    Slice before = {start, (size_t)(text.data - start)};
    return is_one_of(text.data[0], ".!?") &&
           (text.size == 1 || is_one_of(text.data[1], " \n*)\"")) &&
           !slice_ends_caseless(before, SLICE("e.g")) && !slice_ends_caseless(before, SLICE("i.e"));
}

/* A quote counts only while it is open, and only if words follow it before a name does. */
static void add_quote(Tokeniser *t, Slice rest) {
    t->in_quote = !t->in_quote;
    if (t->in_quote && leading_word(rest).size) {
        t->quote = t->tokens.count;
        add_token(t, CLASS_QUOTE);
    } else if (t->quote && !t->quotes_name) {
        t->tokens.items[t->quote] = 0;
    }
    t->quote = t->in_quote ? t->quote : 0;
    t->quotes_name = false;
}

static Slice take_punctuation(Tokeniser *t, Slice text) {
    for (size_t i = 0; i < COUNT_OF(punctuation); i++) {
        if (punctuation[i].text[0] != text.data[0] ||
            !slice_starts_with(text, slice_of(punctuation[i].text)))
            continue;
        text = slice_from(text, strlen(punctuation[i].text));
        if (punctuation[i].classes == CLASS_QUOTE)
            add_quote(t, text);
        else if (punctuation[i].classes != CLASS_BAR || t->tokens.count > 1)
            add_token(t, punctuation[i].classes);
        return text;
    }
    Classes of_symbol;
    if (!is_ascii(text.data[0]) && grammar_find(t->grammar, slice_range(text, 0, 3), &of_symbol) &&
        of_symbol)
        add_token(t, of_symbol);
    return slice_from(text, 1);
}

/* The `[label]` of a reference link that has just ended is no word of the sentence. */
static void add_prose(Tokeniser *t, Slice text) {
    if (slice_starts_with(text, SLICE("[")) && LAST(t->tokens) == CLASS_NAME)
        slice_take(&text, ']');
    for (const char *start = text.data; (text = slice_trim_start(text)).size;) {
        if (ascii_is_alnum(text.data[0]) || starts_ideograph(text)) {
            text = take_words(t, text);
            continue;
        }
        if (ends_sentence(text, start))
            add_token(t, CLASS_EDGE);
        text = take_punctuation(t, text);
    }
}

/* Where the name belongs: in the list that the tokens end with, if they do. */
static uint32_t add_name(Tokeniser *t, bool may_join) {
    t->quotes_name = true;
    uint32_t at = t->tokens.count - 1;
    for (unsigned skipped = 0; skipped < 2 && t->tokens.items[at] & (CLASS_PAUSE | CLASS_AND);
         skipped++)
        at--;
    if (may_join && t->tokens.items[at] == CLASS_NAME)
        t->tokens.count = at + 1;
    else
        add_token(t, CLASS_NAME);
    return t->tokens.count - 1;
}

/* Between two names, "(for the schema), and" joins them as "and" does; a dash or bracket does not.
 */
static bool joins_names(Slice *between) {
    size_t open = slice_find_byte(*between, '('), close = slice_find_byte(*between, ')');
    if (open < 4 && open < close && close < MIN(between->size, MAX_GLOSS_SIZE) &&
        between->size - close < 10)
        *between = slice_from(*between, close + 1);
    return slice_find_byte(*between, '(') == between->size &&
           !slice_contains(*between, SLICE("- ")) && !slice_contains(*between, SLICE("—"));
}

Tokens tokenise(const Grammar *grammar, Arena *arena, Slice text, Mentions *mentions,
                const Skill *speaker) {
    Tokeniser t = {.grammar = grammar, .arena = arena};
    add_token(&t, CLASS_EDGE);
    FOR_EACH (Mention, mention, *mentions) {
        Slice before = {text.data, (size_t)(mention->written.data - text.data)};
        text = slice_from(text, before.size + mention->written.size);
        bool may_join = mention > mentions->items && joins_names(&before);
        add_prose(&t, before);
        if (mention->skill == speaker)
            add_token(&t, CLASS_SELF);
        else
            mention->token = add_name(&t, may_join);
    }
    add_prose(&t, text);
    add_token(&t, CLASS_EDGE);
    return t.tokens;
}

Reading label_reading(const Grammar *grammar, Arena *arena, Slice label) {
    if (!label.size)
        return (Reading){0};
    Tokeniser t = {.grammar = grammar, .arena = arena};
    add_token(&t, CLASS_EDGE);
    add_prose(&t, slice_from(label, label.size - MIN(label.size, MAX_LABEL_SIZE)));
    uint32_t at = add_name(&t, false);
    add_token(&t, CLASS_EDGE);
    return read_label(grammar, &t.tokens, at);
}
