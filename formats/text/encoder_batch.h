/* What encoder.c hands to the forward pass of an instruction set. */
#ifndef FORMATS_TEXT_ENCODER_BATCH_H
#define FORMATS_TEXT_ENCODER_BATCH_H

#include "formats/text/encoder.h"

/* Attention works on this many rows at once, so each matrix has as many to spare. */
#define ATTENTION_ROWS 8

/* A row for each token. */
typedef struct {
    float *values;
    size_t stride;
} Rows;

static inline float *row_at(Rows rows, size_t row) {
    return rows.values + row * rows.stride;
}

/* How to read a row of bytes: a value is (byte - zero) * step. */
typedef struct {
    float step;
    uint32_t zero;
    float exact[ENCODER_EXACT_INPUTS]; /* the values that were left out */
} RowScale;

/* A few neighbouring outputs of a Linear, for every token. */
typedef struct {
    const uint8_t *bytes;
    const int8_t *weights;
    size_t rows, inputs;
    Rows out; /* takes the sums of the products, as integers */
} Panel;

typedef void Multiply(Panel panel);

/* The tokens of some texts, one text after another. The pass turns `states` from their word
 * vectors into the output of the last layer. */
struct EncoderBatch {
    const Encoder *encoder;
    size_t text_count, token_count;
    uint32_t lengths[ENCODER_MAX_TOKENS]; /* by text */
    Rows states, changes;                 /* of the model's width */
    Rows wide;                            /* for the output of `attend` or `expand` */
    uint8_t *bytes;                       /* the input of a Linear */
    RowScale scales[ENCODER_MAX_TOKENS];
    Multiply *multiply;
};

/* Each exists only on its own kind of processor. */
EncoderPass encoder_pass_plain, encoder_pass_neon, encoder_pass_avx2, encoder_pass_avx512,
    encoder_pass_vnni;

#endif
