/* Fourier transforms of real series, one in each lane. For kernel sources only.
 *
 * A series of n = 2m values is a polynomial modulo x^n + 1. Setting x^m = i folds it, with no
 * arithmetic, into m complex coefficients: real parts first, then imaginary parts. Splitting
 * x^m - r into x^(m/2) - sqrt(r) and x^(m/2) + sqrt(r), again and again, then evaluates it at m
 * roots of -1. So a real transform needs no untangling step and no reordering, and the product of
 * one spectrum with another's conjugate is the spectrum of their correlation. What wraps around
 * changes sign, but the callers pad with zeros so that nothing does. */
#ifndef RC_KERNELS_FOURIER_H
#define RC_KERNELS_FOURIER_H

#include "kernels/vector.h"

#include <math.h>

typedef struct root {
    real re, im;
} root;

typedef struct pair {
    vector re, im;
} pair;

/* roots[k] is the square root that splits node k; node 1 is x^m - i, and k has children 2k and
 * 2k + 1. Fills roots[1] to roots[n / 2 - 1]. */
static inline void fill_roots(root *roots, size_t n) {
    for (size_t k = 1; k < n / 2; k++) {
        double angle = M_PI / 4;
        for (int bit = 62 - __builtin_clzll(k); bit >= 0; bit--)
            angle = (angle + (double)(k >> bit & 1) * M_PI) / 2;
        roots[k] = k > 1 && k % 2 ? (root){-roots[k - 1].im, roots[k - 1].re}
                                  : (root){(real)cos(angle), (real)sin(angle)};
    }
}

INLINE void butterfly(pair *a, pair *b, root r, const int inverse) {
    pair u = *a, v = *b;
    if (!inverse)
        v = (pair){v.re * r.re - v.im * r.im, v.re * r.im + v.im * r.re};
    *a = (pair){u.re + v.re, u.im + v.im};
    v = (pair){u.re - v.re, u.im - v.im};
    *b = inverse ? (pair){v.re * r.re + v.im * r.im, v.im * r.re - v.re * r.im} : v;
}

/* Splits, or joins, `count` nodes of `size` coefficients from node k on, by one level (radix 2) or
 * two (radix 4). The imaginary parts lie m vectors after the real ones. */
INLINE void pass(vector *x, size_t m, size_t size, size_t k, size_t count, const root *roots,
                 const int radix, const int inverse) {
    size_t step = size / (size_t)radix;
    for (size_t end = k + count; k < end; k++, x += size) {
        root parent = roots[k], left = roots[radix == 4 ? 2 * k : k], right = {-left.im, left.re};
        for (vector *at = x; at < x + step; at++) {
            pair p[4];
            UNROLL for (int i = 0; i < radix; i++) p[i] = (pair){at[i * step], at[i * step + m]};
            if (radix == 4 && inverse) {
                butterfly(&p[0], &p[1], left, 1);
                butterfly(&p[2], &p[3], right, 1);
            }
            UNROLL for (int i = 0; i < radix / 2; i++)
                butterfly(&p[i], &p[i + radix / 2], parent, inverse);
            if (radix == 4 && !inverse) {
                butterfly(&p[0], &p[1], left, 0);
                butterfly(&p[2], &p[3], right, 0);
            }
            UNROLL for (int i = 0; i < radix; i++) {
                at[i * step] = p[i].re;
                at[i * step + m] = p[i].im;
            }
        }
    }
}

/* Nodes up to this size fit the first-level cache, and are done level by level. */
enum {
    CACHED_NODE = 256
};

static inline void split(vector *x, size_t m, size_t size, size_t k, const root *roots) {
    if (size > CACHED_NODE) {
        pass(x, m, size, k, 1, roots, 4, 0);
        for (size_t i = 0; i < 4; i++)
            split(x + i * size / 4, m, size / 4, 4 * k + i, roots);
        return;
    }
    size_t count = 1;
    if (__builtin_ctzll(size) % 2)
        pass(x, m, size, k, count++, roots, 2, 0);
    for (; count < size / 4; count *= 4)
        pass(x, m, size / count, k * count, count, roots, 4, 0);
    pass(x, m, 4, k * count, count, roots, 4, 0);
}

static inline void join(vector *x, size_t m, size_t size, size_t k, const root *roots) {
    if (size > CACHED_NODE) {
        for (size_t i = 0; i < 4; i++)
            join(x + i * size / 4, m, size / 4, 4 * k + i, roots);
        pass(x, m, size, k, 1, roots, 4, 1);
        return;
    }
    pass(x, m, 4, k * size / 4, size / 4, roots, 4, 1);
    for (size_t count = size / 16; count; count /= 4)
        pass(x, m, size / count, k * count, count, roots, 4, 1);
    if (__builtin_ctzll(size) % 2)
        pass(x, m, size, k, 1, roots, 2, 1);
}

/* In place, for n a power of two from 8 on. Bin f is x[f] + i x[f + n / 2]. */
static inline void fourier(vector *x, size_t n, const root *roots) {
    split(x, n / 2, n / 2, 1, roots);
}

/* Undoes fourier, but leaves the values n / 2 times too large. */
static inline void inverse_fourier(vector *x, size_t n, const root *roots) {
    join(x, n / 2, n / 2, 1, roots);
}

#endif
