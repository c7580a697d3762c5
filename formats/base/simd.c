/* The search kernels in plain C, AVX2, AVX-512 and NEON, and the choice among them. */
#include "formats/base/simd.h"

#include "formats/base/slice.h"

#include <stdlib.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/* These two need no intrinsics: the compiler vectorises them for each function that takes them in.
 */
#define PORTABLE __attribute__((always_inline)) static inline

PORTABLE void blend(int32_t *restrict scores, const int32_t *restrict dots, size_t count,
                    Blend how) {
    for (size_t i = 0, end = simd_whole(count); i < end; i++) {
        int32_t seed = scores[i];
        int32_t gain = dots[i] - how.bias;
        int32_t counts = -(gain > (how.floor & -(seed == 0)));
        gain = MIN(gain, how.ceiling) & counts;
        scores[i] = seed + (int32_t)((float)gain * how.worth);
    }
}

/* Lays the scores out in columns, and bisects to a little under the limit-th best column's best. */
PORTABLE int32_t guess_bar(const int32_t *scores, size_t count, uint32_t limit) {
    enum {
        MAX_COLUMNS = 4096
    };
    size_t columns = simd_padded(MIN(2 * (size_t)limit + 2 * SIMD_LANES, MAX_COLUMNS));
    int32_t tops[MAX_COLUMNS];
    memset(tops, 0, columns * sizeof *tops);
    for (size_t row = 0; row < count; row += columns)
        for (size_t i = 0, end = simd_whole(MIN(columns, count - row)); i < end; i++)
            tops[i] = MAX(tops[i], scores[row + i]);
    int32_t bar = 0;
    for (int32_t step = 1 << 24; step > bar / 32; step /= 2) {
        uint32_t above = 0;
        for (size_t i = 0; i < simd_whole(columns); i++)
            above += tops[i] > bar + step;
        bar += above >= limit ? step : 0;
    }
    return bar;
}

static void blend_plain(int32_t *restrict scores, const int32_t *restrict dots, size_t count,
                        Blend how) {
    blend(scores, dots, count, how);
}

static int32_t guess_bar_plain(const int32_t *scores, size_t count, uint32_t limit) {
    return guess_bar(scores, count, limit);
}

static void sum_rows_scalar(int32_t *scores, size_t count, const Row *rows, size_t row_count) {
    memset(scores, 0, count * sizeof *scores);
    for (const Row *row = rows; row < rows + row_count; row++)
        for (size_t i = 0; i < count; i++)
            scores[i] += row->weight * row->impacts[i];
}

static void dot_scalar(int32_t *out, const uint8_t *vectors, size_t count, const int8_t *query,
                       size_t dimensions) {
    for (size_t i = 0; i < count; i++) {
        int32_t sum = 0;
        for (size_t d = 0; d < dimensions; d += SIMD_GROUP) {
            const uint8_t *group = vectors + simd_place(i, d, dimensions);
            sum += group[0] * query[d] + group[1] * query[d + 1] + group[2] * query[d + 2] +
                   group[3] * query[d + 3];
        }
        out[i] = sum;
    }
}

static size_t find_above_plain(uint32_t *places, const int32_t *scores, size_t count, int32_t bar) {
    size_t found = 0;
    for (size_t run = 0; run < count; run += SIMD_LANES) {
        int32_t any = 0;
        for (size_t i = 0; i < SIMD_LANES; i++)
            any |= -(scores[run + i] > bar);
        for (size_t i = run; any && i < run + SIMD_LANES; i++) {
            places[found] = (uint32_t)i;
            found += scores[i] > bar;
        }
    }
    return found;
}

#if defined(__x86_64__) || defined(__aarch64__)
static inline int32_t load_group(const int8_t *query) {
    int32_t group;
    memcpy(&group, query, sizeof group);
    return group;
}
#endif

#if defined(__x86_64__)
#define AVX2 __attribute__((target("avx2")))
#define AVX512 __attribute__((target("avx512f,avx512bw")))

AVX2 static inline __m256i load_avx2(const void *from) {
    return _mm256_loadu_si256(from);
}

AVX2 static inline void store_avx2(void *to, __m256i value) {
    _mm256_storeu_si256(to, value);
}

AVX2 static inline __m256i weigh_avx2(const Row *row, size_t at) {
    __m256i wide = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(row->impacts + at)));
    return _mm256_madd_epi16(wide, _mm256_set1_epi32(row->weight));
}

AVX2 static void sum_rows_avx2(int32_t *scores, size_t count, const Row *rows, size_t row_count) {
    for (size_t i = 0; i < count; i += SIMD_LANES) {
        __m256i low = _mm256_setzero_si256();
        __m256i high = low;
        for (const Row *row = rows; row < rows + row_count; row++) {
            low = _mm256_add_epi32(low, weigh_avx2(row, i));
            high = _mm256_add_epi32(high, weigh_avx2(row, i + 8));
        }
        store_avx2(scores + i, low);
        store_avx2(scores + i + 8, high);
    }
}

AVX2 static inline __m256i add_products_avx2(__m256i sums, const uint8_t *vectors, __m256i group) {
    __m256i pairs = _mm256_maddubs_epi16(load_avx2(vectors), group);
    return _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

AVX2 static void dot_avx2(int32_t *out, const uint8_t *vectors, size_t count, const int8_t *query,
                          size_t dimensions) {
    for (size_t i = 0; i < count; i += SIMD_LANES) {
        __m256i low = _mm256_setzero_si256();
        __m256i high = low;
        for (size_t d = 0; d < dimensions; d += SIMD_GROUP, vectors += 64) {
            __m256i group = _mm256_set1_epi32(load_group(query + d));
            low = add_products_avx2(low, vectors, group);
            high = add_products_avx2(high, vectors + 32, group);
        }
        store_avx2(out + i, low);
        store_avx2(out + i + 8, high);
    }
}

AVX2 static void blend_avx2(int32_t *restrict scores, const int32_t *restrict dots, size_t count,
                            Blend how) {
    blend(scores, dots, count, how);
}

AVX2 static int32_t guess_bar_avx2(const int32_t *scores, size_t count, uint32_t limit) {
    return guess_bar(scores, count, limit);
}

/* Appends the place of each lane that the mask has. */
static inline size_t add_places(uint32_t *places, size_t found, size_t run, unsigned mask) {
    for (; mask; mask &= mask - 1)
        places[found++] = (uint32_t)run + (uint32_t)__builtin_ctz(mask);
    return found;
}

AVX2 static inline unsigned above_avx2(const int32_t *scores, int32_t bar) {
    __m256i above = _mm256_cmpgt_epi32(load_avx2(scores), _mm256_set1_epi32(bar));
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(above));
}

AVX2 static size_t find_above_avx2(uint32_t *places, const int32_t *scores, size_t count,
                                   int32_t bar) {
    size_t found = 0;
    for (size_t run = 0; run < count; run += SIMD_LANES)
        found = add_places(places, found, run,
                           above_avx2(scores + run, bar) | above_avx2(scores + run + 8, bar) << 8);
    return found;
}

AVX512 static void sum_rows_avx512(int32_t *scores, size_t count, const Row *rows,
                                   size_t row_count) {
    for (size_t i = 0; i < count; i += SIMD_LANES) {
        __m512i sums = _mm512_setzero_si512();
        for (const Row *row = rows; row < rows + row_count; row++) {
            __m512i wide = _mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)(row->impacts + i)));
            sums = _mm512_add_epi32(sums, _mm512_madd_epi16(wide, _mm512_set1_epi32(row->weight)));
        }
        _mm512_storeu_si512(scores + i, sums);
    }
}

AVX512 static void dot_avx512(int32_t *out, const uint8_t *vectors, size_t count,
                              const int8_t *query, size_t dimensions) {
    for (size_t i = 0; i < count; i += SIMD_LANES) {
        __m512i sums = _mm512_setzero_si512();
        for (size_t d = 0; d < dimensions; d += SIMD_GROUP, vectors += 64) {
            __m512i pairs = _mm512_maddubs_epi16(_mm512_loadu_si512(vectors),
                                                 _mm512_set1_epi32(load_group(query + d)));
            sums = _mm512_add_epi32(sums, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)));
        }
        _mm512_storeu_si512(out + i, sums);
    }
}

AVX512 static void blend_avx512(int32_t *restrict scores, const int32_t *restrict dots,
                                size_t count, Blend how) {
    blend(scores, dots, count, how);
}

AVX512 static int32_t guess_bar_avx512(const int32_t *scores, size_t count, uint32_t limit) {
    return guess_bar(scores, count, limit);
}

#elif defined(__aarch64__)

static void sum_rows_neon(int32_t *scores, size_t count, const Row *rows, size_t row_count) {
    for (size_t i = 0; i < count; i += 8) {
        int32x4_t low = vdupq_n_s32(0);
        int32x4_t high = low;
        for (const Row *row = rows; row < rows + row_count; row++) {
            int16x8_t wide = vreinterpretq_s16_u16(vmovl_u8(vld1_u8(row->impacts + i)));
            low = vmlal_n_s16(low, vget_low_s16(wide), (int16_t)row->weight);
            high = vmlal_high_n_s16(high, wide, (int16_t)row->weight);
        }
        vst1q_s32(scores + i, low);
        vst1q_s32(scores + i + 4, high);
    }
}

static inline int32x4_t add_products_neon(int32x4_t sums, const uint8_t *vectors, int16x8_t group) {
    uint8x16_t bytes = vld1q_u8(vectors);
    int16x8_t low = vmulq_s16(vreinterpretq_s16_u16(vmovl_u8(vget_low_u8(bytes))), group);
    int16x8_t high = vmulq_s16(vreinterpretq_s16_u16(vmovl_high_u8(bytes)), group);
    return vpadalq_s16(sums, vpaddq_s16(low, high));
}

static void dot_neon(int32_t *out, const uint8_t *vectors, size_t count, const int8_t *query,
                     size_t dimensions) {
    for (size_t i = 0; i < count; i += SIMD_LANES) {
        int32x4_t sums[4] = {vdupq_n_s32(0), vdupq_n_s32(0), vdupq_n_s32(0), vdupq_n_s32(0)};
        for (size_t d = 0; d < dimensions; d += SIMD_GROUP) {
            int16x8_t group = vmovl_s8(vreinterpret_s8_s32(vdup_n_s32(load_group(query + d))));
            for (size_t part = 0; part < 4; part++, vectors += 16)
                sums[part] = add_products_neon(sums[part], vectors, group);
        }
        for (size_t part = 0; part < 4; part++)
            vst1q_s32(out + i + 4 * part, sums[part]);
    }
}
#endif

const Kernels *simd_kernels(SimdLevel level) {
#if defined(__x86_64__)
    static const Kernels avx2 = {sum_rows_avx2, dot_avx2, blend_avx2, guess_bar_avx2,
                                 find_above_avx2};
    /* No comparison into a mask: GCC 12 may spill one as 16 bits and load it as 32. */
    static const Kernels avx512 = {sum_rows_avx512, dot_avx512, blend_avx512, guess_bar_avx512,
                                   find_above_avx2};
    if (level == SIMD_AVX2 && __builtin_cpu_supports("avx2"))
        return &avx2;
    if (level == SIMD_AVX512 && __builtin_cpu_supports("avx512bw"))
        return &avx512;
#elif defined(__aarch64__)
    static const Kernels neon = {sum_rows_neon, dot_neon, blend_plain, guess_bar_plain,
                                 find_above_plain};
    if (level == SIMD_NEON)
        return &neon;
#endif
    static const Kernels scalar = {sum_rows_scalar, dot_scalar, blend_plain, guess_bar_plain,
                                   find_above_plain};
    return level == SIMD_SCALAR ? &scalar : NULL;
}

SimdLevel simd_level(void) {
    const char *cap = getenv("SKILLRT_SIMD");
    if (cap && strcmp(cap, "scalar") == 0)
        return SIMD_SCALAR;
    SimdLevel level = cap && strcmp(cap, "avx2") == 0 ? SIMD_AVX2 : SIMD_AVX512;
    while (!simd_kernels(level))
        level--;
    return level;
}
