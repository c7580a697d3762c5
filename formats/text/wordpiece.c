/* Tokenizes a text as BERT does, in one pass, and sums the vectors of its tokens. */
#include "formats/text/wordpiece.h"

#include "formats/base/hash.h"
#include "formats/text/unicode.h"
#include "formats/text/utf8.h"

#include <math.h>

#define MAX_DECOMPOSITION 4 /* code points, in canonical decomposition */
#define CAPITAL_I_WITH_DOT 0x130
#define COMBINING_DOT 0x307

static bool header_is_sound(const WordpieceHeader *h) {
    return h->version == WORDPIECE_VERSION && h->slot_count && h->dimensions &&
           h->dimensions <= WORDPIECE_MAX_DIMENSIONS && h->max_word <= WORDPIECE_MAX_WORD &&
           h->prefix_size <= WORDPIECE_MAX_PREFIX && h->literal_count <= WORDPIECE_MAX_LITERALS;
}

bool wordpiece_open(WordpieceModel *model, Slice bytes) {
    WordpieceHeader h;
    if (bytes.size < sizeof h || (uintptr_t)bytes.data % _Alignof(Piece))
        return false;
    memcpy(&h, bytes.data, sizeof h);
    uint64_t slots = sizeof h + (uint64_t)h.piece_count * sizeof(Piece);
    uint64_t rows = slots + (uint64_t)h.slot_count * sizeof(uint32_t);
    uint64_t spellings = rows + (uint64_t)h.row_count * h.dimensions;
    if (!header_is_sound(&h) || spellings + h.spellings_size > bytes.size)
        return false;
    *model = (WordpieceModel){h, (const void *)(bytes.data + sizeof h),
                              (const void *)(bytes.data + slots), (const void *)(bytes.data + rows),
                              bytes.data + spellings};
    return true;
}

uint32_t wordpiece_slot(uint64_t hash, uint32_t probe, uint32_t slot_count) {
    return ((uint32_t)hash + probe) & (slot_count - 1);
}

/* Empty for a piece that does not exist. */
static Slice piece_spelling(const WordpieceModel *model, uint32_t id) {
    if (id >= model->header.piece_count)
        return SLICE("");
    Slice all = {model->spellings, model->header.spellings_size};
    return slice_range(slice_from(all, model->pieces[id].offset), 0, model->pieces[id].size);
}

static uint32_t piece_find(const WordpieceModel *model, Slice spelling) {
    uint64_t hash = hash_bytes(spelling.data, spelling.size);
    for (uint32_t probe = 0; probe < WORDPIECE_MAX_PROBES; probe++) {
        uint32_t id = model->slots[wordpiece_slot(hash, probe, model->header.slot_count)];
        if (id == NONE || slice_equal(piece_spelling(model, id), spelling))
            return id;
    }
    return NONE;
}

/* The longest piece that starts `text` and covers more than `prefix` bytes of it. */
static uint32_t piece_find_longest(const WordpieceModel *model, Slice text, size_t prefix) {
    for (size_t size = MIN(text.size, model->header.max_piece); size > prefix; size--) {
        if (size < text.size && utf8_is_continuation(text.data[size]))
            continue;
        uint32_t id = piece_find(model, (Slice){text.data, size});
        if (id != NONE)
            return id;
    }
    return NONE;
}

typedef struct {
    const WordpieceModel *model;
    uint32_t
        *tokens; /* where the next one goes; if NULL, the sink takes it, unless it is unknown */
    PieceSink *sink;
    void *context;
    uint32_t tokens_left;
    size_t length, size; /* of the word so far, in characters and in bytes */
    char word[WORDPIECE_MAX_PREFIX + 4 * WORDPIECE_MAX_WORD]; /* after room for a prefix */
} Tokenizer;

static void emit(Tokenizer *t, uint32_t id) {
    if (!t->tokens_left)
        return;
    t->tokens_left--;
    if (t->tokens)
        *t->tokens++ = id;
    else if (id != t->model->header.unknown)
        t->sink(t->context, id);
}

/* Returns how many pieces spell the word, or 0. Prefixes overwrite the bytes already matched. */
static size_t word_split(Tokenizer *t, uint32_t ids[WORDPIECE_MAX_WORD]) {
    const WordpieceHeader *header = &t->model->header;
    size_t count = 0, end = WORDPIECE_MAX_PREFIX + t->size;
    for (size_t at = WORDPIECE_MAX_PREFIX; at < end; count++) {
        size_t prefix = count ? header->prefix_size : 0;
        at -= prefix;
        memcpy(t->word + at, header->prefix, prefix);
        ids[count] = piece_find_longest(t->model, (Slice){t->word + at, end - at}, prefix);
        if (ids[count] == NONE)
            return 0;
        at += piece_spelling(t->model, ids[count]).size;
    }
    return count;
}

static void word_end(Tokenizer *t) {
    if (!t->length)
        return;
    uint32_t ids[WORDPIECE_MAX_WORD];
    size_t count = t->length <= t->model->header.max_word ? word_split(t, ids) : 0;
    if (!count)
        emit(t, t->model->header.unknown);
    for (size_t i = 0; i < count; i++)
        emit(t, ids[i]);
    t->length = t->size = 0;
}

static void word_add(Tokenizer *t, int32_t code) {
    uint8_t *end = (uint8_t *)t->word + WORDPIECE_MAX_PREFIX + t->size;
    if (++t->length <= t->model->header.max_word)
        t->size += (size_t)utf8proc_encode_char(code, end);
}

static bool is_between(int32_t value, int32_t first, int32_t last) {
    return value >= first && value <= last;
}

static bool has_category(int32_t code, utf8proc_category_t first, utf8proc_category_t last) {
    return is_between((int32_t)unicode_category(code), (int32_t)first, (int32_t)last);
}

static bool is_blank(int32_t code) {
    return is_between(code, '\t', '\r') || code == 0x85 ||
           has_category(code, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

static bool is_punctuation(int32_t code) {
    return is_between(code, '!', '~')
               ? !ascii_is_alnum((char)code)
               : has_category(code, UTF8PROC_CATEGORY_PC, UTF8PROC_CATEGORY_PO);
}

static bool is_control(int32_t code) {
    return code != '\t' && code != '\n' && code != '\r' &&
           (code == REPLACEMENT_CHARACTER ||
            has_category(code, UTF8PROC_CATEGORY_CC, UTF8PROC_CATEGORY_CO));
}

/* The ranges that models are trained with, gaps and all. */
static bool is_han(int32_t code) {
    return is_between(code, 0x3400, 0x4DBF) || is_between(code, 0x4E00, 0x9FFF) ||
           is_between(code, 0xF900, 0xFAFF) || is_between(code, 0x20000, 0x2A6DF) ||
           is_between(code, 0x2A700, 0x2B81F) || is_between(code, 0x2B920, 0x2CEAF) ||
           is_between(code, 0x2F800, 0x2FA1F);
}

static void take_normalised(Tokenizer *t, int32_t code) {
    if (is_blank(code)) {
        word_end(t);
    } else if (is_punctuation(code)) {
        word_end(t);
        word_add(t, code);
        word_end(t);
    } else {
        word_add(t, code);
    }
}

static void take_cased(Tokenizer *t, int32_t code) {
    bool lowercase = t->model->header.flags & WORDPIECE_LOWERCASE;
    take_normalised(t, lowercase ? utf8proc_tolower(code) : code);
    if (lowercase && code == CAPITAL_I_WITH_DOT) /* the one letter that lowers to two */
        take_normalised(t, COMBINING_DOT);
}

static void take_without_accents(Tokenizer *t, int32_t code) {
    int32_t parts[MAX_DECOMPOSITION];
    utf8proc_ssize_t count =
        utf8proc_decompose_char(code, parts, MAX_DECOMPOSITION, UTF8PROC_DECOMPOSE, NULL);
    for (utf8proc_ssize_t i = 0; i < MIN(count, MAX_DECOMPOSITION); i++)
        if (unicode_category(parts[i]) != UTF8PROC_CATEGORY_MN)
            take_cased(t, parts[i]);
}

static void take_character(Tokenizer *t, int32_t code) {
    uint32_t flags = t->model->header.flags;
    if ((flags & WORDPIECE_CLEAN) && is_control(code))
        return;
    bool stands_alone = (flags & WORDPIECE_SPLIT_HAN) && is_han(code);
    if (stands_alone)
        word_end(t);
    if (unicode_category(code) == UTF8PROC_CATEGORY_CN)
        word_add(t, code);
    else if ((flags & WORDPIECE_STRIP_ACCENTS) && code >= 0x80)
        take_without_accents(t, code);
    else
        take_cased(t, code);
    if (stands_alone)
        word_end(t);
}

/* Takes the longest literal that starts `text`, and returns its size; 0 if none does. */
static size_t take_literal(Tokenizer *t, Slice text) {
    size_t size = 0;
    uint32_t found = NONE;
    for (uint32_t i = 0; i < t->model->header.literal_count; i++) {
        Slice literal = piece_spelling(t->model, t->model->header.literals[i]);
        if (literal.size > size && *literal.data == *text.data &&
            slice_starts_with(text, literal)) {
            size = literal.size;
            found = t->model->header.literals[i];
        }
    }
    if (size) {
        word_end(t);
        emit(t, found);
    }
    return size;
}

static Slice first_characters(Slice text, uint32_t count) {
    if (text.size <= count)
        return text;
    size_t end = 0;
    while (end < text.size && count--)
        utf8_next(text, &end);
    return slice_range(text, 0, end);
}

static void take_text(Tokenizer *t, Slice text) {
    text = first_characters(text, t->model->header.max_characters);
    for (size_t at = 0; at < text.size && t->tokens_left;) {
        size_t literal = take_literal(t, slice_from(text, at));
        at += literal;
        if (!literal) {
            int32_t code = utf8_next(text, &at);
            take_character(t, code < 0 ? REPLACEMENT_CHARACTER : code);
        }
    }
    word_end(t);
}

void wordpiece_tokenize(const WordpieceModel *model, Slice text, PieceSink *sink, void *context) {
    Tokenizer t = {
        .model = model, .sink = sink, .context = context, .tokens_left = model->header.max_tokens};
    take_text(&t, text);
}

uint32_t wordpiece_split(const WordpieceModel *model, Slice text, uint32_t *tokens, uint32_t most) {
    Tokenizer t = {.model = model, .tokens = tokens, .tokens_left = most};
    take_text(&t, text);
    return most - t.tokens_left;
}

static void row_add(float *restrict vector, const int8_t *restrict row, size_t count, float scale) {
    for (size_t i = 0; i < count; i++)
        vector[i] += scale * (float)row[i];
}

void wordpiece_add_vector(const WordpieceModel *model, uint32_t id, float *sum) {
    size_t dimensions = model->header.dimensions;
    if (id < model->header.piece_count && model->pieces[id].row < model->header.row_count)
        row_add(sum, model->rows + model->pieces[id].row * dimensions, dimensions,
                model->pieces[id].scale);
}

bool vector_normalise(float *vector, size_t dimensions) {
    double squares = 0;
    for (size_t i = 0; i < dimensions; i++)
        squares += (double)vector[i] * vector[i];
    bool has_direction = squares > 0 && isfinite(squares); /* a damaged scale may be anything */
    double length = has_direction ? sqrt(squares) : 1;
    for (size_t i = 0; i < dimensions; i++)
        vector[i] = has_direction ? (float)(vector[i] / length) : 0;
    return has_direction;
}

typedef struct {
    const WordpieceModel *model;
    float *vector;
} Sum;

static void sum_add(void *context, uint32_t id) {
    const Sum *sum = context;
    wordpiece_add_vector(sum->model, id, sum->vector);
}

bool wordpiece_embed(const WordpieceModel *model, Slice text, float *vector) {
    memset(vector, 0, model->header.dimensions * sizeof *vector);
    wordpiece_tokenize(model, text, sum_add, &(Sum){model, vector});
    return vector_normalise(vector, model->header.dimensions);
}
