/* The encoder's forward pass for AVX-512, with and without VNNI. */
#include "formats/text/encoder_batch.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f,avx512bw")))
#define LANES 16
#define TILE_ROWS 4
#define TILE_VECTORS 4
#define BYTE_BIAS 0
#include "formats/text/encoder_pass.h"

TARGET static inline Words add_products(Words sums, Words inputs0, Words weights0, Words inputs1,
                                        Words weights1) {
    __m512i fours = _mm512_add_epi16(_mm512_maddubs_epi16((__m512i)inputs0, (__m512i)weights0),
                                     _mm512_maddubs_epi16((__m512i)inputs1, (__m512i)weights1));
    return sums + (Words)_mm512_madd_epi16(fours, _mm512_set1_epi16(1));
}

INLINE Floats larger(Floats a, Floats b) {
    return _mm512_max_ps(a, b);
}

INLINE Floats smaller(Floats a, Floats b) {
    return _mm512_min_ps(a, b);
}

TARGET static void multiply_bytes(Panel panel) {
    multiply_panel(panel, add_products);
}

void encoder_pass_avx512(EncoderBatch *batch) {
    run_pass(batch, multiply_bytes);
}

#define VNNI __attribute__((target("avx512f,avx512bw,avx512vnni")))

VNNI static inline Words add_products_vnni(Words sums, Words inputs0, Words weights0, Words inputs1,
                                           Words weights1) {
    __m512i half = _mm512_dpbusd_epi32((__m512i)sums, (__m512i)inputs0, (__m512i)weights0);
    return (Words)_mm512_dpbusd_epi32(half, (__m512i)inputs1, (__m512i)weights1);
}

VNNI static void multiply_bytes_vnni(Panel panel) {
    multiply_panel(panel, add_products_vnni);
}

void encoder_pass_vnni(EncoderBatch *batch) {
    run_pass(batch, multiply_bytes_vnni);
}
#endif
