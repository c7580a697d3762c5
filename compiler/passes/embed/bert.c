/* Loads a BERT sentence encoder, and rounds its weights as formats/text/encoder.h describes. */
#include "compiler/passes/embed/background.h"
#include "compiler/passes/embed/bert_config.h"
#include "compiler/passes/embed/tokenizer.h"
#include "formats/base/hash.h"

#include <math.h>

/* The tokenizer gives up after this many characters for each token that it may keep. */
#define CHARACTERS_PER_TOKEN 32

/* Of the tensor embeddings.LayerNorm.weight. */
#define E5_SMALL_V2_HASH UINT64_C(0xD5678798A1CC924D)

typedef struct {
    Loader *loader;
    BertConfig config;
    Safetensors file;
    const char *root; /* what the tensors' names begin with */
    Encoder encoder;  /* points into the result, which is still being written */
    /* The inputs that bypass the integers wherever a token's state is the input. */
    uint32_t largest_features[ENCODER_EXACT_INPUTS];
} Bert;

static const char *in_layer(Bert *b, uint32_t layer, const char *name) {
    return arena_format(&b->loader->scratch, "encoder.layer.%u.%s", layer, name);
}

/* Has exactly `columns` columns, or is a vector if that is 0; and at least `rows` rows. */
static bool find_tensor(Bert *b, const char *module, const char *part, size_t rows, size_t columns,
                        Tensor *tensor) {
    const char *name = arena_format(&b->loader->scratch, "%s%s.%s", b->root, module, part);
    if (!safetensors_has(&b->file, name))
        return loader_refuse(b->loader, "no tensor \"%s\"", name);
    bool is_table = slice_ends_with(slice_of(module), SLICE("_embeddings"));
    return safetensors_get(b->loader, &b->file, name, columns ? 2 : 1, tensor) &&
           (((is_table ? tensor->rows >= rows : tensor->rows == rows) &&
             tensor->columns == MAX(columns, 1)) ||
            loader_refuse(b->loader,
                          "tensor \"%s\" is %u by %u, but the other files call for %zu by %zu",
                          name, tensor->rows, tensor->columns, rows, MAX(columns, 1)));
}

static bool copy_vector(Bert *b, const char *module, const char *part, size_t count,
                        const float *out) {
    Tensor tensor;
    if (!find_tensor(b, module, part, count, 0, &tensor))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        double value;
        if (!tensor_read_row(b->loader, &tensor, i, &value))
            return false;
        ((float *)out)[i] = (float)value;
    }
    return true;
}

static bool copy_norm(Bert *b, const char *module, Norm norm) {
    size_t width = b->encoder.header.width;
    return copy_vector(b, module, "weight", width, norm.gains) &&
           copy_vector(b, module, "bias", width, norm.biases);
}

/* Every token is of the first type, so that type's vector is added to each position's. */
static bool write_positions(Bert *b) {
    const EncoderHeader *h = &b->encoder.header;
    Tensor positions, types;
    double position[ENCODER_MAX_WIDTH], type[ENCODER_MAX_WIDTH];
    if (!find_tensor(b, "embeddings.position_embeddings", "weight", h->max_tokens, h->width,
                     &positions) ||
        !find_tensor(b, "embeddings.token_type_embeddings", "weight", 1, h->width, &types) ||
        !tensor_read_row(b->loader, &types, 0, type))
        return false;
    float *out = (float *)b->encoder.positions;
    for (uint32_t row = 0; row < h->max_tokens; row++) {
        if (!tensor_read_row(b->loader, &positions, row, position))
            return false;
        for (size_t i = 0; i < h->width; i++)
            *out++ = (float)position[i] + (float)type[i];
    }
    return true;
}

/* Finds the ENCODER_EXACT_INPUTS largest sizes, and spoils them. */
static void pick_largest(double *sizes, size_t count, uint32_t *picked) {
    for (size_t i = 0; i < ENCODER_EXACT_INPUTS; i++) {
        picked[i] = 0;
        for (uint32_t at = 0; at < count; at++)
            if (sizes[at] > sizes[picked[i]])
                picked[i] = at;
        sizes[picked[i]] = -1;
    }
}

/* The features of a state that grow huge are the same in all layers: those that the norms after
 * attention amplify most. */
static bool write_norms(Bert *b) {
    double gains[ENCODER_MAX_WIDTH] = {0};
    size_t width = b->encoder.header.width;
    for (uint32_t i = 0; i < b->encoder.header.layer_count; i++) {
        const EncoderLayer *layer = &b->encoder.layers[i];
        if (!copy_norm(b, in_layer(b, i, "attention.output.LayerNorm"), layer->after_attention) ||
            !copy_norm(b, in_layer(b, i, "output.LayerNorm"), layer->after_feeding))
            return false;
        for (size_t at = 0; at < width; at++)
            gains[at] += fabsf(layer->after_attention.gains[at]);
    }
    pick_largest(gains, width, b->largest_features);
    return copy_norm(b, "embeddings.LayerNorm", b->encoder.after_embedding);
}

/* For an input that is not a state: those with the largest weights. */
static bool pick_heaviest_inputs(Bert *b, const Tensor *matrix, uint32_t *picked) {
    double peaks[ENCODER_MAX_INNER_WIDTH] = {0}, row[ENCODER_MAX_INNER_WIDTH];
    for (uint32_t output = 0; output < matrix->rows; output++) {
        if (!tensor_read_row(b->loader, matrix, output, row))
            return false;
        for (size_t i = 0; i < matrix->columns; i++)
            peaks[i] = MAX(peaks[i], fabs(row[i]));
    }
    pick_largest(peaks, matrix->columns, picked);
    return true;
}

/* The most that the weights of one sign add up to, in any four that share a 16-bit sum. */
static double largest_sum_of_four(const double *weights, size_t count) {
    double largest = 0;
    for (size_t run = 0; run < count; run += ENCODER_WEIGHT_RUN)
        for (const double *w = weights + run; w < weights + run + SIMD_GROUP; w += 2) {
            double sizes = fabs(w[0]) + fabs(w[1]) + fabs(w[4]) + fabs(w[5]);
            largest = MAX(largest, (sizes + fabs(w[0] + w[1] + w[4] + w[5])) / 2);
        }
    return largest;
}

static void write_output(const Linear *linear, size_t output, double *weights) {
    for (size_t i = 0; i < ENCODER_EXACT_INPUTS; i++) {
        double *exact = &weights[linear->exact_inputs[i]];
        ((float *)linear->exact_weights)[i * linear->outputs + output] = (float)*exact;
        *exact = 0;
    }
    /* Rounding adds at most a half to each of the four. */
    double step = largest_sum_of_four(weights, linear->inputs) / (ENCODER_MAX_WEIGHT_SUM - 2);
    double inverse = 1 / MAX(step, 1e-30);
    int32_t sum = 0;
    for (size_t i = 0; i < linear->inputs; i++) {
        int8_t rounded = (int8_t)(weights[i] * inverse + copysign(0.5, weights[i]));
        ((int8_t *)linear->weights)[simd_place(output, i, linear->inputs)] = rounded;
        sum += rounded;
    }
    ((float *)linear->steps)[output] = (float)step;
    ((int32_t *)linear->sums)[output] = sum;
}

/* Fills `count` outputs from `first` on. */
static bool write_linear(Bert *b, const char *module, const Linear *linear, size_t first,
                         size_t count, bool takes_state) {
    Tensor matrix;
    double row[ENCODER_MAX_INNER_WIDTH];
    uint32_t *exact = (uint32_t *)linear->exact_inputs;
    memcpy(exact, b->largest_features, sizeof b->largest_features);
    if (!find_tensor(b, module, "weight", count, linear->inputs, &matrix) ||
        (!takes_state && !pick_heaviest_inputs(b, &matrix, exact)))
        return false;
    for (uint32_t output = 0; output < count; output++) {
        if (!tensor_read_row(b->loader, &matrix, output, row))
            return false;
        write_output(linear, first + output, row);
    }
    return copy_vector(b, module, "bias", count, linear->biases + first);
}

static bool write_layers(Bert *b) {
    size_t width = b->encoder.header.width, inner_width = b->encoder.header.inner_width;
    for (uint32_t i = 0; i < b->encoder.header.layer_count; i++) {
        const EncoderLayer *layer = &b->encoder.layers[i];
        const struct {
            const char *module;
            const Linear *linear;
            size_t first, count;
            bool takes_state;
        } parts[] = {
            {"attention.self.query", &layer->attend, 0, width, true},
            {"attention.self.key", &layer->attend, width, width, true},
            {"attention.self.value", &layer->attend, 2 * width, width, true},
            {"attention.output.dense", &layer->merge, 0, width, false},
            {"intermediate.dense", &layer->expand, 0, inner_width, true},
            {"output.dense", &layer->contract, 0, width, false},
        };
        for (size_t p = 0; p < COUNT_OF(parts); p++)
            if (!write_linear(b, in_layer(b, i, parts[p].module), parts[p].linear, parts[p].first,
                              parts[p].count, parts[p].takes_state))
                return false;
    }
    const char *next = in_layer(b, b->encoder.header.layer_count, "output.dense.weight");
    return !safetensors_has(&b->file, arena_format(&b->loader->scratch, "%s%s", b->root, next)) ||
           loader_refuse(b->loader, "it has more layers than config.json says");
}

static bool find_marker(Bert *b, const TokenTable *table, const char *spelling, uint32_t *id) {
    for (*id = 0; *id < table->header.piece_count; ++*id)
        if (slice_is(table->tokens[*id].spelling, spelling))
            return true;
    return loader_refuse(b->loader, "there is no token %s", spelling);
}

static bool read_tokenizer(Bert *b, TokenTable *table) {
    EncoderHeader *h = &b->encoder.header;
    if (!tokenizer_read(b->loader, "tokenizer.json", table))
        return false;
    table->header.max_tokens = h->max_tokens;
    table->header.max_characters = h->max_tokens * CHARACTERS_PER_TOKEN;
    table->header.flags |= b->config.lowers_case ? WORDPIECE_LOWERCASE : 0U;
    return find_marker(b, table, "[CLS]", &h->openings[ENCODE_QUERY].tokens[0]) &&
           find_marker(b, table, "[CLS]", &h->openings[ENCODE_PASSAGE].tokens[0]) &&
           find_marker(b, table, "[SEP]", &h->closing);
}

/* Makes the result, with room for the weights before the words. */
static bool write_words(Bert *b, TokenTable *table) {
    const char *name = "bert.embeddings.word_embeddings.weight";
    b->root = safetensors_has(&b->file, name) ? "bert." : "";
    size_t size = encoder_weights_size(&b->encoder.header);
    Tensor words;
    if (size > 2 * b->file.data.size) /* before memory is spent on what config.json claims */
        return loader_refuse(b->loader, "cut short, or too small for what config.json describes");
    if (!find_tensor(b, "embeddings.word_embeddings", "weight", table->header.piece_count,
                     b->encoder.header.width, &words) ||
        !tokenizer_write(b->loader, table, &words, size))
        return false;
    for (uint32_t id = 0; id < table->header.piece_count; id++) {
        table->pieces[id].row = id;
        table->pieces[id].scale = (float)(table->peaks[id] / INT8_MAX);
    }
    encoder_locate_weights(&b->encoder, b->loader->result.bytes.data);
    return wordpiece_open(&b->encoder.words, slice_from(b->loader->result.bytes, size));
}

/* The E5 models need prefixes, but say so only on their model card. The smallest is also known by
 * its weights, in case the card was left behind. */
static bool find_unstated_prefixes(Bert *b) {
    const char **prefixes = b->config.prefixes;
    Slice card = {0};
    if (prefixes[ENCODE_QUERY] || prefixes[ENCODE_PASSAGE])
        return true;
    if (loader_has(b->loader, "README.md") &&
        !loader_read(b->loader, "README.md", MAX_MODEL_TEXT_SIZE, &card))
        return false;
    uint64_t hash =
        hash_bytes(b->encoder.after_embedding.gains, b->encoder.header.width * sizeof(float));
    if (hash == E5_SMALL_V2_HASH || (slice_contains(card, SLICE("\"query: \"")) &&
                                     slice_contains(card, SLICE("\"passage: \"")))) {
        prefixes[ENCODE_QUERY] = "query: ";
        prefixes[ENCODE_PASSAGE] = "passage: ";
    }
    return true;
}

static bool write_header(Bert *b) {
    if (b->config.prefixes_path)
        b->loader->path = b->config.prefixes_path;
    for (EncoderRole role = 0; role < ENCODER_ROLES; role++) {
        EncoderOpening *opening = &b->encoder.header.openings[role];
        uint32_t tokens[ENCODER_MAX_OPENING];
        uint32_t count = wordpiece_split(&b->encoder.words, slice_of(b->config.prefixes[role]),
                                         tokens, ENCODER_MAX_OPENING);
        if (count == ENCODER_MAX_OPENING)
            return loader_refuse(b->loader, "a prompt has more than %u tokens", count - 1);
        memcpy(opening->tokens + 1, tokens, count * sizeof *tokens);
        opening->count = count + 1;
    }
    memcpy((char *)b->loader->result.bytes.data, &b->encoder.header, sizeof b->encoder.header);
    return true;
}

static bool try_out(Bert *b) {
    b->loader->path = b->file.path;
    return (encoder_open(&b->encoder, b->loader->result.bytes) &&
            write_backgrounds(&b->loader->scratch, &b->encoder)) ||
           loader_refuse(b->loader, "the weights overflow on plain text, so the file is damaged");
}

static bool load(Loader *loader) {
    Bert *b = NEW(&loader->scratch, Bert);
    TokenTable table = {0};
    b->loader = loader;
    if (!bert_config_read(loader, &b->config))
        return false;
    b->encoder.header = b->config.header;
    return read_tokenizer(b, &table) && safetensors_open(loader, "model.safetensors", &b->file) &&
           write_words(b, &table) && write_positions(b) && write_norms(b) && write_layers(b) &&
           find_unstated_prefixes(b) && write_header(b) && try_out(b);
}

LoadedModel bert_load(Arena *arena, const char *folder) {
    return loader_run(&(Loader){.arena = arena, .folder = folder}, load);
}

LoadedModel bert_parse(Arena *arena, const ModelFile *files) {
    return loader_run(&(Loader){.arena = arena, .files = files}, load);
}
