/* The encoder's forward pass for AVX-512 with VNNI. */
#include "formats/text/encoder_batch.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f,avx512bw,avx512vnni")))
#define LANES 16
#define TILE_ROWS 4
#define TILE_VECTORS 4
#define BYTE_BIAS 0
#include "formats/text/encoder_pass.h"

INLINE Words add_products(Words sums, Words inputs0, Words weights0, Words inputs1,
                          Words weights1) {
    __m512i half = _mm512_dpbusd_epi32((__m512i)sums, (__m512i)inputs0, (__m512i)weights0);
    return (Words)_mm512_dpbusd_epi32(half, (__m512i)inputs1, (__m512i)weights1);
}

INLINE Floats larger(Floats a, Floats b) {
    return _mm512_max_ps(a, b);
}

INLINE Floats smaller(Floats a, Floats b) {
    return _mm512_min_ps(a, b);
}

TARGET void encoder_pass_vnni(EncoderBatch *batch) {
    run_pass(batch);
}
#endif
