/* The real Schur form, and the other factorisations that linear systems need. The conventions are
 * those of dense.h. */
#ifndef RC_LINALG_SCHUR_H
#define RC_LINALG_SCHUR_H

#include "base/arena.h"
#include "base/view.h"

#include <complex.h>

/* Replaces `a` (n x n) by D^-1 a D, whose rows and columns have like norms, and fills `scales` (n)
 * with the diagonal of D, which holds powers of two. */
void rc_balance(double *a, size_t n, double *scales);

/* Replaces the leading n x n part A of `a` (size x size, zero below that part) by T = Z^T A Z,
 * upper triangular but for a 2 x 2 block for each complex pair, and the columns beside it by Z^T
 * times them. A block triangular A keeps its blocks. Fills `values` (n) with the eigenvalues in T's
 * order, the upper of a pair first, and the leading part of `z` (size x size) unless it is NULL. */
rc_status rc_real_schur(double *a, size_t n, size_t size, double complex *values, double *z);

/* A = Z T Z^H, with T upper triangular. */
typedef struct rc_triangular {
    double complex *values; /* T's diagonal, in the order of rc_real_schur */
    double complex *t;      /* (T | Z^H B) */
    double complex *z;      /* or NULL */
} rc_triangular;

/* The complex Schur form of `both`, which is (A | B), in the arena. */
rc_status rc_triangular_of(rc_arena *arena, rc_array both, bool with_z, rc_triangular *form);

/* Takes `a` (n x n) to Q^T a Q, which is zero below its first subdiagonal, for an orthogonal Q that
 * leaves the first coordinate alone. Leaves scratch in place of those zeros. */
rc_status rc_hessenberg(double *a, size_t n);

/* Only the subdiagonal of that, in single precision and half the time. */
rc_status rc_coarse_hessenberg(double *a, size_t n);

/* Points `*part` at left^T a right, in the arena. */
rc_status rc_project(rc_arena *arena, rc_array left, rc_array a, rc_array right, double **part);

/* Fills `values` with the eigenvalues of the two diagonal blocks of Q^T a Q, for the orthogonal `q`
 * (n x n): those of its leading `first` rows and columns, and then those of the others. */
rc_status rc_split_eigenvalues(rc_arena *arena, rc_array a, const double *q, size_t first,
                               double complex *values);

/* c += alpha a b for c of rows x columns. Each matrix is followed by the stride of its columns. */
void rc_complex_product(size_t rows, size_t columns, size_t inner, double complex alpha,
                        const double complex *a, size_t a_stride, const double complex *b,
                        size_t b_stride, double complex *c, size_t c_stride);

/* Replaces `b` (n x columns) by R b, for the upper triangular `r` (n x n). */
void rc_multiply_by_triangle(const double *r, size_t n, double *b, size_t columns);

/* Replaces the upper triangular `r` (n x n) by the R with R^T R = r^T r + b^T b. Spoils `b` (rows x
 * n). */
rc_status rc_stack_on_triangle(double *r, size_t n, double *b, size_t rows);

#endif
