/* Text analysis. Words of ASCII take a fast path; any other is folded a character at a time. */
#include "formats/text/analysis.h"

#include "formats/base/hash.h"
#include "formats/text/analysis_character.h"
#include "formats/text/analysis_window.h"

#include <libstemmer.h>
#include <stdlib.h>
#include <utf8proc.h>

enum {
    MAX_WORD = 64, /* bytes of a folded word that count */

    CACHE_WAYS = 4,
    BATCH = 32,
};

typedef struct {
    uint64_t key; /* a hash of the word in lower case with bit 1 set; bit 0 marks a stop word */
    Term term;
} CachedWord;

struct Analyzer {
    struct sb_stemmer *stemmer;
    unsigned cache_bits;
    CachedWord cache[];
};

typedef struct {
    char bytes[MAX_WORD];
    size_t size;
} Folded;

typedef struct {
    Analyzer *analyzer;
    Slice text;
    TokenSink *sink;
    void *context;
    bool opens_clause;
    /* Words wait here, with their keys for terms, while their places in the cache are fetched. */
    size_t waiting_count;
    Token waiting[BATCH];
} Scan;

/* Stems and stop words */

static bool is_stop_word(Slice word) {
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
    if (word.size >= COUNT_OF(by_size))
        return false;
    Slice list = slice_of(by_size[word.size]);
    for (size_t at = 0; at < list.size; at += word.size + 1)
        if (list.data[at] == word.data[0] && memcmp(list.data + at, word.data, word.size) == 0)
            return true;
    return false;
}

static Term stem_term(struct sb_stemmer *stemmer, Slice word) {
    if (word.size > 2 && ascii_is_letter(word.data[word.size - 1])) {
        const sb_symbol *stem =
            sb_stemmer_stem(stemmer, (const sb_symbol *)word.data, (int)word.size);
        if (stem)
            word = (Slice){(const char *)stem, (size_t)sb_stemmer_length(stemmer)};
    }
    return hash_bytes(word.data, word.size);
}

static void fold_ascii(Folded *word, Slice text) {
    for (size_t i = 0; i < text.size && word->size < MAX_WORD; i++)
        word->bytes[word->size++] = ascii_lower(text.data[i]);
}

static inline CachedWord *cache_set(Analyzer *analyzer, uint64_t key) {
    return &analyzer->cache[(key >> (64 - analyzer->cache_bits)) & -(size_t)CACHE_WAYS];
}

/* Common words come first and so keep the first ways; a full set gives up its last. */
static const CachedWord *cache_find(Analyzer *analyzer, uint64_t key, Slice text) {
    CachedWord *set = cache_set(analyzer, key);
    size_t way = 0;
    while ((set[way].key | 1) != key && set[way].key && way + 1 < CACHE_WAYS)
        way++;
    if ((set[way].key | 1) != key) {
        Folded folded = {.size = 0};
        fold_ascii(&folded, text);
        Slice word = {folded.bytes, folded.size};
        set[way] = (CachedWord){key - !is_stop_word(word), stem_term(analyzer->stemmer, word)};
    }
    return &set[way];
}

static void flush(Scan *scan) {
    for (Token *token = scan->waiting; token < scan->waiting + scan->waiting_count; token++) {
        const CachedWord *word = cache_find(scan->analyzer, token->term, token->text);
        token->term = word->term;
        token->is_stop = word->key & 1;
    }
    for (size_t i = 0; i < scan->waiting_count; i++)
        scan->sink(scan->context, &scan->waiting[i]);
    scan->waiting_count = 0;
}

static inline Token make_token(Scan *scan, Term term, TokenKind kind, size_t start, size_t end) {
    bool opens_clause = kind == TOKEN_WORD && scan->opens_clause;
    scan->opens_clause &= !opens_clause;
    return (Token){term, {scan->text.data + start, end - start}, kind, false, opens_clause};
}

static void emit(Scan *scan, TokenKind kind, const Folded *folded, size_t start, size_t end) {
    Slice word = {folded->bytes, folded->size};
    Token token = make_token(scan, stem_term(scan->analyzer->stemmer, word), kind, start, end);
    token.is_stop = is_stop_word(word);
    flush(scan);
    scan->sink(scan->context, &token);
}

/* Words beyond ASCII */

static void fold_character(Folded *word, const Character *character) {
    for (size_t i = 0;
         i < character->count && word->size + (character->points[i] < 0x80 ? 1 : 4) <= MAX_WORD;
         i++)
        word->size += (size_t)utf8proc_encode_char(character->points[i],
                                                   (utf8proc_uint8_t *)word->bytes + word->size);
}

static void emit_characters(Scan *scan, TokenKind kind, const Character *first,
                            const Character *last) {
    Folded word = {.size = 0};
    fold_character(&word, first);
    if (last != first)
        fold_character(&word, last);
    emit(scan, kind, &word, first->start, last->end);
}

/* Overlapping pairs stand in for the words that nothing sets apart. */
static size_t scan_unspaced(Scan *scan, Character current) {
    for (bool first = true;; first = false) {
        Character next;
        character_read(&next, scan->text, current.end);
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

/* Words of ASCII, eight bytes at a time */

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* The eight bytes at `at`, first byte lowest, with zeros past the end. */
static inline uint64_t load_block(Slice text, size_t at) {
    uint64_t block = 0;
    if (at + 8 <= text.size)
        memcpy(&block, text.data + at, 8);
    else if (at < text.size)
        memcpy(&block, text.data + at, text.size - at);
    return block;
}

static inline uint64_t first_bytes(uint64_t block, size_t count) {
    return block & ~(~UINT64_C(0) << 4 * MIN(count, 8) << 4 * MIN(count, 8));
}

static inline uint64_t word_key(Slice text, size_t start, size_t end) {
    uint64_t key = 0;
    for (size_t at = start; at < end; at += 8) {
        key ^= first_bytes(load_block(text, at) | EACH_BYTE(0x20), end - at);
        key *= UINT64_C(0x9E3779B97F4A7C15);
        key ^= key >> 32;
    }
    return key * UINT64_C(0xD6E8FEB86659FD93) | 3;
}

static inline void emit_ascii(Scan *scan, TokenKind kind, size_t start, size_t end) {
    uint64_t key = word_key(scan->text, start, end);
    __builtin_prefetch(cache_set(scan->analyzer, key));
    scan->waiting[scan->waiting_count++] = make_token(scan, key, kind, start, end);
    if (scan->waiting_count == BATCH)
        flush(scan);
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
    size_t from = 0;
    for (size_t at = 1; at <= word.size; at++) {
        if (at < word.size ? !starts_part(word, at) : from == 0)
            continue;
        if (at - from > 1)
            emit_ascii(scan, TOKEN_PART, start + from, start + at);
        from = at;
    }
}

/* The size of the "++" or "#" that belongs to "C++" or "F#". */
static size_t sign_size(Slice rest) {
    size_t size = slice_starts_with(rest, SLICE("++")) ? 2 : slice_starts_with(rest, SLICE("#"));
    return size < rest.size && ascii_is_alnum(rest.data[size]) && size == 1 ? 0 : size;
}

static size_t finish_word(Scan *scan, Folded *word, size_t start, size_t end) {
    if (word->size == 1 && ascii_is_letter(word->bytes[0])) {
        Slice sign = slice_range(scan->text, end, end + sign_size(slice_from(scan->text, end)));
        fold_ascii(word, sign);
        end += sign.size;
    }
    emit(scan, TOKEN_WORD, word, start, end);
    return end;
}

/* Reads the word or gap at `start` in any script, and returns its end. */
static size_t scan_unicode(Scan *scan, size_t start) {
    Character character;
    character_read(&character, scan->text, start);
    if (character.kind >= CHARACTER_SYLLABLE)
        return scan_unspaced(scan, character);
    if (character.kind != CHARACTER_LETTER) {
        scan->opens_clause |= character.kind == CHARACTER_PAUSE;
        return character.end;
    }
    Folded word = {.size = 0};
    bool all_ascii = true;
    for (; character.kind == CHARACTER_LETTER;
         character_read(&character, scan->text, character.end)) {
        fold_character(&word, &character);
        all_ascii &= character.end - character.start == 1;
    }
    size_t end = finish_word(scan, &word, start, character.start);
    if (all_ascii)
        emit_parts(scan, start, character.start);
    return end;
}

/* Takes the plain words that lie wholly in the window at `base`, and the gaps between them.
 * Returns how many bytes that was. */
static size_t scan_window(Scan *scan, size_t base) {
    Window window = window_at(scan->text, base);
    uint64_t starts = window.words & ~(window.words << 1);
    uint64_t ends = ~window.words & window.words << 1 & bits_below(window.plain);
    for (; ends; starts &= starts - 1, ends &= ends - 1) {
        size_t start = lowest_bit(starts);
        size_t end = lowest_bit(ends);
        if ((end - start == 1) & window.signs >> end)
            break;
        scan->opens_clause |= (window.pauses & bits_below(start)) != 0;
        window.pauses &= ~bits_below(start);
        emit_ascii(scan, TOKEN_WORD, base + start, base + end);
        if (window.capitals & bits_below(end) & ~bits_below(start + 1))
            emit_parts(scan, base + start, base + end);
    }
    size_t done = MIN(starts ? lowest_bit(starts) : WINDOW_SIZE, window.plain);
    scan->opens_clause |= (window.pauses & bits_below(done)) != 0;
    return done;
}

void analyze(Analyzer *analyzer, Slice text, TokenSink *sink, void *context) {
    Scan scan = {
        .analyzer = analyzer, .text = text, .sink = sink, .context = context, .opens_clause = true};
    for (size_t at = 0; at < text.size;) {
        size_t done = is_ascii(text.data[at]) ? scan_window(&scan, at) : 0;
        at = done ? at + done : scan_unicode(&scan, at);
    }
    flush(&scan);
}

/* Compounds */

typedef struct {
    Scan scan;
    Slice previous; /* the last word */
} Joiner;

static bool is_all_word_bytes(Slice text) {
    for (size_t i = 0; i < text.size; i++)
        if (!ascii_is_alnum(text.data[i]))
            return false;
    return true;
}

static void join_words(void *context, const Token *token) {
    Joiner *joiner = context;
    joiner->scan.sink(joiner->scan.context, token);
    if (token->kind != TOKEN_WORD)
        return;
    Slice left = joiner->previous;
    Slice right = joiner->previous = token->text;
    if (!left.size || left.data + left.size + 1 != right.data ||
        !is_one_of(left.data[left.size], "-_.") || !is_all_word_bytes(left) ||
        !is_all_word_bytes(right))
        return;
    Folded compound = {.size = 0};
    fold_ascii(&compound, left);
    fold_ascii(&compound, right);
    size_t start = (size_t)(left.data - joiner->scan.text.data);
    emit(&joiner->scan, TOKEN_COMPOUND, &compound, start, start + left.size + 1 + right.size);
}

void analyze_with_compounds(Analyzer *analyzer, Slice text, TokenSink *sink, void *context) {
    Joiner joiner = {
        .scan = {.analyzer = analyzer, .text = text, .sink = sink, .context = context}};
    analyze(analyzer, text, join_words, &joiner);
}

/* The analyzer */

Analyzer *analyzer_new(unsigned cache_bits) {
    cache_bits = MIN(MAX(cache_bits, 2), 24);
    Analyzer *analyzer = calloc(1, sizeof *analyzer + (sizeof(CachedWord) << cache_bits));
    if (!analyzer)
        return NULL;
    analyzer->cache_bits = cache_bits;
    analyzer->stemmer = sb_stemmer_new("english", "UTF_8");
    /* The stemmer's buffer grows on demand: have it grow now, past what any word needs. */
    static const sb_symbol longest[MAX_WORD + 8] = {0};
    if (!analyzer->stemmer || !sb_stemmer_stem(analyzer->stemmer, longest, sizeof longest)) {
        analyzer_free(analyzer);
        return NULL;
    }
    return analyzer;
}

void analyzer_free(Analyzer *analyzer) {
    if (analyzer)
        sb_stemmer_delete(analyzer->stemmer);
    free(analyzer);
}

static void hash_token(void *context, const Token *token) {
    uint64_t *hash = context;
    *hash = *hash * 31 + token->term;
}

uint64_t analyzer_probe(Analyzer *analyzer) {
    /* Snowball 3 stems the first six of these differently from Snowball 2. */
    Slice words = SLICE("added evening university organization emergency biologist "
                        "running queries generously parseHTML Café Straße ＡＢ 検索");
    uint64_t hash = ANALYSIS_VERSION;
    analyze(analyzer, words, hash_token, &hash);
    return hash;
}
