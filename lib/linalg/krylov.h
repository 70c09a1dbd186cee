/* The edge of the spectrum of a matrix that is known only by its products. */
#ifndef RC_LINALG_KRYLOV_H
#define RC_LINALG_KRYLOV_H

#include "base/arena.h"

/* `apply` writes the product with x to `product`. Both have `size` values. */
typedef struct rc_operator {
    size_t size;
    rc_status (*apply)(void *context, const double *x, double *product);
    void *context;
} rc_operator;

double rc_dot_product(const double *x, const double *y, size_t count);

/* The Euclidean norm, which neither overflows nor underflows on the way. */
double rc_norm(const double *x, size_t count);

/* Divides by the norm, unless that is zero, and returns it. */
double rc_normalize(double *x, size_t count);

/* The largest eigenvalue of a symmetric operator, from below, by Lanczos's method from `start`,
 * which it spoils. Stops at a relative change of `tolerance`, or after `most` products. */
rc_status rc_largest_eigenvalue(rc_operator a, double *start, double tolerance, size_t most,
                                double *value);

/* The largest modulus of an eigenvalue, by Arnoldi's method from `start`. NaN if `most` products do
 * not settle it to the relative `tolerance`, or if the operator is too far from normal to tell. */
rc_status rc_largest_modulus(rc_operator a, const double *start, double tolerance, size_t most,
                             double *modulus);

/* The eigenvalues of a general matrix (n x n, which is spoilt), in no order. */
rc_status rc_general_eigenvalues(double *a, size_t n, double *real, double *imaginary);

#endif
