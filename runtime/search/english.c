#include "runtime/search/english.h"

#include "formats/artifact/index_layout.h"
#include "runtime/search/english_words.h"

/* A slot has twelve bits of a stem, and its level in the low four. */
static unsigned level_of(Term term) {
    size_t at = term_bucket(term, COUNT_OF(COMMON_STEMS));
    for (; COMMON_STEMS[at]; at = (at + 1) % COUNT_OF(COMMON_STEMS))
        if ((COMMON_STEMS[at] & 0xFFF0) == (term & 0xFFF0))
            return COMMON_STEMS[at] & 0xF;
    return ENGLISH_LEVELS;
}

float english_rarity(Term term) {
    float share = (float)level_of(term) / ENGLISH_LEVELS;
    return share * (1 + 2 * share) / 3;
}

bool english_has(Term term) {
    uint64_t bits = 0;
    for (unsigned shift = 0; shift < 24; shift += 6)
        bits |= UINT64_C(1) << (term >> shift & 63);
    return (OTHER_STEMS[term_bucket(term, COUNT_OF(OTHER_STEMS))] & bits) == bits ||
           level_of(term) < ENGLISH_LEVELS;
}

/*
 * Only an order forbids: "do not" at the start of a clause. After a subject it is a symptom ("my
 * lamps do not light"), and the very thing to search for.
 */

#define APOSTROPHE "\xE2\x80\x99"
#define DASH "\xE2\x80\x94"

/* The size of the one of these phrases, which `|` divides, that the text begins with; or 0. */
static size_t begins_with(Slice text, Slice phrases) {
    while (phrases.size && text.size) {
        Slice phrase = slice_take(&phrases, '|');
        if (ascii_lower(text.data[0]) == phrase.data[0] && slice_starts_caseless(text, phrase) &&
            (text.size == phrase.size || !ascii_is_alnum(text.data[phrase.size])))
            return phrase.size;
    }
    return 0;
}

static Slice first_word(Slice text) {
    size_t size = 0;
    while (size < text.size && ascii_is_alnum(text.data[size]))
        size++;
    return slice_range(text, 0, size);
}

static bool ends_sentence(Slice text, size_t at) {
    return is_one_of(text.data[at], "\n;)") ||
           (is_one_of(text.data[at], ".!?:") &&
            (at + 1 == text.size || ascii_is_space(text.data[at + 1]))) ||
           slice_starts_with(slice_from(text, at), SLICE(DASH)) ||
           slice_starts_with(slice_from(text, at), SLICE(" - "));
}

/* An order reaches past a comma only in a list: "do not build, test or deploy". */
static size_t order_size(Slice text) {
    size_t comma = 0, at = 0;
    for (; at < text.size && !ends_sentence(text, at); at++) {
        Slice word = text.data[at] == ' ' ? first_word(slice_from(text, at + 1)) : SLICE("");
        if (slice_is_any(word, "but instead while when because until unless if so") ||
            (comma && slice_is_any(word, "just only simply")))
            break;
        comma = slice_is_any(word, "or nor") ? 0 : !comma && text.data[at] == ',' ? at : comma;
    }
    return comma ? comma : at;
}

static bool is_order(Slice word, Slice text) {
    if (!slice_is_any(word, "do don dont never no i you"))
        return false;
    size_t size = begins_with(text, SLICE("do not|don't|don" APOSTROPHE "t|dont|never|no need to|"
                                          "i do not want|i don't want|i don" APOSTROPHE "t want|"
                                          "you must not|you should not"));
    Slice verb = size ? first_word(slice_trim_start(slice_from(text, size))) : SLICE("");
    bool is_past = verb.size > 4 && slice_ends_with(verb, SLICE("ed"));
    return verb.size && !is_past &&
           !slice_is_any(verb, "know forget understand see seen have had get got remember let "
                               "mind been done");
}

/* "Without downtime" says what is wanted, but "without deleting" what is not. */
static bool is_alternative(Slice word, Slice text) {
    if (slice_equal_caseless(word, SLICE("without")))
        return slice_ends_with(first_word(slice_trim_start(slice_from(text, word.size))),
                               SLICE("ing"));
    return slice_starts_caseless(text, SLICE("instead of ")) ||
           slice_starts_caseless(text, SLICE("rather than "));
}

static bool leads_into_clause(Slice word, bool opens_clause) {
    return slice_equal_caseless(word, SLICE("but")) ||
           slice_equal_caseless(word, SLICE("please")) ||
           (opens_clause && slice_is_any(word, "and just also"));
}

void english_blank_forbidden(char *bytes, size_t size) {
    Slice text = {bytes, size};
    bool opens_clause = true;
    for (size_t at = 0; at < size;) {
        Slice rest = slice_from(text, at);
        Slice word = first_word(rest);
        if (word.size == 0) {
            opens_clause |= is_one_of(bytes[at], ",(") || ends_sentence(text, at);
            at++;
        } else if ((opens_clause && is_order(word, rest)) || is_alternative(word, rest)) {
            size_t count = order_size(rest);
            memset(bytes + at, ' ', count);
            at += count;
        } else {
            opens_clause = leads_into_clause(word, opens_clause);
            at += word.size;
            at += at + 1 < size && bytes[at] == ' ' && ascii_is_alnum(bytes[at + 1]);
        }
    }
}

bool english_refers_back(Slice text) {
    for (size_t at = 0; at < text.size; at += MAX(first_word(slice_from(text, at)).size, 1))
        if (begins_with(slice_from(text, at),
                        SLICE("do the same|same for|same with|same thing|same again|"
                              "likewise|do it again|do that again|once more")))
            return true;
    return false;
}
