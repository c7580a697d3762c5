/* The encoder's forward pass for AVX2. */
#include "formats/text/encoder_batch.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))
#define LANES 8
#define TILE_ROWS 4
#define TILE_VECTORS 2
#define BYTE_BIAS 0
#include "formats/text/encoder_pass.h"

TARGET static inline Words add_products(Words sums, Words inputs0, Words weights0, Words inputs1,
                                        Words weights1) {
    __m256i fours = _mm256_add_epi16(_mm256_maddubs_epi16((__m256i)inputs0, (__m256i)weights0),
                                     _mm256_maddubs_epi16((__m256i)inputs1, (__m256i)weights1));
    return sums + (Words)_mm256_madd_epi16(fours, _mm256_set1_epi16(1));
}

INLINE Floats larger(Floats a, Floats b) {
    return _mm256_max_ps(a, b);
}

INLINE Floats smaller(Floats a, Floats b) {
    return _mm256_min_ps(a, b);
}

TARGET static void multiply_bytes(Panel panel) {
    multiply_panel(panel, add_products);
}

void encoder_pass_avx2(EncoderBatch *batch) {
    run_pass(batch, multiply_bytes);
}
#endif
