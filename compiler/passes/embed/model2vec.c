/* Loads a static model: a tokenizer, and for each token a vector, or a row and a weight. */
#include "compiler/passes/embed/tokenizer.h"
#include "formats/text/utf8.h"

#include <math.h>

#define DEFAULT_MAX_LENGTH 512

typedef struct {
    Loader *loader;
    TokenTable table;
    Tensor embeddings, weights, mapping; /* the last two have no data if absent */
} StaticModel;

/* The name that the sentence-transformers layout has, if only that exists. */
static const char *either(Loader *loader, const char *usual, const char *other) {
    return !loader_has(loader, usual) && loader_has(loader, other) ? other : usual;
}

static int compare_lengths(const void *a, const void *b) {
    return ORDER(*(const size_t *)a, *(const size_t *)b);
}

/* In characters, rounded down. */
static size_t median_token_length(StaticModel *m) {
    size_t count = m->table.header.piece_count;
    size_t *lengths = NEW_ARRAY(&m->loader->scratch, size_t, count);
    for (size_t id = 0; id < count; id++)
        lengths[id] = utf8_length(m->table.tokens[id].spelling);
    array_sort(lengths, count, sizeof *lengths, compare_lengths);
    return (lengths[(count - 1) / 2] + lengths[count / 2]) / 2;
}

static bool read_config(StaticModel *m) {
    const json_t *config = loader_read_object(
        m->loader, either(m->loader, "config.json", "config_sentence_transformers.json"));
    const json_t *limit = json_object_get(config, "max_length");
    WordpieceHeader *header = &m->table.header;
    if (!limit)
        header->max_tokens = DEFAULT_MAX_LENGTH;
    else if (json_is_null(limit))
        header->max_tokens = NONE;
    else if (json_integer_value(limit) > 0)
        header->max_tokens = (uint32_t)MIN(json_integer_value(limit), NONE);
    else
        return loader_refuse(m->loader, "max_length is neither a positive integer nor null");
    uint64_t characters = (uint64_t)header->max_tokens * median_token_length(m);
    header->max_characters = (uint32_t)MIN(characters, NONE);
    return config != NULL;
}

static bool find_per_token(StaticModel *m, const Safetensors *file, const char *name,
                           Tensor *tensor) {
    if (!safetensors_has(file, name))
        return true;
    return safetensors_get(m->loader, file, name, 1, tensor) &&
           (tensor->rows == m->table.header.piece_count ||
            loader_refuse(m->loader, "tensor \"%s\" has %u values for the tokenizer's %u tokens",
                          name, tensor->rows, m->table.header.piece_count));
}

static bool find_tensors(StaticModel *m, const Safetensors *file) {
    const char *name = safetensors_has(file, "embeddings") ? "embeddings" : "embedding.weight";
    if (!safetensors_has(file, name))
        return loader_refuse(
            m->loader, "no tensor \"embeddings\" or \"embedding.weight\": this is not a dense "
                       "Model2Vec model; a BERT model goes with --encoder");
    if (!safetensors_get(m->loader, file, name, 2, &m->embeddings) ||
        !find_per_token(m, file, "weights", &m->weights) ||
        !find_per_token(m, file, "mapping", &m->mapping))
        return false;
    return m->mapping.data || m->embeddings.rows == m->table.header.piece_count ||
           loader_refuse(m->loader, "%u vectors for the tokenizer's %u tokens, and no mapping",
                         m->embeddings.rows, m->table.header.piece_count);
}

static bool place_token(StaticModel *m, uint32_t id, double *scale) {
    double row = id, weight = 1;
    if ((m->mapping.data && !tensor_read_row(m->loader, &m->mapping, id, &row)) ||
        (m->weights.data && !tensor_read_row(m->loader, &m->weights, id, &weight)))
        return false;
    if (row < 0 || row >= m->embeddings.rows || row != (uint32_t)row)
        return loader_refuse(m->loader,
                             "the mapping sends token %u to row %g, which does not exist", id, row);
    m->table.pieces[id].row = (uint32_t)row;
    *scale = weight * m->table.peaks[(uint32_t)row];
    return true;
}

/* Only directions matter, so the largest scale is made 1 and no sum can overflow. */
static bool place_tokens(StaticModel *m) {
    uint32_t count = m->table.header.piece_count;
    double *scales = NEW_ARRAY(&m->loader->scratch, double, count);
    double largest = 0;
    for (uint32_t id = 0; id < count; id++) {
        if (!place_token(m, id, &scales[id]))
            return false;
        largest = MAX(largest, fabs(scales[id]));
    }
    if (largest == 0)
        return loader_refuse(m->loader, "every vector is zero");
    for (uint32_t id = 0; id < count; id++)
        m->table.pieces[id].scale = (float)(scales[id] / largest);
    return true;
}

static bool load(Loader *loader) {
    StaticModel m = {.loader = loader};
    Safetensors file;
    const char *tensors =
        either(loader, "model.safetensors", "0_StaticEmbedding/model.safetensors");
    const char *tokenizer = either(loader, "tokenizer.json", "0_StaticEmbedding/tokenizer.json");
    if (!safetensors_open(loader, tensors, &file) || !tokenizer_read(loader, tokenizer, &m.table) ||
        !read_config(&m))
        return false;
    loader->path = file.path;
    return find_tensors(&m, &file) && tokenizer_write(loader, &m.table, &m.embeddings, 0) &&
           place_tokens(&m);
}

LoadedModel model2vec_load(Arena *arena, const char *folder) {
    return loader_run(&(Loader){.arena = arena, .folder = folder}, load);
}

LoadedModel model2vec_parse(Arena *arena, const ModelFile *files) {
    return loader_run(&(Loader){.arena = arena, .files = files}, load);
}
