/* Matrix formulas, written as they read. Results are row-major and live in an arena. After a
 * failure every result is empty, so a formula needs one check of the status, at its end. */
#ifndef RC_REGRESS_ALGEBRA_H
#define RC_REGRESS_ALGEBRA_H

#include "base/arena.h"
#include "base/view.h"

typedef struct rc_algebra {
    rc_arena *arena;
    rc_status status;
} rc_algebra;

rc_buffer rc_zeros(rc_algebra *algebra, size_t rows, size_t columns);

/* a b */
rc_array rc_matmul(rc_algebra *algebra, rc_array a, rc_array b);

/* a^T b */
rc_array rc_cross(rc_algebra *algebra, rc_array a, rc_array b);

/* a + gain b */
rc_array rc_add_scaled(rc_algebra *algebra, rc_array a, double gain, rc_array b);

/* basis^T a basis */
rc_array rc_in_basis(rc_algebra *algebra, rc_array a, rc_array basis);

/* basis basis^T */
rc_array rc_outer(rc_algebra *algebra, rc_array basis);

/* The sum of the products of the elements, tr(a^T b). */
double rc_inner(rc_array a, rc_array b);

double rc_sum_diagonal(rc_array a);

/* Columns `first` up to `end`. */
rc_array rc_columns(rc_array a, size_t first, size_t end);

/* A basis in which the symmetric `metric` is the identity. Eigenvalues below the rounding of the
 * largest count as that. A matrix that is not finite fails as ill-conditioned. */
rc_array rc_unit_basis(rc_algebra *algebra, rc_array metric);

/* The eigenvectors of a symmetric matrix, and its eigenvalues in rising order. */
typedef struct rc_spectrum {
    rc_array vectors;
    const double *values;
} rc_spectrum;

/* Of `a` in a `basis`, given in the coordinates of that basis's own rows. */
rc_spectrum rc_diagonalise(rc_algebra *algebra, rc_array a, rc_array basis);

/* The largest eigenvalue, or 0. */
static inline double rc_top(rc_spectrum spectrum) {
    return spectrum.vectors.columns ? spectrum.values[spectrum.vectors.columns - 1] : 0;
}

/* The number of eigenvalues up to a level. */
size_t rc_count_below(rc_spectrum spectrum, double level);

#endif
