/* Reads a model's three files, quantises its rows to int8, and hashes its vocabulary. */
#include "compiler/passes/embed/tables.h"

#include "compiler/passes/embed/safetensors.h"
#include "compiler/passes/embed/tokenizer.h"
#include "formats/artifact/layout.h"
#include "formats/base/hash.h"
#include "formats/text/utf8.h"

#include <math.h>

#define DEFAULT_MAX_LENGTH 512

typedef struct {
    Loader *loader;
    WordpieceHeader header;
    TokenEntry *tokens;
    Tensor embeddings, weights, mapping; /* the last two have no data if absent */
    Piece *pieces;
    uint32_t *slots;
    int8_t *rows;
    char *spellings;
} Tables;

static bool read_config(Tables *t, Slice text) {
    const json_t *config = loader_parse_object(t->loader, text);
    const json_t *limit = json_object_get(config, "max_length");
    if (!limit)
        t->header.max_tokens = DEFAULT_MAX_LENGTH;
    else if (json_is_null(limit))
        t->header.max_tokens = NONE;
    else if (json_integer_value(limit) > 0)
        t->header.max_tokens = (uint32_t)MIN(json_integer_value(limit), NONE);
    else
        return loader_refuse(t->loader, "max_length is neither a positive integer nor null");
    return config != NULL;
}

static bool find_per_token(Tables *t, const Safetensors *file, const char *name, Tensor *tensor) {
    if (!safetensors_has(file, name))
        return true;
    return safetensors_get(t->loader, file, name, 1, tensor) &&
           (tensor->rows == t->header.piece_count ||
            loader_refuse(t->loader, "tensor \"%s\" has %u values for the tokenizer's %u tokens",
                          name, tensor->rows, t->header.piece_count));
}

static bool find_embeddings(Tables *t, const Safetensors *file) {
    const char *name = safetensors_has(file, "embeddings") ? "embeddings" : "embedding.weight";
    if (!safetensors_has(file, name))
        return loader_refuse(t->loader, "no tensor \"embeddings\" or \"embedding.weight\": this is "
                                        "not a dense Model2Vec model");
    if (!safetensors_get(t->loader, file, name, 2, &t->embeddings))
        return false;
    t->header.row_count = t->embeddings.rows;
    t->header.dimensions = t->embeddings.columns;
    return t->header.dimensions <= WORDPIECE_MAX_DIMENSIONS ||
           loader_refuse(t->loader, "vectors have %u dimensions; the limit is %d",
                         t->header.dimensions, WORDPIECE_MAX_DIMENSIONS);
}

static bool find_tensors(Tables *t, Slice bytes) {
    Safetensors file;
    if (!safetensors_open(t->loader, bytes, &file) || !find_embeddings(t, &file) ||
        !find_per_token(t, &file, "weights", &t->weights) ||
        !find_per_token(t, &file, "mapping", &t->mapping))
        return false;
    return t->mapping.data || t->header.row_count == t->header.piece_count ||
           loader_refuse(t->loader, "%u vectors for the tokenizer's %u tokens, and no mapping",
                         t->header.row_count, t->header.piece_count);
}

static int compare_lengths(const void *a, const void *b) {
    return ORDER(*(const size_t *)a, *(const size_t *)b);
}

/* In characters, rounded down. */
static size_t median_token_length(Tables *t) {
    size_t count = t->header.piece_count;
    size_t *lengths = NEW_ARRAY(&t->loader->scratch, size_t, count);
    for (size_t id = 0; id < count; id++)
        lengths[id] = utf8_length(t->tokens[id].spelling);
    array_sort(lengths, count, sizeof *lengths, compare_lengths);
    return (lengths[(count - 1) / 2] + lengths[count / 2]) / 2;
}

static void finish_header(Tables *t) {
    WordpieceHeader *h = &t->header;
    uint64_t characters = (uint64_t)h->max_tokens * median_token_length(t);
    h->max_characters = (uint32_t)MIN(characters, NONE);
    for (h->slot_count = 1; h->slot_count < 2 * h->piece_count;)
        h->slot_count *= 2;
    for (uint32_t id = 0; id < h->piece_count; id++) {
        uint32_t size = (uint32_t)t->tokens[id].spelling.size;
        h->spellings_size += size;
        h->max_piece = MAX(h->max_piece, size);
    }
}

static bool allocate_tables(Tables *t) {
    const WordpieceHeader *h = &t->header;
    uint64_t rows_size = (uint64_t)h->row_count * h->dimensions;
    uint64_t size = sizeof *h + h->piece_count * sizeof(Piece) + h->slot_count * sizeof(uint32_t) +
                    rows_size + h->spellings_size;
    if (size > MAX_SECTION_SIZE)
        return loader_refuse(t->loader, "the model needs more than %u MiB as int8",
                             MAX_SECTION_SIZE >> 20);
    WordpieceHeader *start = arena_allocate(t->loader->arena, 1, (size_t)size);
    *start = *h;
    t->pieces = (Piece *)(start + 1);
    t->slots = (uint32_t *)(t->pieces + h->piece_count);
    t->rows = (int8_t *)(t->slots + h->slot_count);
    t->spellings = (char *)t->rows + rows_size;
    t->loader->result.bytes = (Slice){(const char *)start, (size_t)size};
    return true;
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

static bool write_rows(Tables *t, double *peaks) {
    double values[WORDPIECE_MAX_DIMENSIONS];
    size_t dimensions = t->header.dimensions;
    for (uint32_t row = 0; row < t->header.row_count; row++) {
        if (!tensor_read_row(t->loader, &t->embeddings, row, values))
            return false;
        peaks[row] = quantise(values, dimensions, t->rows + row * dimensions);
    }
    return true;
}

static bool place_token(Tables *t, uint32_t id, const double *peaks, double *scale) {
    double row = id, weight = 1;
    if ((t->mapping.data && !tensor_read_row(t->loader, &t->mapping, id, &row)) ||
        (t->weights.data && !tensor_read_row(t->loader, &t->weights, id, &weight)))
        return false;
    if (row < 0 || row >= t->header.row_count || row != (uint32_t)row)
        return loader_refuse(t->loader,
                             "the mapping sends token %u to row %g, which does not exist", id, row);
    t->pieces[id].row = (uint32_t)row;
    *scale = weight * peaks[t->pieces[id].row];
    return true;
}

/* Only directions matter, so the largest scale is made 1 and no sum can overflow. */
static bool write_vectors(Tables *t) {
    double *peaks = NEW_ARRAY(&t->loader->scratch, double, t->header.row_count);
    double *scales = NEW_ARRAY(&t->loader->scratch, double, t->header.piece_count);
    double largest = 0;
    if (!write_rows(t, peaks))
        return false;
    for (uint32_t id = 0; id < t->header.piece_count; id++) {
        if (!place_token(t, id, peaks, &scales[id]))
            return false;
        largest = MAX(largest, fabs(scales[id]));
    }
    if (largest == 0)
        return loader_refuse(t->loader, "every vector is zero");
    for (uint32_t id = 0; id < t->header.piece_count; id++)
        t->pieces[id].scale = (float)(scales[id] / largest);
    return true;
}

static bool slot_claim(Tables *t, uint32_t id) {
    Slice spelling = t->tokens[id].spelling;
    uint64_t hash = hash_bytes(spelling.data, spelling.size);
    for (uint32_t probe = 0; probe < WORDPIECE_MAX_PROBES; probe++) {
        uint32_t *slot = &t->slots[wordpiece_slot(hash, probe, t->header.slot_count)];
        if (*slot == NONE) {
            *slot = id;
            return true;
        }
    }
    return loader_refuse(t->loader, "more than %d tokens collide in the hash table",
                         WORDPIECE_MAX_PROBES);
}

static bool write_vocabulary(Tables *t) {
    memset(t->slots, 0xFF, t->header.slot_count * sizeof *t->slots);
    for (uint32_t id = 0, offset = 0; id < t->header.piece_count; id++) {
        Slice spelling = t->tokens[id].spelling;
        if (!spelling.data)
            return loader_refuse(t->loader, "no token has the id %u", id);
        memcpy(t->spellings + offset, spelling.data, spelling.size);
        t->pieces[id].offset = offset;
        t->pieces[id].size = (uint32_t)spelling.size;
        offset += t->pieces[id].size;
        if (t->tokens[id].spells_words && !slot_claim(t, id))
            return false;
    }
    return true;
}

/* Makes `file` the one that failures name. */
static bool turn_to(Loader *loader, const ModelFile *file) {
    loader->path = file->path;
    return !slice_starts_with(file->bytes, SLICE("version https://git-lfs")) ||
           loader_refuse(loader, "this is a Git LFS pointer; fetch the file with `git lfs pull`");
}

bool tables_build(Loader *loader, const ModelFiles *files) {
    Tables t = {.loader = loader, .header.version = WORDPIECE_VERSION};
    if (!turn_to(loader, &files->config) || !read_config(&t, files->config.bytes) ||
        !turn_to(loader, &files->tokenizer) ||
        !tokenizer_read(loader, files->tokenizer.bytes, &t.header, &t.tokens) ||
        !turn_to(loader, &files->tensors) || !find_tensors(&t, files->tensors.bytes))
        return false;
    finish_header(&t);
    return allocate_tables(&t) && write_vectors(&t) && turn_to(loader, &files->tokenizer) &&
           write_vocabulary(&t);
}
