/* Estimates how many tokens a language model's tokenizer makes of a text. */
#ifndef FORMATS_TEXT_TOKENS_H
#define FORMATS_TEXT_TOKENS_H

#include "formats/base/slice.h"

#define TOKEN_ESTIMATE_VERSION 1

/* Costs are fixed-point, so that many small pieces add up without rounding. */
#define COST_PER_TOKEN 256

/* Additive over lines: cost(a + b) == cost(a) + cost(b) whenever `a` ends in a newline. */
uint64_t token_cost(Slice text);

static inline uint64_t tokens_from_cost(uint64_t cost) {
    return (cost + COST_PER_TOKEN - 1) / COST_PER_TOKEN;
}

static inline uint64_t token_estimate(Slice text) {
    return tokens_from_cost(token_cost(text));
}

#endif
