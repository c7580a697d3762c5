/* The encoder's forward pass for NEON, with dot products if the compiler may assume them. */
#include "formats/text/encoder_batch.h"

#if defined(__aarch64__)
#include <arm_neon.h>

#define TARGET
#define LANES 4
#define TILE_ROWS 4
#define TILE_VECTORS 4
#define BYTE_BIAS 128
#include "formats/text/encoder_pass.h"

static inline Words add_products(Words sums, Words inputs0, Words weights0, Words inputs1,
                                 Words weights1) {
    int8x16_t a = (int8x16_t)inputs0, b = (int8x16_t)weights0;
    int8x16_t c = (int8x16_t)inputs1, d = (int8x16_t)weights1;
#if defined(__ARM_FEATURE_DOTPROD)
    return (Words)vdotq_s32(vdotq_s32((int32x4_t)sums, a, b), c, d);
#else
    int16x8_t low = vmull_s8(vget_low_s8(a), vget_low_s8(b));
    low = vmlal_s8(low, vget_low_s8(c), vget_low_s8(d));
    int16x8_t high = vmlal_high_s8(vmull_high_s8(a, b), c, d);
    return (Words)vpadalq_s16((int32x4_t)sums, vpaddq_s16(low, high));
#endif
}

INLINE Floats larger(Floats a, Floats b) {
    return vmaxq_f32(a, b);
}

INLINE Floats smaller(Floats a, Floats b) {
    return vminq_f32(a, b);
}

static void multiply_bytes(Panel panel) {
    multiply_panel(panel, add_products);
}

void encoder_pass_neon(EncoderBatch *batch) {
    run_pass(batch, multiply_bytes);
}
#endif
