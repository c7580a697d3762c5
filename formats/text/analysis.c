/*
 * Text analysis; docs/format-index.md specifies it.
 *
 * The text is read as characters, each a base with its marks, folded so that case, accents and
 * width do not count. A run of letters is a word. Scripts without spaces have no such runs, so
 * there each two neighbours make a word. A word's term is the hash of its stem.
 *
 * Most text is ASCII, and is read 64 bytes at a time, as masks with a bit for each byte. Most of
 * its words have been met before, so they skip the folding and stemming: a cache gives their terms.
 * It is too large for the processor's own, so the words wait in a batch while their entries are
 * fetched.
 */
#include "formats/text/analysis.h"

#include "formats/base/hash.h"
#include "formats/base/sieve.h"
#include "formats/text/stem.h"
#include "formats/text/unicode.h"
#include "formats/text/utf8.h"

#include <stdlib.h>

enum {
    MAX_WORD = MAX_STEMMED_SIZE, /* bytes of a folded word that count */
    MAX_CHARACTER = 24,          /* code points of a folded character that count */
    WINDOW = 64,                 /* bytes; they hold at most as many tokens */
};

typedef struct {
    uint64_t key; /* a hash of the word; its low bit says whether that is a stop word */
    Term term;
} CachedWord;

struct Analyzer {
    unsigned cache_bits;
    CachedWord cache[];
};

typedef enum {
    CHARACTER_GAP,
    CHARACTER_PAUSE,    /* punctuation that ends a clause */
    CHARACTER_LETTER,   /* or digit */
    CHARACTER_SYLLABLE, /* of a script that puts no spaces between words */
    CHARACTER_HAN,      /* the same, and with a meaning of its own */
} CharacterClass;

typedef struct {
    CharacterClass kind;
    size_t start, end;
    int32_t points[MAX_CHARACTER];
    size_t count;
} Character;

typedef struct {
    char bytes[MAX_WORD];
    size_t size;
} Folded;

typedef struct {
    Analyzer *analyzer;
    Slice text;
    BatchSink *sink;
    void *context;
    bool opens_clause;
    Token *batch;
    size_t count, known; /* tokens past the known ones have keys in place of terms */
} Scan;

/* Characters */

static bool within(int32_t point, int32_t first, int32_t last) {
    return point >= first && point <= last;
}

static bool is_han(int32_t point) {
    return within(point, 0x3400, 0x9FFF) || within(point, 0x20000, 0x323AF);
}

static CharacterClass classify(int32_t point) {
    if (is_han(point))
        return CHARACTER_HAN;
    if (point == 0x3001 || point == 0x3002 || (point < 0x80 && is_one_of((char)point, ",;!?")))
        return CHARACTER_PAUSE;
    utf8proc_category_t category = utf8proc_category(point);
    if (category != UTF8PROC_CATEGORY_ND &&
        (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_LO))
        return CHARACTER_GAP;
    bool unspaced = within(point, 0x0E00, 0x0EFF) || within(point, 0x1000, 0x11FF) ||
                    within(point, 0x1780, 0x17FF) || within(point, 0x3005, 0x30FF) ||
                    within(point, 0xAC00, 0xD7FF);
    return unspaced ? CHARACTER_SYLLABLE : CHARACTER_LETTER;
}

/* Marks, Hangul vowels and finals, half-width voicing signs, the soft hyphen and the joiners. */
static bool extends_character(int32_t point) {
    utf8proc_category_t category = utf8proc_category(point);
    return (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) ||
           within(point, 0x1160, 0x11FF) || within(point, 0xFF9E, 0xFF9F) || point == 0xAD ||
           within(point, 0x200C, 0x200D);
}

/* Marks that writers leave out at will: accents, and the vowel points of Hebrew and Arabic. */
static bool is_optional_mark(int32_t point) {
    return within(point, 0x0300, 0x036F) || within(point, 0x05B0, 0x05BD) ||
           within(point, 0x064B, 0x0652);
}

static void add_folded_point(Character *character, int32_t point) {
    int32_t parts[MAX_CHARACTER];
    int boundary = 0;
    utf8proc_ssize_t count = utf8proc_decompose_char(
        point, parts, MAX_CHARACTER,
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, &boundary);
    for (utf8proc_ssize_t i = 0; i < count && count <= MAX_CHARACTER; i++)
        if (!is_optional_mark(parts[i]) && character->count < MAX_CHARACTER)
            character->points[character->count++] = parts[i];
}

/* A byte that is not UTF-8 reads as a space, and so does a character that is too new. */
static int32_t next_point(Slice text, size_t *at) {
    int32_t point = utf8_next(text, at);
    return point >= 0 && (is_han(point) || unicode_category(point) != UTF8PROC_CATEGORY_CN) ? point
                                                                                            : ' ';
}

/* Past the end of the text, an empty gap. */
static Character character_at(Slice text, size_t at) {
    Character character = {CHARACTER_GAP, at, at, .count = 0};
    if (at >= text.size)
        return character;
    int32_t point = next_point(text, &at);
    bool is_symbol = utf8proc_category(point) == UTF8PROC_CATEGORY_SO; /* "™" is not "tm" */
    do {
        add_folded_point(&character, point);
        character.end = at;
    } while (at < text.size && extends_character(point = next_point(text, &at)));
    if (character.count && !is_symbol)
        character.kind = classify(character.points[0]);
    return character;
}

static void fold_character(Folded *word, const Character *character) {
    for (size_t i = 0;
         i < character->count && word->size + (character->points[i] < 0x80 ? 1 : 4) <= MAX_WORD;
         i++)
        word->size += (size_t)utf8proc_encode_char(character->points[i],
                                                   (utf8proc_uint8_t *)word->bytes + word->size);
}

static void fold_ascii(Folded *word, Slice text) {
    for (size_t i = 0; i < text.size && word->size < MAX_WORD; i++)
        word->bytes[word->size++] = ascii_lower(text.data[i]);
}

/* Terms */

static bool is_stop_word(const Folded *word) {
    static const char *const by_size[] = {
        "",
        "a i",
        "am an as at be by do if in is it me my of on or so to us we",
        "and any are but can did for had has her his how its our the was who why you",
        ("also been does from have into just some than that them then they this want were what "
         "when will with your"),
        "about could their there these those where which would",
        "please should",
    };
    if (word->size >= COUNT_OF(by_size))
        return false;
    Slice list = slice_of(by_size[word->size]);
    for (size_t at = 0; at < list.size; at += word->size + 1)
        if (list.data[at] == word->bytes[0] && memcmp(list.data + at, word->bytes, word->size) == 0)
            return true;
    return false;
}

static Term term_of(Folded word) {
    return hash_bytes(word.bytes, stem_english(word.bytes, word.size));
}

static CachedWord *cache_entry(Analyzer *analyzer, uint64_t key) {
    return &analyzer->cache[key >> (64 - analyzer->cache_bits)];
}

static void look_up_keys(Scan *scan) {
    for (Token *token = scan->batch + scan->known, *end = scan->batch + scan->count; token < end;
         token++) {
        CachedWord *cached = cache_entry(scan->analyzer, token->term);
        if ((cached->key | 1) != token->term) {
            Folded word = {.size = 0};
            fold_ascii(&word, token->text);
            *cached = (CachedWord){token->term - !is_stop_word(&word), term_of(word)};
        }
        token->term = cached->term;
        token->is_stop = cached->key & 1;
    }
    scan->known = scan->count;
}

static void flush(Scan *scan) {
    look_up_keys(scan);
    scan->sink(scan->context, scan->batch, scan->count);
    scan->count = scan->known = 0;
}

static void emit(Scan *scan, TokenKind kind, const Folded *word, size_t start, size_t end) {
    if (scan->count == MAX_BATCH)
        flush(scan);
    look_up_keys(scan);
    bool opens_clause = kind == TOKEN_WORD && scan->opens_clause;
    scan->opens_clause &= !opens_clause;
    scan->batch[scan->count] = (Token){term_of(*word), slice_range(scan->text, start, end), kind,
                                       is_stop_word(word), opens_clause};
    scan->known = ++scan->count;
}

/* Words */

static bool is_lower_at(Slice text, size_t at) {
    return at < text.size && text.data[at] >= 'a' && text.data[at] <= 'z';
}

/* The C of "camelCase" and the S of "HTTPServer", but not the F of "PDFs". */
static bool starts_part(Slice word, size_t at) {
    return ascii_is_upper(word.data[at]) &&
           (is_lower_at(word, at - 1) || (is_lower_at(word, at + 1) && is_lower_at(word, at + 2)));
}

static void emit_parts(Scan *scan, size_t start, size_t end) {
    Slice word = slice_range(scan->text, start, end);
    for (size_t from = 0, at = 1; at <= word.size; at++) {
        if (at < word.size ? !starts_part(word, at) : from == 0)
            continue;
        Folded part = {.size = 0};
        fold_ascii(&part, slice_range(word, from, at));
        if (at - from > 1)
            emit(scan, TOKEN_PART, &part, start + from, start + at);
        from = at;
    }
}

/* The "++" or "#" that belongs to "C++" or "F#", if `rest` begins with one. */
static Slice sign_of(Slice rest) {
    bool is_sharp =
        slice_starts_with(rest, SLICE("#")) && !(rest.size > 1 && ascii_is_alnum(rest.data[1]));
    return slice_range(rest, 0, slice_starts_with(rest, SLICE("++")) ? 2 : is_sharp);
}

/* Returns where the word ends, with its sign. */
static size_t emit_word(Scan *scan, Folded *word, size_t start, size_t end) {
    if (word->size == 1 && ascii_is_letter(word->bytes[0])) {
        Slice sign = sign_of(slice_from(scan->text, end));
        fold_ascii(word, sign);
        end += sign.size;
    }
    emit(scan, TOKEN_WORD, word, start, end);
    return end;
}

static void emit_characters(Scan *scan, TokenKind kind, const Character *first,
                            const Character *last) {
    Folded word = {.size = 0};
    fold_character(&word, first);
    if (last != first)
        fold_character(&word, last);
    emit(scan, kind, &word, first->start, last->end);
}

/* Each scan_ function reads one word or gap, and returns its end. */

static size_t scan_unspaced(Scan *scan, Character current) {
    for (bool first = true;; first = false) {
        Character next = character_at(scan->text, current.end);
        bool more = next.kind >= CHARACTER_SYLLABLE;
        if (more || first)
            emit_characters(scan, TOKEN_WORD, &current, more ? &next : &current);
        if (current.kind == CHARACTER_HAN && (more || !first))
            emit_characters(scan, TOKEN_PART, &current, &current);
        if (!more)
            return current.end;
        current = next;
    }
}

static size_t scan_any_script(Scan *scan, size_t start) {
    Character character = character_at(scan->text, start);
    if (character.kind >= CHARACTER_SYLLABLE)
        return scan_unspaced(scan, character);
    if (character.kind != CHARACTER_LETTER) {
        scan->opens_clause |= character.kind == CHARACTER_PAUSE;
        return character.end;
    }
    Folded word = {.size = 0};
    bool all_ascii = true;
    for (; character.kind == CHARACTER_LETTER;
         character = character_at(scan->text, character.end)) {
        fold_character(&word, &character);
        all_ascii &= character.end - character.start == 1;
    }
    size_t end = emit_word(scan, &word, start, character.start);
    if (all_ascii)
        emit_parts(scan, start, character.start);
    return end;
}

/* ASCII */

/* A bit for each byte of a window, the first byte's lowest. */
typedef struct {
    uint64_t words, parts; /* `parts` as starts_part says */
    uint64_t pauses;
    uint64_t hard; /* what only scan_any_script can read */
} Masks;

static Matches pauses_at(const char *text) {
    Bytes c = bytes_at(text), next = bytes_at(text + 1);
    return (c == ',') | (c == ';') | (c == '!') | (c == '?') | (c == '|') |
           ((c == '.') & ((next == ' ') | (next - '\t' < 5)));
}

static Masks read_masks(const char *window) {
    uint64_t small = 0, capitals = 0, digits = 0, pauses = 0, signs = 0, foreign = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < WINDOW; at += SIEVE_WIDTH) {
        Bytes c = bytes_at(window + at);
        small |= (uint64_t)match_bits(c - 'a' < 26) << at;
        capitals |= (uint64_t)match_bits(c - 'A' < 26) << at;
        digits |= (uint64_t)match_bits(c - '0' < 10) << at;
        pauses |= (uint64_t)match_bits(pauses_at(window + at)) << at;
        signs |= (uint64_t)match_bits((c == '+') | (c == '#')) << at;
        foreign |= (uint64_t)match_bits((Matches)c < 0) << at;
    }
    uint64_t words = small | capitals | digits;
    return (Masks){words, capitals & words << 1 & (small << 1 | (small >> 1 & small >> 2)), pauses,
                   foreign | (signs & words << 1 & ~(words << 2))};
}

static uint64_t mix(uint64_t key) {
    key *= UINT64_C(0x9E3779B97F4A7C15);
    return (key ^ key >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}

/* Reads up to 15 bytes past the word. */
static inline uint64_t key_of(const char *word, size_t size) {
    static const uint64_t kept[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    for (uint64_t key = 0;; word += SIEVE_WIDTH, size -= SIEVE_WIDTH) {
        Bytes mask = bytes_at((const char *)kept + SIEVE_WIDTH - MIN(size, SIEVE_WIDTH));
        Bytes letters = letters_at(word) & mask;
        uint64_t halves[2];
        memcpy(halves, &letters, sizeof halves);
        key = mix(mix(key ^ halves[1]) ^ halves[0]);
        if (size <= SIEVE_WIDTH)
            return key | 1;
    }
}

static size_t first_bit(uint64_t bits) {
    return (size_t)__builtin_ctzll(bits);
}

/* `window` has the bytes of `text`, and may be read past them. */
static inline Token keyed_token(Analyzer *analyzer, const char *text, const char *window,
                                size_t start, size_t end, TokenKind kind, bool opens_clause) {
    uint64_t key = key_of(window + start, end - start);
    __builtin_prefetch(cache_entry(analyzer, key));
    return (Token){key, {text + start, end - start}, kind, false, opens_clause};
}

static void emit_masked(Scan *scan, const char *text, const char *window, Masks masks) {
    /* In this sum a pause carries through its gap to the next word, or out to the next window. */
    uint64_t openers;
    scan->opens_clause =
        __builtin_add_overflow(~masks.words, masks.pauses + scan->opens_clause, &openers);
    Analyzer *analyzer = scan->analyzer;
    Token *token = scan->batch + scan->count;
    uint64_t starts = masks.words & ~(masks.words << 1), ends = ~masks.words & masks.words << 1;
    for (; starts; starts &= starts - 1, ends &= ends - 1) {
        size_t start = first_bit(starts), end = first_bit(ends);
        *token++ =
            keyed_token(analyzer, text, window, start, end, TOKEN_WORD, openers >> start & 1);
        uint64_t cuts = masks.parts & (ends ^ (ends - 1));
        if (!cuts)
            continue;
        masks.parts ^= cuts;
        for (cuts |= ends & -ends; cuts; start = first_bit(cuts), cuts &= cuts - 1)
            if (first_bit(cuts) - start > 1)
                *token++ =
                    keyed_token(analyzer, text, window, start, first_bit(cuts), TOKEN_PART, false);
    }
    scan->count = (size_t)(token - scan->batch);
}

/* Reads a window's words up to its last gap, or else up to the first hard one and that too. */
static size_t scan_window(Scan *scan, size_t at) {
    const char *text = scan->text.data + at, *window = text;
    char padded[WINDOW + SIEVE_WIDTH];
    if (scan->text.size - at < sizeof padded)
        window = memcpy(memset(padded, 0, sizeof padded), text, scan->text.size - at);
    if (scan->count > MAX_BATCH - WINDOW)
        flush(scan);
    Masks masks = read_masks(window);
    uint64_t gaps = ~masks.words & ~masks.hard & (masks.hard - 1);
    if (!gaps)
        return scan_any_script(scan, at);
    size_t size = WINDOW - (size_t)__builtin_clzll(gaps);
    masks.words &= UINT64_MAX >> (WINDOW - size);
    masks.pauses &= UINT64_MAX >> (WINDOW - size);
    emit_masked(scan, text, window, masks);
    return masks.hard ? scan_any_script(scan, at + size) : at + size;
}

void analyze_in_batches(Analyzer *analyzer, Slice text, BatchSink *sink, void *context) {
    Token batch[MAX_BATCH];
    Scan scan = {analyzer, text, sink, context, .opens_clause = true, .batch = batch};
    for (size_t at = 0; at < text.size;)
        at = is_ascii(text.data[at]) ? scan_window(&scan, at) : scan_any_script(&scan, at);
    flush(&scan);
}

/* One token at a time */

typedef struct {
    TokenSink *sink;
    void *context;
    bool has_compounds;
    Slice previous; /* the last word */
} Dealer;

static bool is_all_word_bytes(Slice text) {
    for (size_t i = 0; i < text.size; i++)
        if (!ascii_is_alnum(text.data[i]))
            return false;
    return true;
}

static void join_words(Dealer *dealer, Slice right) {
    Slice left = dealer->previous;
    dealer->previous = right;
    if (!left.size || left.data + left.size + 1 != right.data ||
        !is_one_of(left.data[left.size], "-_.") || !is_all_word_bytes(left) ||
        !is_all_word_bytes(right))
        return;
    Folded word = {.size = 0};
    fold_ascii(&word, left);
    fold_ascii(&word, right);
    Slice text = {left.data, left.size + 1 + right.size};
    dealer->sink(dealer->context,
                 &(Token){term_of(word), text, TOKEN_COMPOUND, is_stop_word(&word), false});
}

static void deal(void *context, const Token *tokens, size_t count) {
    Dealer *dealer = context;
    for (const Token *token = tokens; token < tokens + count; token++) {
        dealer->sink(dealer->context, token);
        if (dealer->has_compounds && token->kind == TOKEN_WORD)
            join_words(dealer, token->text);
    }
}

void analyze(Analyzer *analyzer, Slice text, TokenSink *sink, void *context) {
    analyze_in_batches(analyzer, text, deal, &(Dealer){sink, context, .has_compounds = false});
}

void analyze_with_compounds(Analyzer *analyzer, Slice text, TokenSink *sink, void *context) {
    analyze_in_batches(analyzer, text, deal, &(Dealer){sink, context, .has_compounds = true});
}

/* The analyzer */

Analyzer *analyzer_new(unsigned cache_bits) {
    cache_bits = MIN(MAX(cache_bits, 2), 24);
    Analyzer *analyzer = calloc(1, sizeof *analyzer + (sizeof(CachedWord) << cache_bits));
    if (analyzer)
        analyzer->cache_bits = cache_bits;
    return analyzer;
}

void analyzer_free(Analyzer *analyzer) {
    free(analyzer);
}

static void hash_token(void *context, const Token *token) {
    uint64_t *hash = context;
    *hash = *hash * 31 + token->term;
}

uint64_t analyzer_probe(Analyzer *analyzer) {
    /* The first six told apart versions of Snowball, which earlier builds took from the system. */
    Slice words = SLICE("added evening university organization emergency biologist "
                        "running queries generously parseHTML Café Straße ＡＢ 検索");
    uint64_t hash = ANALYSIS_VERSION;
    analyze(analyzer, words, hash_token, &hash);
    return hash;
}
