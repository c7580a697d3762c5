/*
 * A BERT sentence encoder with 8-bit weights, used in place. docs/format-model.md is the
 * specification. Nothing here allocates or trusts the model's bytes, and every instruction set
 * gives the same bits.
 */
#ifndef FORMATS_TEXT_ENCODER_H
#define FORMATS_TEXT_ENCODER_H

#include "formats/base/simd.h"
#include "formats/text/wordpiece.h"

enum {
    ENCODER_VERSION = 1,
    ENCODER_MAX_LAYERS = 24,
    ENCODER_MAX_WIDTH = WORDPIECE_MAX_DIMENSIONS,
    ENCODER_MAX_INNER_WIDTH = 4 * ENCODER_MAX_WIDTH,
    ENCODER_MAX_HEAD_WIDTH = 64,
    ENCODER_WIDTH_UNIT = 64,  /* both widths are multiples of this; a head's, of SIMD_LANES */
    ENCODER_MAX_TOKENS = 128, /* the rest of a text is not read, which bounds its cost */
    ENCODER_MAX_OPENING = 15,
    ENCODER_EXACT_INPUTS = 4,
    ENCODER_WEIGHT_RUN = 8,
    ENCODER_MAX_WEIGHT_SUM = 128,
};

/* Some models are told which of the two a text is. */
typedef enum {
    ENCODE_QUERY,
    ENCODE_PASSAGE,
    ENCODER_ROLES,
} EncoderRole;

/* The tokens before a text: [CLS], and those of a prefix such as "query: ". */
typedef struct {
    uint32_t count;
    uint32_t tokens[ENCODER_MAX_OPENING];
} EncoderOpening;

/* Followed by the arrays of Encoder, in their order. A section begins 16 bytes into a page, so this
 * size puts them on cache lines. */
typedef struct {
    uint32_t version;
    uint32_t layer_count, head_count;
    uint32_t width, inner_width; /* of a token's state, and of a layer's feed-forward step */
    uint32_t max_tokens;         /* with the opening and the closing */
    uint32_t pools_first;        /* 1: a text's vector is its first token's; 0: the mean of all */
    uint32_t closing;            /* the token after a text: [SEP] */
    float epsilon;               /* is added to a variance */
    uint32_t reserved[3];
    EncoderOpening openings[ENCODER_ROLES];
} EncoderHeader;

_Static_assert((16 + sizeof(EncoderHeader)) % 64 == 0, "weights lie on cache lines");

/*
 * A matrix and a bias. A few inputs of a trained BERT are fifty times as large as the others, and
 * would use up the range of a byte, so those bypass the integers.
 *
 * In each run of ENCODER_WEIGHT_RUN weights of an output, take those at 0, 1, 4 and 5, or those at
 * 2, 3, 6 and 7: neither the positive nor the negative ones add up to more than
 * ENCODER_MAX_WEIGHT_SUM. So their products with any four bytes can be summed in 16 bits.
 */
typedef struct {
    size_t inputs, outputs;
    const uint32_t *exact_inputs; /* ENCODER_EXACT_INPUTS of them, padded to SIMD_LANES */
    const float *exact_weights;   /* for each of those, by output */
    const float *steps, *biases;  /* by output; a step is what a weight of 1 stands for */
    const int32_t *sums;          /* of each output's weights */
    const int8_t *weights;        /* at simd_place(output, input, inputs); 0 for an exact input */
} Linear;

typedef struct {
    const float *gains, *biases;
} Norm;

typedef struct {
    Linear attend; /* gives a token's query, key and value, one after the other */
    Linear merge;  /* of what the heads found */
    Norm after_attention;
    Linear expand, contract;
    Norm after_feeding;
} EncoderLayer;

typedef struct EncoderBatch EncoderBatch;
typedef void EncoderPass(EncoderBatch *batch);

typedef struct {
    EncoderHeader header;
    const float *backgrounds; /* for each role, the mean vector of unrelated texts */
    const float *positions;   /* max_tokens vectors, each added to the token at that place */
    Norm after_embedding;
    EncoderLayer layers[ENCODER_MAX_LAYERS];
    WordpieceModel words;
    EncoderPass *pass; /* for this processor */
} Encoder;

/* The bytes from the start of the header to the words; 0 for a header that breaks the limits. */
size_t encoder_weights_size(const EncoderHeader *header);

/* Points the arrays, but not the words, into `bytes`, as the encoder's header says. */
void encoder_locate_weights(Encoder *encoder, const char *bytes);

/* Borrows `bytes`, which are aligned to 4. False if they do not hold an encoder of this version. */
bool encoder_open(Encoder *encoder, Slice bytes);

size_t encoder_scratch_size(const Encoder *encoder);

/* Whether none of the text's tokens would be cut off. */
bool encoder_reads_all(const Encoder *encoder, EncoderRole role, Slice text);

/* Writes header.width floats for each text: a unit vector, or zeros if the model knows none of its
 * tokens. Texts go faster together, and none affects another. `scratch` is zeroed before its first
 * use. */
void encoder_run(const Encoder *encoder, void *scratch, EncoderRole role, const Slice *texts,
                 size_t count, float *vectors);

/* Takes the background off a vector, and scales it to length 1 again. Some models give any two
 * texts a cosine of 0.75; after this, unrelated ones have about 0. False for zeros, which stay so.
 */
bool encoder_subtract_background(const Encoder *encoder, EncoderRole role, float *vector);

#endif
