/* The even rows, followed by the odd ones in reverse, have a Fourier transform V whose bin k,
 * turned by -pi k / 2n, has the cosine transform as its real part (Makhoul 1980). Two sets of
 * columns go through as the real and the imaginary part, and the Fourier transform is Stockham's,
 * of mixed radix. */
#include "kernels/cosine.h"

#include "base/sizes.h"
#include "kernels/vector.h"

#include <math.h>
#include <string.h>

typedef struct {
    vector re, im;
} pair;

typedef struct {
    double re, im;
} root;

INLINE pair turn(pair value, root by) {
    return (pair){value.re * by.re - value.im * by.im, value.re * by.im + value.im * by.re};
}

/* Joins `radix` transforms of length `done` into one, for each of the interleaved series. */
INLINE void stage(const pair *from, pair *to, size_t n, size_t done, const root *roots,
                  const size_t radix) {
    size_t series = n / (done * radix);
    for (size_t k = 0; k < done; k++)
        for (size_t s = 0; s < series; s++) {
            pair parts[7];
            UNROLL for (size_t j = 0; j < radix; j++) parts[j] =
                turn(from[(k * radix + j) * series + s], roots[j * k * series]);
            UNROLL for (size_t i = 0; i < radix; i++) {
                pair sum = parts[0];
                UNROLL for (size_t j = 1; j < radix; j++) {
                    pair term = turn(parts[j], roots[i * j % radix * (n / radix)]);
                    sum = (pair){sum.re + term.re, sum.im + term.im};
                }
                to[(i * done + k) * series + s] = sum;
            }
        }
}

/* Returns whichever of the two arrays holds the transform. */
static pair *fourier(pair *from, pair *to, size_t n, const root *roots) {
    for (size_t done = 1, radix; done < n; done *= radix) {
        size_t rest = n / done;
        if (rest % 4 == 0)
            stage(from, to, n, done, roots, radix = 4);
        else if (rest % 2 == 0)
            stage(from, to, n, done, roots, radix = 2);
        else if (rest % 3 == 0)
            stage(from, to, n, done, roots, radix = 3);
        else if (rest % 5 == 0)
            stage(from, to, n, done, roots, radix = 5);
        else
            stage(from, to, n, done, roots, radix = 7);
        pair *other = from;
        from = to;
        to = other;
    }
    return from;
}

static void transform(rc_buffer matrix, double *workspace) {
    size_t n = matrix.rows;
    pair *values = (pair *)workspace;
    root *roots = (root *)(values + 2 * n), *quarters = roots + n;
    for (size_t k = 0; k < n; k++) {
        double angle = -2 * M_PI * (double)k / (double)n,
               gain = sqrt((k ? 2.0 : 1.0) / (double)n) / 2;
        roots[k] = (root){cos(angle), sin(angle)};
        quarters[k] = (root){gain * cos(angle / 4), gain * sin(angle / 4)};
    }
    for (size_t left = 0; left < matrix.columns; left += 2 * LANES) {
        size_t bytes = rc_min(2 * LANES, matrix.columns - left) * sizeof(double);
        memset(values, 0, n * sizeof *values);
        for (size_t t = 0; t < n; t++)
            memcpy(&values[t % 2 ? n - 1 - t / 2 : t / 2], &RC_AT(matrix, t, left), bytes);
        const pair *bins = fourier(values, values + n, n, roots);
        for (size_t k = 0; k < n; k++) {
            pair a = bins[k], b = bins[k ? n - k : 0];
            pair first = {a.re + b.re, a.im - b.im}, second = {a.im + b.im, b.re - a.re};
            pair both = {turn(first, quarters[k]).re, turn(second, quarters[k]).re};
            memcpy(&RC_AT(matrix, k, left), &both, bytes);
        }
    }
}

const rc_cosine_kernels RC_THIS_BUILD(rc_cosine) = {transform};
