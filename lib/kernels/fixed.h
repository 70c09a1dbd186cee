/* Sums of products in 16-bit fixed point, which run twice as fast as in single precision. For
 * kernel sources that are built with RC_FIXED only.
 *
 * A series is scaled to a norm just below 2^15 and rounded. By the inequality of Cauchy and Schwarz
 * the product of two such series then fits 32 bits, and is summed exactly. Rounding adds white
 * noise of 1e-5 sqrt(n) of its size to a series of n values: 1e-4 for the lengths used here. So a
 * sum over the rows of a recording errs by about 1e-4 of its own sampling error. */
#ifndef RC_KERNELS_FIXED_H
#define RC_KERNELS_FIXED_H

#include "kernels/vector.h"

#include <immintrin.h>
#include <stdint.h>

/* Each lane holds two values of 16 bits, or a sum of 32. */
typedef int32_t twins __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef uint32_t twin_bits __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef int16_t halves __attribute__((vector_size(VECTOR_BYTES), may_alias));

/* What 1 stands for in a series with this sum of squares. */
INLINE vector unit_for(vector squares) {
    const real norm = 32000, underflow = 1e-30F;
    UNROLL for (int lane = 0; lane < LANES; lane++) squares[lane] =
        __builtin_sqrtf(squares[lane] + underflow);
    return squares * (1 / norm);
}

/* Adding 1.5 x 2^23 leaves the nearest integer in the last bits of a float. */
INLINE twins round_to_twins(vector low, vector high, vector gain) {
    const real shift = 0x1.8p23F;
    return (twins)(((twin_bits)(low * gain + shift) & 0xFFFF) | (twin_bits)(high * gain + shift)
                                                                    << 16);
}

/* (low, high) becomes (-high, low). */
INLINE twins times_i(twins a) {
    halves swapped = (halves)((twin_bits)a << 16 | (twin_bits)a >> 16);
    halves low = (halves)((twins){0} + 0xFFFF);
    return (twins)((swapped ^ low) - low);
}

/* sum + a.low b.low + a.high b.high */
INLINE twins add_twin_products(twins sum, twins a, twins b) {
#ifdef RC_BUILD_AVX512
    /* Given the intrinsic, GCC 12 copies each sum to another register and back. */
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
#else
    return sum + (twins)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#endif
}

#endif
