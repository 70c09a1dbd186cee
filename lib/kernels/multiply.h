/* Matrix products and copies for workers, which must not call the BLAS. */
#ifndef RC_KERNELS_MULTIPLY_H
#define RC_KERNELS_MULTIPLY_H

#include "base/view.h"
#include "kernels/dispatch.h"

#include <stdbool.h>

/* An array whose column j is read as (source - shift[j]) * scale[j], or as it is if both are NULL.
 */
typedef struct rc_frame {
    rc_array source;
    const double *shift, *scale;
} rc_frame;

typedef struct rc_multiply_kernels {
    void (*multiply)(rc_buffer c, rc_array a, rc_array b, bool upper);
    void (*gather)(rc_buffer to, const rc_frame *from, size_t row, size_t column);
    double (*dot)(const double *a, const double *b, size_t count);
    double (*sum)(const double *a, size_t count);
    double (*weighted_squares)(const double *a, const double *weights, size_t count);
    void (*add_multiple)(double *to, double gain, const double *from, size_t count);
    void (*rotate)(double *a, double *b, double cosine, double sine, size_t count);
} rc_multiply_kernels;

RC_DECLARE_KERNELS(rc_multiply_kernels, rc_multiply_double);
RC_DECLARE_KERNELS(rc_multiply_kernels, rc_multiply_single); /* these two have only `multiply` */
RC_DECLARE_KERNELS(rc_multiply_kernels, rc_multiply_fixed);

/* c += a b, on this thread. The rows of c are contiguous; a and b have any strides. It skips the
 * zeros at the foot of b's columns, so an upper triangular b costs half. */
static inline void rc_multiply(rc_buffer c, rc_array a, rc_array b) {
    RC_KERNELS(rc_multiply_double)->multiply(c, a, b, false);
}

/* The same, but what lands below c's diagonal is undefined. */
static inline void rc_multiply_upper(rc_buffer c, rc_array a, rc_array b) {
    RC_KERNELS(rc_multiply_double)->multiply(c, a, b, true);
}

/* Either of those, in any format. */
static inline void rc_multiply_as(rc_number_format format, rc_buffer c, rc_array a, rc_array b,
                                  bool upper) {
    RC_KERNELS_IN(format, rc_multiply)->multiply(c, a, b, upper);
}

/* Fills `to`, whose rows are contiguous, with the part of the frame that starts at (row, column).
 */
static inline void rc_gather(rc_buffer to, const rc_frame *from, size_t row, size_t column) {
    RC_KERNELS(rc_multiply_double)->gather(to, from, row, column);
}

static inline double rc_sum(const double *a, size_t count) {
    return RC_KERNELS(rc_multiply_double)->sum(a, count);
}

static inline double rc_dot(const double *a, const double *b, size_t count) {
    return RC_KERNELS(rc_multiply_double)->dot(a, b, count);
}

static inline double rc_weighted_squares(const double *a, const double *weights, size_t count) {
    return RC_KERNELS(rc_multiply_double)->weighted_squares(a, weights, count);
}

/* to += gain from. */
static inline void rc_add_multiple(double *to, double gain, const double *from, size_t count) {
    RC_KERNELS(rc_multiply_double)->add_multiple(to, gain, from, count);
}

/* (a, b) becomes (cosine a + sine b, cosine b - sine a). */
static inline void rc_rotate_pair(double *a, double *b, double cosine, double sine, size_t count) {
    RC_KERNELS(rc_multiply_double)->rotate(a, b, cosine, sine, count);
}

#endif
