/*
 * BERT's tokenizer and a vector for each token, used in place. That is the whole of a static model
 * such as Model2Vec's, and the first step of an encoder.
 * docs/format-model.md is the specification. Nothing here allocates or trusts the model's bytes.
 */
#ifndef FORMATS_TEXT_WORDPIECE_H
#define FORMATS_TEXT_WORDPIECE_H

#include "formats/base/slice.h"

#define WORDPIECE_VERSION 1
#define WORDPIECE_MAX_DIMENSIONS 1024
#define WORDPIECE_MAX_WORD 256 /* characters */
#define WORDPIECE_MAX_PREFIX 8 /* bytes */
#define WORDPIECE_MAX_LITERALS 16
#define WORDPIECE_MAX_PROBES 128

/* The steps of the normaliser, in order. */
enum {
    WORDPIECE_CLEAN = 1,
    WORDPIECE_SPLIT_HAN = 2,
    WORDPIECE_STRIP_ACCENTS = 4,
    WORDPIECE_LOWERCASE = 8,
};

/* Followed by the arrays of WordpieceModel, in their order and without padding. */
typedef struct {
    uint32_t version, flags;
    uint32_t piece_count, slot_count, row_count, dimensions, spellings_size;
    uint32_t unknown;                    /* the piece for a word that cannot be spelt */
    uint32_t max_word;                   /* a word of more characters is unknown */
    uint32_t max_piece;                  /* the size of the longest spelling */
    uint32_t max_characters, max_tokens; /* where a text is cut; NONE for nowhere */
    uint32_t prefix_size, literal_count;
    char prefix[WORDPIECE_MAX_PREFIX];         /* "##": marks a piece that continues a word */
    uint32_t literals[WORDPIECE_MAX_LITERALS]; /* pieces such as "[CLS]", matched as written */
} WordpieceHeader;

/* A token's id is the index of its piece. */
typedef struct {
    uint32_t offset, size; /* in the spellings */
    uint32_t row;
    float scale; /* the token's vector is its row times this */
} Piece;

typedef struct {
    WordpieceHeader header;
    const Piece *pieces;
    const uint32_t *slots; /* a hash table of pieces by spelling; NONE in a free slot */
    const int8_t *rows;
    const char *spellings;
} WordpieceModel;

/* Borrows `bytes`, which are aligned to 4. False if they do not hold a model of this version. */
bool wordpiece_open(WordpieceModel *model, Slice bytes);

/* Where the search for a spelling looks on its nth probe. */
uint32_t wordpiece_slot(uint64_t hash, uint32_t probe, uint32_t slot_count);

typedef void PieceSink(void *context, uint32_t piece);

/* Hands `sink` each known token of `text`, which may be any bytes, up to the model's limits. */
void wordpiece_tokenize(const WordpieceModel *model, Slice text, PieceSink *sink, void *context);

/* Writes the first `most` tokens of `text`, unknown ones too, and returns how many it has. */
uint32_t wordpiece_split(const WordpieceModel *model, Slice text, uint32_t *tokens, uint32_t most);

/* Adds a token's vector to header.dimensions floats; nothing, if there is no such token. */
void wordpiece_add_vector(const WordpieceModel *model, uint32_t id, float *sum);

/* Scales a vector to length 1; to zeros, and false, if it is zero or not finite. */
bool vector_normalise(float *vector, size_t dimensions);

/* Fills header.dimensions floats with a unit vector; with zeros, and false, if there is none. */
bool wordpiece_embed(const WordpieceModel *model, Slice text, float *vector);

#endif
