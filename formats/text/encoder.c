/* Finds an encoder's arrays, and takes texts to the forward pass and back. */
#include "formats/text/encoder_batch.h"

static bool is_multiple(uint32_t value, uint32_t unit, uint32_t most) {
    return value && value % unit == 0 && value <= most;
}

static bool header_is_sound(const EncoderHeader *h) {
    for (EncoderRole role = 0; role < ENCODER_ROLES; role++)
        if (h->openings[role].count > ENCODER_MAX_OPENING ||
            h->openings[role].count + 1 >= h->max_tokens)
            return false;
    return h->version == ENCODER_VERSION && h->layer_count <= ENCODER_MAX_LAYERS &&
           h->max_tokens <= ENCODER_MAX_TOKENS &&
           is_multiple(h->width, ENCODER_WIDTH_UNIT, ENCODER_MAX_WIDTH) &&
           is_multiple(h->inner_width, ENCODER_WIDTH_UNIT, ENCODER_MAX_INNER_WIDTH) &&
           h->head_count && h->width % h->head_count == 0 &&
           is_multiple(h->width / h->head_count, SIMD_LANES, ENCODER_MAX_HEAD_WIDTH);
}

/* Hands out consecutive arrays; with no bytes, it only measures them. */
typedef struct {
    const char *bytes;
    size_t used;
} Cursor;

static const void *take(Cursor *cursor, size_t count, size_t size) {
    const char *start = cursor->bytes ? cursor->bytes + cursor->used : NULL;
    cursor->used += count * size;
    return start;
}

static Norm take_norm(Cursor *cursor, size_t width) {
    const float *gains = take(cursor, width, sizeof(float));
    return (Norm){gains, take(cursor, width, sizeof(float))};
}

static Linear take_linear(Cursor *cursor, size_t inputs, size_t outputs) {
    Linear linear = {.inputs = inputs, .outputs = outputs};
    linear.exact_inputs = take(cursor, SIMD_LANES, sizeof(uint32_t));
    linear.exact_weights = take(cursor, ENCODER_EXACT_INPUTS * outputs, sizeof(float));
    linear.steps = take(cursor, outputs, sizeof(float));
    linear.biases = take(cursor, outputs, sizeof(float));
    linear.sums = take(cursor, outputs, sizeof(int32_t));
    linear.weights = take(cursor, outputs, inputs);
    return linear;
}

static size_t lay_out(Encoder *encoder, const char *bytes) {
    Cursor cursor = {bytes, sizeof encoder->header};
    size_t width = encoder->header.width, inner_width = encoder->header.inner_width;
    encoder->backgrounds = take(&cursor, ENCODER_ROLES * width, sizeof(float));
    encoder->positions = take(&cursor, encoder->header.max_tokens * width, sizeof(float));
    encoder->after_embedding = take_norm(&cursor, width);
    for (size_t i = 0; i < encoder->header.layer_count; i++) {
        EncoderLayer *layer = &encoder->layers[i];
        layer->attend = take_linear(&cursor, width, 3 * width);
        layer->merge = take_linear(&cursor, width, width);
        layer->after_attention = take_norm(&cursor, width);
        layer->expand = take_linear(&cursor, width, inner_width);
        layer->contract = take_linear(&cursor, inner_width, width);
        layer->after_feeding = take_norm(&cursor, width);
    }
    return cursor.used;
}

size_t encoder_weights_size(const EncoderHeader *header) {
    return header_is_sound(header) ? lay_out(&(Encoder){.header = *header}, NULL) : 0;
}

void encoder_locate_weights(Encoder *encoder, const char *bytes) {
    lay_out(encoder, bytes);
}

static EncoderPass *best_pass(void) {
    switch (simd_level()) {
#if defined(__x86_64__)
    case SIMD_AVX512:
        return __builtin_cpu_supports("avx512vnni") ? encoder_pass_vnni : encoder_pass_avx512;
    case SIMD_AVX2: return encoder_pass_avx2;
#elif defined(__aarch64__)
    case SIMD_NEON: return encoder_pass_neon;
#endif
    default: return encoder_pass_plain;
    }
}

bool encoder_open(Encoder *encoder, Slice bytes) {
    if (bytes.size < sizeof encoder->header)
        return false;
    memcpy(&encoder->header, bytes.data, sizeof encoder->header);
    size_t size = encoder_weights_size(&encoder->header);
    if (!size || !wordpiece_open(&encoder->words, slice_from(bytes, size)) ||
        encoder->words.header.dimensions != encoder->header.width)
        return false;
    encoder_locate_weights(encoder, bytes.data);
    encoder->pass = best_pass();
    return true;
}

/* Rows are a cache line longer than they need be, or a column would crowd into a few cache sets. */
static Rows take_rows(Cursor *cursor, size_t width) {
    size_t stride = width + CACHE_LINE / sizeof(float);
    size_t count = (ENCODER_MAX_TOKENS + ATTENTION_ROWS) * stride;
    return (Rows){(float *)take(cursor, count, sizeof(float)), stride};
}

static size_t lay_out_batch(EncoderBatch *batch, const Encoder *encoder, const char *scratch) {
    Cursor cursor = {scratch, -(uintptr_t)scratch % CACHE_LINE};
    size_t width = encoder->header.width, widest = MAX(3 * width, encoder->header.inner_width);
    batch->encoder = encoder;
    batch->text_count = batch->token_count = 0;
    batch->states = take_rows(&cursor, width);
    batch->changes = take_rows(&cursor, width);
    batch->wide = take_rows(&cursor, widest);
    batch->bytes = (uint8_t *)take(&cursor, ENCODER_MAX_TOKENS, widest);
    return cursor.used;
}

size_t encoder_scratch_size(const Encoder *encoder) {
    EncoderBatch batch;
    return lay_out_batch(&batch, encoder, NULL) + CACHE_LINE;
}

static uint32_t room_for_text(const Encoder *encoder, EncoderRole role) {
    return encoder->header.max_tokens - encoder->header.openings[role].count - 1;
}

bool encoder_reads_all(const Encoder *encoder, EncoderRole role, Slice text) {
    uint32_t tokens[ENCODER_MAX_TOKENS], room = room_for_text(encoder, role);
    return wordpiece_split(&encoder->words, text, tokens, room + 1) <= room;
}

/* Returns how many tokens the text has with its opening and closing; 0 if none is known. */
static size_t tokenize(const Encoder *encoder, EncoderRole role, Slice text, uint32_t *tokens) {
    const EncoderOpening *opening = &encoder->header.openings[role];
    memcpy(tokens, opening->tokens, opening->count * sizeof *tokens);
    size_t end = opening->count + wordpiece_split(&encoder->words, text, tokens + opening->count,
                                                  room_for_text(encoder, role));
    tokens[end] = encoder->header.closing;
    for (size_t i = opening->count; i < end; i++)
        if (tokens[i] != encoder->words.header.unknown)
            return end + 1;
    return 0;
}

static void batch_add(EncoderBatch *batch, const uint32_t *tokens, size_t count) {
    batch->lengths[batch->text_count++] = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        float *state = row_at(batch->states, batch->token_count++);
        memset(state, 0, batch->encoder->header.width * sizeof *state);
        wordpiece_add_vector(&batch->encoder->words, tokens[i], state);
    }
}

static void add_state(float *restrict sum, const float *restrict state, size_t width) {
    for (size_t i = 0, end = simd_whole(width); i < end; i++)
        sum[i] += state[i];
}

/* Empties the batch into `vectors`, and returns their end. */
static float *batch_finish(EncoderBatch *batch, float *vectors) {
    const EncoderHeader *header = &batch->encoder->header;
    batch->encoder->pass(batch);
    for (size_t text = 0, row = 0; text < batch->text_count; row += batch->lengths[text++]) {
        size_t pooled = header->pools_first ? MIN(batch->lengths[text], 1) : batch->lengths[text];
        memset(vectors, 0, header->width * sizeof *vectors);
        for (size_t i = 0; i < pooled; i++)
            add_state(vectors, row_at(batch->states, row + i), header->width);
        vector_normalise(vectors, header->width);
        vectors += header->width;
    }
    batch->text_count = batch->token_count = 0;
    return vectors;
}

void encoder_run(const Encoder *encoder, void *scratch, EncoderRole role, const Slice *texts,
                 size_t count, float *vectors) {
    EncoderBatch batch;
    lay_out_batch(&batch, encoder, scratch);
    for (size_t i = 0; i < count; i++) {
        uint32_t tokens[ENCODER_MAX_TOKENS];
        size_t length = tokenize(encoder, role, texts[i], tokens);
        if (batch.token_count + length > ENCODER_MAX_TOKENS ||
            batch.text_count == COUNT_OF(batch.lengths))
            vectors = batch_finish(&batch, vectors);
        batch_add(&batch, tokens, length);
    }
    batch_finish(&batch, vectors);
}

bool encoder_subtract_background(const Encoder *encoder, EncoderRole role, float *vector) {
    size_t width = encoder->header.width;
    if (!vector_normalise(vector, width))
        return false;
    for (size_t i = 0; i < width; i++)
        vector[i] -= encoder->backgrounds[role * width + i];
    return vector_normalise(vector, width);
}
