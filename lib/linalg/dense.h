/* Factorisations of dense matrices. Matrices are packed column-major, and must be finite.
 * Workspace is freed before a call returns. */
#ifndef RC_LINALG_DENSE_H
#define RC_LINALG_DENSE_H

#include "base/view.h"

#include <stdbool.h>

/* c = alpha a b + beta c, by the BLAS. Each view must be contiguous along one of its sides. */
void rc_product(double alpha, rc_array a, rc_array b, double beta, rc_buffer c);

/* Replaces the symmetric `a` (n x n; its upper triangle is read) by the upper triangular R with
 * R^T R = a. False, with `a` spoilt, if it is not positive definite. */
bool rc_cholesky(double *a, size_t n);

void rc_clear_below_diagonal(double *a, size_t n);

/* Inverts the upper triangle of `r` (n x n) in place, and clears the rest. False if it is singular.
 */
bool rc_invert_triangle(double *r, size_t n);

/* Replaces `b` (n x columns) by R^-1 b, or R^-T b if `transposed`, for the upper triangular n x n
 * matrix at `r`, whose columns are `stride` apart. */
void rc_solve_triangle(const double *r, size_t n, size_t stride, bool transposed, double *b,
                       size_t columns);

/* Replaces `b` (n x columns) by a^-1 b, and spoils `a` (n x n). Refuses a singular one. */
rc_status rc_solve(double *a, size_t n, double *b, size_t columns);

/* Replaces the symmetric `a` (n x n; its upper triangle is read) by its eigenvectors, and fills
 * `values` (n) in rising order. */
rc_status rc_symmetric_eigen(double *a, size_t n, double *values);

/* The thin decomposition a = U diag(values) V^T, with k = min(rows, columns) values in falling
 * order. Spoils `a`. Fills `u` (rows x k) and `vt` (k x columns), unless both are NULL. */
rc_status rc_svd(double *a, size_t rows, size_t columns, double *values, double *u, double *vt);

/* The thin decomposition a = Q R for rows >= columns. Replaces `a` by Q, and fills `r` (columns x
 * columns) unless it is NULL. */
rc_status rc_qr(double *a, size_t rows, size_t columns, double *r);

#endif
