/* Turns text into search terms, the same way at build time and at query time. */
#ifndef FORMATS_TEXT_ANALYSIS_H
#define FORMATS_TEXT_ANALYSIS_H

#include "formats/base/slice.h"

#define ANALYSIS_VERSION 1

/* The XXH3 hash of a word after folding (case, accents, compatibility forms) and stemming. */
typedef uint64_t Term;

typedef enum {
    TOKEN_WORD,     /* a run of letters and digits; in a script without spaces, two characters */
    TOKEN_PART,     /* of the word before it: "snake" in "snakeCase", or one Han character */
    TOKEN_COMPOUND, /* the words before it, run together: "d3js" for "d3.js" */
} TokenKind;

typedef struct {
    Term term;
    Slice text; /* where it stands in the input */
    TokenKind kind;
    bool is_stop;      /* an English function word: "the", "my" */
    bool opens_clause; /* a word that comes first, or after a comma, full stop or the like */
} Token;

typedef void TokenSink(void *context, const Token *token);

#define MAX_BATCH 128
typedef void BatchSink(void *context, const Token *tokens, size_t count);

/* Holds a cache of words and their terms. For one thread at a time. */
typedef struct Analyzer Analyzer;

/* The cache holds 2^cache_bits words, 16 bytes each. Returns NULL when memory runs out. */
Analyzer *analyzer_new(unsigned cache_bits);
void analyzer_free(Analyzer *analyzer);

/* Hands each word and part of `text` to `sink`, in order. Takes any bytes, and never allocates. */
void analyze(Analyzer *analyzer, Slice text, TokenSink *sink, void *context);

/* The same, up to MAX_BATCH at a time, which is faster. */
void analyze_in_batches(Analyzer *analyzer, Slice text, BatchSink *sink, void *context);

/* As `analyze`, with compounds too, which are worth their cost in names, descriptions and queries.
 */
void analyze_with_compounds(Analyzer *analyzer, Slice text, TokenSink *sink, void *context);

/* A hash of the terms of some probe words. It differs where the stemmer or Unicode tables do. */
uint64_t analyzer_probe(Analyzer *analyzer);

#endif
