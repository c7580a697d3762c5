/*
 * BERT's forward pass, written once and compiled for each instruction set.
 *
 * Each token has a vector, its state. A layer changes the states twice: by attention, where a token
 * takes a weighted mean of what the tokens of its text offer, and by feeding each token alone
 * through a wider vector. Nearly all the work is four products with a matrix, and those are done in
 * integers: a token's row is rounded to bytes on a scale of its own, so no token's result depends
 * on what else is in the batch.
 *
 * The bits are the same everywhere because integer sums are exact, and because floats see only
 * + - * / and square roots, in an order that does not depend on LANES: lanes hold different
 * outputs, and a sum along a row always runs in SIMD_LANES strands.
 *
 * Before including this, a file defines:
 *   TARGET                   the attribute that allows its instructions
 *   LANES                    how many floats fill a register
 *   TILE_ROWS, TILE_VECTORS  the block of a product whose sums stay in registers
 *   BYTE_BIAS                0 if it multiplies unsigned bytes; 128 if signed ones
 * After it, the file defines `larger`, `smaller` and an AddProducts, and calls run_pass.
 */
#ifndef FORMATS_TEXT_ENCODER_PASS_H
#define FORMATS_TEXT_ENCODER_PASS_H

#include "formats/text/encoder_batch.h"

#include <math.h>

#define INLINE TARGET __attribute__((always_inline)) static inline
#define OUT_OF_LINE TARGET __attribute__((noinline)) static /* keeps the library small */
#define FOR_UNROLLED(...) _Pragma("GCC unroll 16") for (__VA_ARGS__)

typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint32_t Words __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

#define FLOATS_AT(pointer) (*(Floats *)(pointer))
#define WORDS_AT(pointer) (*(Words *)(pointer))

/* Adds to each lane of `sums` eight products: of the four bytes in that lane of each `inputs` with
 * the four weights in that of each `weights`. */
typedef Words AddProducts(Words sums, Words inputs0, Words weights0, Words inputs1, Words weights1);

INLINE Floats larger(Floats a, Floats b);
INLINE Floats smaller(Floats a, Floats b);

/* Adding this to a small float leaves the nearest integer in the low bits. Unlike a cast, it is
 * defined for whatever a damaged model gives. */
#define ROUNDER 0x1.8p23F

static inline uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE Floats splat(float value) {
    return value - (Floats){0};
}

/* 2 to the power of x, for x up to 0, within 0.008%. */
INLINE Floats power_of_two(Floats x) {
    x = larger(x, splat(-60));
    Floats rounded = x + ROUNDER;
    Floats rest = x - (rounded - ROUNDER);
    Floats power = ((0.05517187F * rest + 0.24261164F) * rest + 0.693261F) * rest + 0.99992804F;
    return (Floats)((Words)power + ((Words)rounded << 23));
}

/* x times the normal distribution function of x, within 0.0004. */
INLINE Floats gelu(Floats x) {
    Floats t = smaller((Floats)((Words)x & INT32_MAX), splat(3.75F));
    Floats dip = ((0.00093109F * t - 0.01016227F) * t + 0.03834808F) * t - 0.04315887F;
    dip = (dip * t - 0.06002947F) * t + 0.13171833F;
    return larger(x, splat(0)) - dip * (t * (3.75F - t));
}

/* Partial sums along a row. */
typedef union {
    Floats vectors[SIMD_LANES / LANES];
    float lanes[SIMD_LANES];
} Strands;

static inline float strands_total(Strands *strands) {
    for (size_t half = SIMD_LANES / 2; half; half /= 2)
        for (size_t i = 0; i < half; i++)
            strands->lanes[i] += strands->lanes[i + half];
    return strands->lanes[0];
}

/* Adds `change` to a state, and gives the sum the mean and spread that `norm` asks for. */
TARGET static void add_and_normalise(const EncoderHeader *header, Norm norm, float *state,
                                     const float *change) {
    size_t width = header->width;
    Strands sums = {0}, squares = {0};
    for (size_t run = 0; run < width; run += SIMD_LANES)
        FOR_UNROLLED (size_t i = 0; i < SIMD_LANES; i += LANES) {
            Floats sum = FLOATS_AT(state + run + i) += FLOATS_AT(change + run + i);
            sums.vectors[i / LANES] += sum;
            squares.vectors[i / LANES] += sum * sum;
        }
    float mean = strands_total(&sums) / (float)width;
    float variance = strands_total(&squares) / (float)width - mean * mean;
    float scale = 1 / sqrtf(MAX(variance, 0) + header->epsilon);
    for (size_t i = 0; i < width; i += LANES)
        FLOATS_AT(state + i) = (FLOATS_AT(state + i) - mean) * scale * FLOATS_AT(norm.gains + i) +
                               FLOATS_AT(norm.biases + i);
}

OUT_OF_LINE void apply_changes(EncoderBatch *batch, Norm norm) {
    for (size_t row = 0; row < batch->token_count; row++)
        add_and_normalise(&batch->encoder->header, norm, row_at(batch->states, row),
                          row_at(batch->changes, row));
}

/* Spreads the range of the values, and 0, over the bytes. */
INLINE void round_to_bytes(const float *restrict values, size_t count, uint8_t *restrict bytes,
                           RowScale *scale) {
    Floats lows[2] = {0}, highs[2] = {0};
    for (size_t i = 0; i < count; i += 2 * LANES)
        FOR_UNROLLED (size_t half = 0; half < 2; half++) {
            lows[half] = smaller(lows[half], FLOATS_AT(values + i + half * LANES));
            highs[half] = larger(highs[half], FLOATS_AT(values + i + half * LANES));
        }
    Floats low_lanes = smaller(lows[0], lows[1]), high_lanes = larger(highs[0], highs[1]);
    float low = 0, high = 1e-12F;
    for (size_t i = 0; i < LANES; i++) {
        low = MIN(low, low_lanes[i]);
        high = MAX(high, high_lanes[i]);
    }
    scale->step = (high - low) / (UINT8_MAX - 1); /* one is left over for rounding */
    float inverse = 1 / scale->step, shift = ROUNDER - low * inverse;
    scale->zero = (bits_of(shift) & UINT8_MAX) - BYTE_BIAS;
    for (size_t i = 0, end = count & -(size_t)ENCODER_WIDTH_UNIT; i < end; i++)
        bytes[i] = (uint8_t)(bits_of(values[i] * inverse + shift) - BYTE_BIAS);
}

/* Makes one row of a Linear's input. The values are as they were afterwards. */
TARGET static void take_input(EncoderBatch *batch, const Linear *linear, float *values,
                              size_t row) {
    RowScale *scale = &batch->scales[row];
    float *exact[ENCODER_EXACT_INPUTS];
    for (size_t i = 0; i < ENCODER_EXACT_INPUTS; i++) {
        exact[i] = &values[MIN(linear->exact_inputs[i], linear->inputs - 1)];
        scale->exact[i] = *exact[i];
        *exact[i] = 0;
    }
    round_to_bytes(values, linear->inputs, batch->bytes + row * linear->inputs, scale);
    for (size_t i = ENCODER_EXACT_INPUTS; i--;)
        *exact[i] = scale->exact[i];
}

INLINE Words splat_group(const uint8_t *bytes) {
    uint32_t group;
    memcpy(&group, bytes, sizeof group);
    return group + (Words){0};
}

enum {
    TILE_COLUMNS = TILE_VECTORS * LANES,
    GROUP_BYTES = SIMD_GROUP * SIMD_LANES, /* from an output's weights to its next four */
};

/* The integer sums for `height` rows from `row` on. */
INLINE void multiply_tile(Panel panel, size_t row, size_t height, AddProducts *add_products) {
    size_t inputs = panel.inputs;
    const uint8_t *bytes = panel.bytes + row * inputs;
    const int8_t *weights = panel.weights;
    /* The next panel's weights are not in the cache; each of the first tiles fetches a quarter. */
    const int8_t *ahead = weights + (4 + MIN(row / TILE_ROWS, 3)) * (TILE_COLUMNS / 4) * inputs;
    Words sums[TILE_ROWS][TILE_VECTORS];
    FOR_UNROLLED (size_t r = 0; r < height; r++)
        FOR_UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
            sums[r][v] = (Words){0};
    for (size_t k = 0; k < inputs; k += ENCODER_WEIGHT_RUN, weights += 2 * GROUP_BYTES) {
        FOR_UNROLLED (size_t line = 0; line < 2 * TILE_COLUMNS; line += CACHE_LINE)
            __builtin_prefetch(ahead + k * (TILE_COLUMNS / 4) + line, 0, 2);
        FOR_UNROLLED (size_t r = 0; r < height; r++) {
            Words first = splat_group(bytes + r * inputs + k);
            Words second = splat_group(bytes + r * inputs + k + SIMD_GROUP);
            FOR_UNROLLED (size_t v = 0; v < TILE_VECTORS; v++) {
                const int8_t *at = weights + simd_place(v * LANES, 0, inputs);
                sums[r][v] = add_products(sums[r][v], first, WORDS_AT(at), second,
                                          WORDS_AT(at + GROUP_BYTES));
            }
        }
    }
    FOR_UNROLLED (size_t r = 0; r < height; r++)
        FOR_UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
            WORDS_AT(row_at(panel.out, row + r) + v * LANES) = sums[r][v];
}

INLINE void multiply_panel(Panel panel, AddProducts *add_products) {
    size_t row = 0;
    for (; row + TILE_ROWS <= panel.rows; row += TILE_ROWS)
        multiply_tile(panel, row, TILE_ROWS, add_products);
    for (; row < panel.rows; row++)
        multiply_tile(panel, row, 1, add_products);
}

/* Turns the integer sums of LANES outputs into floats, where they lie. */
INLINE void finish_sums(const EncoderBatch *batch, const Linear *linear, Rows out, size_t column) {
    Words weight_sums = WORDS_AT(linear->sums + column);
    Floats steps = FLOATS_AT(linear->steps + column), biases = FLOATS_AT(linear->biases + column);
    Floats exact_weights[ENCODER_EXACT_INPUTS];
    FOR_UNROLLED (size_t i = 0; i < ENCODER_EXACT_INPUTS; i++)
        exact_weights[i] = FLOATS_AT(linear->exact_weights + i * linear->outputs + column);
    for (size_t row = 0, rows = batch->token_count; row < rows; row++) {
        const RowScale *scale = &batch->scales[row];
        float *place = row_at(out, row) + column;
        Ints sums = (Ints)(WORDS_AT(place) - scale->zero * weight_sums);
        Floats values = __builtin_convertvector(sums, Floats) * scale->step * steps + biases;
        FOR_UNROLLED (size_t i = 0; i < ENCODER_EXACT_INPUTS; i++)
            values += scale->exact[i] * exact_weights[i];
        FLOATS_AT(place) = values;
    }
}

/* Applies `linear` to the rows that take_input made. */
TARGET static void multiply(const EncoderBatch *batch, const Linear *linear, Rows out) {
    for (size_t column = 0; column < linear->outputs; column += TILE_COLUMNS) {
        batch->multiply((Panel){batch->bytes,
                                linear->weights + simd_place(column, 0, linear->inputs),
                                batch->token_count,
                                linear->inputs,
                                {out.values + column, out.stride}});
        for (size_t i = 0; i < TILE_COLUMNS; i += LANES)
            finish_sums(batch, linear, out, column + i);
    }
}

OUT_OF_LINE void transform(EncoderBatch *batch, const Linear *linear, Rows in, Rows out) {
    for (size_t row = 0; row < batch->token_count; row++)
        take_input(batch, linear, row_at(in, row), row);
    multiply(batch, linear, out);
}

/* Row r of `out` becomes the sum, over k below `count`, of factors[r * by_row + k * by_term] times
 * row k of `terms`; for ATTENTION_ROWS rows of one vector. */
OUT_OF_LINE void combine(Rows out, const float *factors, size_t by_row, size_t by_term, Rows terms,
                         size_t count) {
    Floats sums[ATTENTION_ROWS];
    FOR_UNROLLED (size_t r = 0; r < ATTENTION_ROWS; r++)
        sums[r] = splat(0);
    for (size_t k = 0; k < count; k++)
        FOR_UNROLLED (size_t r = 0; r < ATTENTION_ROWS; r++)
            sums[r] += factors[r * by_row + k * by_term] * FLOATS_AT(row_at(terms, k));
    FOR_UNROLLED (size_t r = 0; r < ATTENTION_ROWS; r++)
        FLOATS_AT(row_at(out, r)) = sums[r];
}

/* Turns each lane's scores, which are powers of 2 once scaled, into shares of 1. */
INLINE void softmax(Floats *scores, size_t count, float scale) {
    Floats top = scores[0], total = {0};
    for (size_t i = 1; i < count; i++)
        top = larger(top, scores[i]);
    for (size_t i = 0; i < count; i++)
        total += scores[i] = power_of_two((scores[i] - top) * scale);
    Floats share = 1 / total;
    for (size_t i = 0; i < count; i++)
        scores[i] *= share;
}

/* One head of one text. The lanes hold tokens that ask, so no sum or maximum crosses lanes. Rows
 * past the text's end are used too: they are spare, or the next text overwrites them. */
TARGET static void attend_head(const EncoderHeader *header, Rows in, size_t length, Rows out) {
    size_t size = header->width / header->head_count;
    const float *keys = in.values + header->width;
    float *values = in.values + 2 * (size_t)header->width;
    _Alignas(64) Floats queries[ENCODER_MAX_HEAD_WIDTH], scores[ENCODER_MAX_TOKENS + 1];
    for (size_t first = 0; first < length; first += LANES) {
        size_t askers = MIN(length - first, LANES);
        memset(queries, 0, size * sizeof *queries);
        for (size_t lane = 0; lane < askers; lane++)
            for (size_t d = 0; d < size; d += SIMD_GROUP)
                FOR_UNROLLED (size_t i = d; i < d + SIMD_GROUP; i++)
                    queries[i][lane] = row_at(in, first + lane)[i];
        for (size_t key = 0; key < length; key += ATTENTION_ROWS)
            combine((Rows){(float *)&scores[key], LANES}, keys + key * in.stride, in.stride, 1,
                    (Rows){(float *)queries, LANES}, size);
        softmax(scores, length, 1.44269504F / sqrtf((float)size));
        for (size_t lane = 0; lane < askers; lane += ATTENTION_ROWS)
            for (size_t d = 0; d < size; d += LANES)
                combine((Rows){row_at(out, first + lane) + d, out.stride}, (float *)scores + lane,
                        1, LANES, (Rows){values + d, in.stride}, length);
    }
}

TARGET static void attend(EncoderBatch *batch, const EncoderLayer *layer) {
    const EncoderHeader *header = &batch->encoder->header;
    Rows wide = batch->wide, changes = batch->changes;
    transform(batch, &layer->attend, batch->states, wide);
    for (size_t text = 0, row = 0; text < batch->text_count; row += batch->lengths[text++])
        for (size_t at = 0; at < header->width; at += header->width / header->head_count)
            attend_head(header, (Rows){row_at(wide, row) + at, wide.stride}, batch->lengths[text],
                        (Rows){row_at(changes, row) + at, changes.stride});
    transform(batch, &layer->merge, changes, changes);
    apply_changes(batch, layer->after_attention);
}

TARGET static void feed_forward(EncoderBatch *batch, const EncoderLayer *layer) {
    transform(batch, &layer->expand, batch->states, batch->wide);
    for (size_t row = 0, count = layer->expand.outputs; row < batch->token_count; row++) {
        float *values = row_at(batch->wide, row);
        for (size_t i = 0; i < count; i += LANES)
            FLOATS_AT(values + i) = gelu(FLOATS_AT(values + i));
        take_input(batch, &layer->contract, values, row);
    }
    multiply(batch, &layer->contract, batch->changes);
    apply_changes(batch, layer->after_feeding);
}

OUT_OF_LINE void run_pass(EncoderBatch *batch, Multiply *kernel) {
    batch->multiply = kernel;
    const Encoder *encoder = batch->encoder;
    for (size_t text = 0, row = 0; text < batch->text_count; text++)
        for (size_t place = 0; place < batch->lengths[text]; place++)
            add_and_normalise(&encoder->header, encoder->after_embedding,
                              row_at(batch->states, row++),
                              encoder->positions + place * encoder->header.width);
    for (size_t i = 0; i < encoder->header.layer_count; i++) {
        attend(batch, &encoder->layers[i]);
        feed_forward(batch, &encoder->layers[i]);
    }
}

#endif
