/* The encoder's forward pass for any processor. */
#define TARGET
#define LANES 4
#define TILE_ROWS 2
#define TILE_VECTORS 2
#define BYTE_BIAS 0
#include "formats/text/encoder_pass.h"

typedef int16_t Shorts __attribute__((vector_size(4 * LANES)));
typedef uint16_t BytePairs __attribute__((vector_size(4 * LANES)));

/* The sums of neighbouring products, modulo 2^16. */
INLINE BytePairs multiply_pairs(BytePairs inputs, BytePairs weights) {
    return (inputs & UINT8_MAX) * (BytePairs)((Shorts)(weights << 8) >> 8) +
           (inputs >> 8) * (BytePairs)((Shorts)weights >> 8);
}

static inline Words add_products(Words sums, Words inputs0, Words weights0, Words inputs1,
                                 Words weights1) {
    Words fours = (Words)(multiply_pairs((BytePairs)inputs0, (BytePairs)weights0) +
                          multiply_pairs((BytePairs)inputs1, (BytePairs)weights1));
    return sums + (Words)((Ints)(fours << 16) >> 16) + (Words)((Ints)fours >> 16);
}

INLINE Floats choose(Ints condition, Floats yes, Floats no) {
    return (Floats)((condition & (Ints)yes) | (~condition & (Ints)no));
}

INLINE Floats larger(Floats a, Floats b) {
    return choose(a > b, a, b);
}

INLINE Floats smaller(Floats a, Floats b) {
    return choose(a < b, a, b);
}

static void multiply_bytes(Panel panel) {
    multiply_panel(panel, add_products);
}

void encoder_pass_plain(EncoderBatch *batch) {
    run_pass(batch, multiply_bytes);
}
