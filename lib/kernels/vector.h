/* The vector type of the instruction set being built, in the compilers' portable notation. For
 * kernel sources only. `real` is double, or float where RC_SINGLE is defined. */
#ifndef RC_KERNELS_VECTOR_H
#define RC_KERNELS_VECTOR_H

#include <stddef.h>

#if defined(RC_BUILD_AVX512)
#define RC_THIS_BUILD(name) name##_avx512
#define VECTOR_BYTES 64
#define REGISTERS 32
#elif defined(RC_BUILD_AVX2)
#define RC_THIS_BUILD(name) name##_avx2
#define VECTOR_BYTES 32
#define REGISTERS 16
#else
#define RC_THIS_BUILD(name) name##_portable
#define VECTOR_BYTES 16
#define REGISTERS 16
#endif

#ifdef RC_SINGLE
typedef float real;
#define LANES (VECTOR_BYTES / 4)
#else
typedef double real;
#define LANES (VECTOR_BYTES / 8)
#endif

typedef real vector __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef real unaligned_vector
    __attribute__((vector_size(VECTOR_BYTES), may_alias, aligned(sizeof(real))));

/* A vector's worth of doubles. */
typedef double doubles
    __attribute__((vector_size(LANES * sizeof(double)), may_alias, aligned(sizeof(double))));

/* For loops and functions whose constant bounds keep arrays of vectors in registers. */
#ifndef UNROLL /* a sanitizer takes minutes to instrument unrolled loops */
#define UNROLL _Pragma("GCC unroll 16")
#endif
#define INLINE static inline __attribute__((always_inline))

INLINE vector load(const real *from) {
    return *(const unaligned_vector *)from;
}

INLINE vector load_doubles(const double *from) {
    return __builtin_convertvector(*(const doubles *)from, vector);
}

INLINE void store(real *to, vector value) {
    *(unaligned_vector *)to = value;
}

INLINE vector broadcast(real value) {
    return value - (vector){0};
}

INLINE real sum_lanes(vector value) {
    real sum = 0;
    UNROLL for (int lane = 0; lane < LANES; lane++) sum += value[lane];
    return sum;
}

#endif
