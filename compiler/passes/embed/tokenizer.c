#include "compiler/passes/embed/tokenizer.h"

#include "formats/artifact/layout.h"
#include "formats/base/hash.h"
#include "formats/base/simd.h"

#include <math.h>

/* A Sequence of one step stands for that step. */
static const json_t *sole_step(const json_t *stage, const char *list) {
    const json_t *steps = json_object_get(stage, list);
    return json_array_size(steps) == 1 ? json_array_get(steps, 0) : stage;
}

static bool expect_type(Loader *loader, const json_t *stage, const char *role, const char *wanted) {
    const char *type = json_string_value(json_object_get(stage, "type"));
    if (!type)
        return loader_refuse(loader, "the %s has no type; only %s is supported", role, wanted);
    return strcmp(type, wanted) == 0 ||
           loader_refuse(loader, "unsupported %s %s; only %s is supported", role,
                         loader_quote(loader, type), wanted);
}

static bool option(const json_t *object, const char *key, bool otherwise) {
    const json_t *value = json_object_get(object, key);
    return json_is_boolean(value) ? json_is_true(value) : otherwise;
}

static bool read_normalizer(Loader *loader, const json_t *normalizer, WordpieceHeader *header) {
    if (!normalizer || json_is_null(normalizer))
        return true;
    bool lowercase = option(normalizer, "lowercase", true);
    header->flags =
        (option(normalizer, "clean_text", true) ? WORDPIECE_CLEAN : 0U) |
        (option(normalizer, "handle_chinese_chars", true) ? WORDPIECE_SPLIT_HAN : 0U) |
        (option(normalizer, "strip_accents", lowercase) ? WORDPIECE_STRIP_ACCENTS : 0U) |
        (lowercase ? WORDPIECE_LOWERCASE : 0U);
    return expect_type(loader, normalizer, "normalizer", "BertNormalizer");
}

static bool read_options(Loader *loader, const json_t *model, WordpieceHeader *header) {
    const char *prefix = json_string_value(json_object_get(model, "continuing_subword_prefix"));
    if (!prefix || strlen(prefix) > WORDPIECE_MAX_PREFIX)
        return loader_refuse(loader,
                             "continuing_subword_prefix is not a string of at most %d bytes",
                             WORDPIECE_MAX_PREFIX);
    header->prefix_size = (uint32_t)strlen(prefix);
    memcpy(header->prefix, prefix, header->prefix_size);

    const json_t *max_word = json_object_get(model, "max_input_chars_per_word");
    if (!is_count(max_word, WORDPIECE_MAX_WORD))
        return loader_refuse(loader, "max_input_chars_per_word is not an integer from 0 to %d",
                             WORDPIECE_MAX_WORD);
    header->max_word = (uint32_t)json_integer_value(max_word);

    const char *name = json_string_value(json_object_get(model, "unk_token"));
    const json_t *unknown = json_object_get(json_object_get(model, "vocab"), name);
    header->unknown = (uint32_t)json_integer_value(unknown);
    return unknown || loader_refuse(loader, "the unk_token %s is not in the vocab",
                                    loader_quote(loader, name));
}

typedef struct {
    TokenEntry *tokens;
    size_t capacity;
    WordpieceHeader *header;
} TokenList;

static bool token_add(Loader *loader, TokenList *list, const char *spelling, const json_t *id,
                      bool spells_words) {
    if (!spelling || !is_count(id, list->capacity - 1))
        return loader_refuse(loader, "token %s has no id below the number of tokens",
                             loader_quote(loader, spelling));
    uint32_t index = (uint32_t)json_integer_value(id);
    TokenEntry *token = &list->tokens[index];
    if (token->spelling.data && !slice_is(token->spelling, spelling))
        return loader_refuse(loader, "two tokens have the id %u", index);
    token->spelling = slice_of(spelling);
    token->spells_words |= spells_words;
    list->header->piece_count = MAX(list->header->piece_count, index + 1);
    return true;
}

static bool read_vocab(Loader *loader, json_t *vocab, TokenList *list) {
    for (void *at = json_object_iter(vocab); at; at = json_object_iter_next(vocab, at))
        if (!token_add(loader, list, json_object_iter_key(at), json_object_iter_value(at), true))
            return false;
    return true;
}

/* Special tokens are markers that real text hardly holds, so their matching options are moot. */
static bool read_added_token(Loader *loader, const json_t *token, TokenList *list) {
    const char *content = json_string_value(json_object_get(token, "content"));
    const json_t *id = json_object_get(token, "id");
    WordpieceHeader *header = list->header;
    if (!option(token, "special", false))
        return loader_refuse(loader, "unsupported added token %s; only special tokens may be added",
                             loader_quote(loader, content));
    if (header->literal_count == WORDPIECE_MAX_LITERALS)
        return loader_refuse(loader, "more than %d added tokens", WORDPIECE_MAX_LITERALS);
    header->literals[header->literal_count++] = (uint32_t)json_integer_value(id);
    return token_add(loader, list, content, id, false);
}

static bool read_tokens(Loader *loader, const json_t *root, WordpieceHeader *header,
                        TokenEntry **tokens) {
    json_t *vocab = json_object_get(json_object_get(root, "model"), "vocab");
    const json_t *added = json_object_get(root, "added_tokens");
    size_t capacity = json_object_size(vocab) + json_array_size(added);
    *tokens = NEW_ARRAY(&loader->scratch, TokenEntry, capacity);
    TokenList list = {*tokens, capacity, header};
    bool ok = read_vocab(loader, vocab, &list);
    for (size_t i = 0; ok && i < json_array_size(added); i++)
        ok = read_added_token(loader, json_array_get(added, i), &list);
    return ok;
}

bool tokenizer_read(Loader *loader, const char *name, TokenTable *table) {
    const json_t *root = loader_read_object(loader, name);
    const json_t *model = json_object_get(root, "model");
    const json_t *normalizer = sole_step(json_object_get(root, "normalizer"), "normalizers");
    const json_t *splitter = sole_step(json_object_get(root, "pre_tokenizer"), "pretokenizers");
    WordpieceHeader *header = &table->header;
    table->path = loader->path;
    header->version = WORDPIECE_VERSION;
    return root && expect_type(loader, model, "tokenizer model", "WordPiece") &&
           read_normalizer(loader, normalizer, header) &&
           expect_type(loader, splitter, "pre_tokenizer", "BertPreTokenizer") &&
           read_options(loader, model, header) && read_tokens(loader, root, header, &table->tokens);
}

/* Finishes the header, and returns the size of the model. */
static uint64_t measure(TokenTable *table, const Tensor *rows) {
    WordpieceHeader *h = &table->header;
    h->row_count = rows->rows;
    h->dimensions = rows->columns;
    for (h->slot_count = 1; h->slot_count < 2 * h->piece_count;)
        h->slot_count *= 2;
    for (uint32_t id = 0; id < h->piece_count; id++) {
        uint32_t size = (uint32_t)table->tokens[id].spelling.size;
        h->spellings_size += size;
        h->max_piece = MAX(h->max_piece, size);
    }
    return sizeof *h + h->piece_count * sizeof(Piece) + h->slot_count * sizeof(uint32_t) +
           (uint64_t)h->row_count * h->dimensions + h->spellings_size;
}

/* Returns the magnitude that INT8_MAX stands for. */
static double quantise(const double *values, size_t count, int8_t *row) {
    double peak = 0;
    for (size_t i = 0; i < count; i++)
        peak = MAX(peak, fabs(values[i]));
    for (size_t i = 0; peak > 0 && i < count; i++) {
        double steps = values[i] / peak * INT8_MAX;
        row[i] = (int8_t)(steps + copysign(0.5, steps));
    }
    return peak;
}

static bool write_rows(Loader *loader, TokenTable *table, const Tensor *rows, int8_t *out) {
    double values[WORDPIECE_MAX_DIMENSIONS];
    table->peaks = NEW_ARRAY(&loader->scratch, double, rows->rows);
    for (uint32_t row = 0; row < rows->rows; row++, out += rows->columns) {
        if (!tensor_read_row(loader, rows, row, values))
            return false;
        table->peaks[row] = quantise(values, rows->columns, out);
    }
    return true;
}

static bool slot_claim(Loader *loader, const TokenTable *table, uint32_t *slots, uint32_t id) {
    Slice spelling = table->tokens[id].spelling;
    uint64_t hash = hash_bytes(spelling.data, spelling.size);
    for (uint32_t probe = 0; probe < WORDPIECE_MAX_PROBES; probe++) {
        uint32_t *slot = &slots[wordpiece_slot(hash, probe, table->header.slot_count)];
        if (*slot == NONE) {
            *slot = id;
            return true;
        }
    }
    return loader_refuse(loader, "more than %d tokens collide in the hash table",
                         WORDPIECE_MAX_PROBES);
}

static bool write_spellings(Loader *loader, TokenTable *table, uint32_t *slots, char *spellings) {
    const char *current = loader->path;
    loader->path = table->path;
    memset(slots, 0xFF, table->header.slot_count * sizeof *slots);
    for (uint32_t id = 0, offset = 0; id < table->header.piece_count; id++) {
        Slice spelling = table->tokens[id].spelling;
        if (!spelling.data)
            return loader_refuse(loader, "no token has the id %u", id);
        memcpy(spellings + offset, spelling.data, spelling.size);
        table->pieces[id] = (Piece){.offset = offset, .size = (uint32_t)spelling.size};
        offset += (uint32_t)spelling.size;
        if (table->tokens[id].spells_words && !slot_claim(loader, table, slots, id))
            return false;
    }
    loader->path = current;
    return true;
}

bool tokenizer_write(Loader *loader, TokenTable *table, const Tensor *rows, size_t before) {
    if (rows->columns > WORDPIECE_MAX_DIMENSIONS)
        return loader_refuse(loader, "vectors have %u dimensions; the limit is %d", rows->columns,
                             WORDPIECE_MAX_DIMENSIONS);
    uint64_t size = before + measure(table, rows);
    if (size > MAX_SECTION_SIZE)
        return loader_refuse(loader, "the model needs more than %u MiB as int8",
                             MAX_SECTION_SIZE >> 20);
    char *bytes = arena_allocate(loader->arena, 1, (size_t)size + CACHE_LINE);
    bytes += -(uintptr_t)(bytes + before) % CACHE_LINE; /* an encoder's weights as when mapped */
    loader->result.bytes = (Slice){bytes, (size_t)size};
    memcpy(bytes + before, &table->header, sizeof table->header);
    table->pieces = (Piece *)(bytes + before + sizeof table->header);
    uint32_t *slots = (uint32_t *)(table->pieces + table->header.piece_count);
    return write_rows(loader, table, rows, (int8_t *)(slots + table->header.slot_count)) &&
           write_spellings(loader, table, slots, bytes + size - table->header.spellings_size);
}
