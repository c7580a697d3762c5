/* The token estimate: a byte costs what it and the two before it suggest. See docs/tokens.md. */
#include "formats/text/tokens.h"

#include "formats/text/token_weights.h"

/* Slots are found a block at a time, in narrow arithmetic without branches, which compilers turn
 * into vector instructions. */
#define BLOCK 64
#define CONTEXT 2
#define WINDOW (BLOCK + 32)

#define ALWAYS_INLINE inline __attribute__((always_inline))

enum {
    CLASS_NEWLINE,
    CLASS_UPPER,
    CLASS_DIGIT,
    CLASS_SPACE,
    CLASS_LOWER,
    CLASS_OTHER,
    CLASS_CONTINUATION,
    CLASS_LEAD
};

static inline uint8_t when(bool condition, uint8_t value) {
    return (uint8_t)-condition & value;
}

static inline uint16_t choose(bool condition, uint16_t yes, uint16_t no) {
    return no ^ ((uint16_t)-condition & (yes ^ no));
}

static inline uint8_t byte_class(uint8_t byte) {
    return CLASS_OTHER ^ when(byte == '\n', CLASS_OTHER ^ CLASS_NEWLINE) ^
           when((uint8_t)(byte - 'A') < 26, CLASS_OTHER ^ CLASS_UPPER) ^
           when((uint8_t)(byte - '0') < 10, CLASS_OTHER ^ CLASS_DIGIT) ^
           when(byte == ' ', CLASS_OTHER ^ CLASS_SPACE) ^
           when((uint8_t)(byte - 'a') < 26, CLASS_OTHER ^ CLASS_LOWER) ^
           when(byte >= 0x80, CLASS_OTHER ^ CLASS_CONTINUATION) ^
           when(byte >= 0xC0, CLASS_CONTINUATION ^ CLASS_LEAD);
}

/* Which weight the last of three bytes takes. Nothing before a newline has a say. */
static inline uint16_t weight_slot(const uint8_t bytes[3], const uint8_t classes[3]) {
    uint8_t first = classes[0], second = classes[1], last = classes[2];
    uint16_t shape =
        (uint16_t)(when(second != CLASS_NEWLINE, first) * 64 + (uint8_t)(second * 8 + last));
    uint16_t script =
        SCRIPT_SLOTS + (uint8_t)((bytes[2] & 63) * 2 + (second == CLASS_CONTINUATION));
    uint16_t hash = (uint16_t)(bytes[0] * 0x9E37 + bytes[1] * 0x6A09 + bytes[2] * 0xBB67);
    uint16_t gram = (uint16_t)(GRAM_SLOTS + (hash >> 5) * 2 + (bytes[2] >> 7));
    bool by_shape = (first <= CLASS_DIGIT) | (second <= CLASS_DIGIT) | (last <= CLASS_DIGIT);
    return choose(last == CLASS_LEAD, script, choose(by_shape, shape, gram));
}

static ALWAYS_INLINE uint32_t block_weight(const uint8_t window[WINDOW], size_t size) {
    uint8_t classes[WINDOW];
    for (size_t i = 0; i < WINDOW; i++)
        classes[i] = byte_class(window[i]);
    uint16_t slots[BLOCK];
    for (size_t i = 0; i < BLOCK; i++)
        slots[i] = weight_slot(window + i, classes + i);
    uint32_t weight = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < size; i++)
        weight += TOKEN_WEIGHTS[slots[i]];
    return weight;
}

/* A block at either end of the text, which is weighed as if newlines stood around it. */
static ALWAYS_INLINE uint32_t edge_weight(Slice text, size_t start) {
    uint8_t window[WINDOW];
    size_t context = MIN(start, CONTEXT), size = MIN(text.size - start, BLOCK);
    memset(window, '\n', sizeof window);
    memcpy(window + CONTEXT - context, text.data + start - context, context + size);
    return block_weight(window, size);
}

static ALWAYS_INLINE uint64_t cost_of(Slice text) {
    uint64_t weight = 0;
    for (size_t start = 0; start < text.size; start += BLOCK) {
        if (start == 0 || text.size - start < WINDOW)
            weight += edge_weight(text, start);
        else
            weight += block_weight((const uint8_t *)text.data + start - CONTEXT, BLOCK);
    }
    return weight * (COST_PER_TOKEN / WEIGHT_PER_TOKEN);
}

#ifdef __x86_64__
/* The same integer arithmetic, on vectors twice as wide. */
__attribute__((target("avx2"))) static uint64_t cost_with_avx2(Slice text) {
    return cost_of(text);
}
#endif

uint64_t token_cost(Slice text) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return cost_with_avx2(text);
#endif
    return cost_of(text);
}
