/* The C library's log and exp may differ in their last bit between machines. These do not. */
#ifndef FORMATS_BASE_LOGARITHM_H
#define FORMATS_BASE_LOGARITHM_H

#include <stdint.h>
#include <string.h>

#define LOG_OF_2 0.69314718F

/* For a normal x > 0; to about six digits. */
static inline float natural_log(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    int32_t halvings = (int32_t)(bits >> 23) - 127;
    bits = (bits & 0x7FFFFF) | 0x3F800000;
    memcpy(&x, &bits, sizeof x);
    float z = (x - 1) / (x + 1);
    float series = 0;
    for (int n = 11; n > 0; n -= 2)
        series = series * z * z + 1.0F / (float)n;
    return (float)halvings * LOG_OF_2 + 2 * z * series;
}

/* To about four digits. x is held within ±30, and NaN counts as -30. */
static inline float natural_exp(float x) {
    float small = (x > 30 ? 30 : x > -30 ? x : -30) / 256;
    float result = 1 + small * (1 + small * (0.5F + small * (1 / 6.0F + small / 24)));
    for (int squarings = 0; squarings < 8; squarings++)
        result *= result;
    return result;
}

#endif
