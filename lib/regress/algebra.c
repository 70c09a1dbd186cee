#include "regress/algebra.h"

#include "base/sizes.h"
#include "kernels/multiply.h"
#include "linalg/dense.h"

#include <float.h>
#include <math.h>

rc_buffer rc_zeros(rc_algebra *al, size_t rows, size_t columns) {
    static double nothing;
    double *data = al->status ? NULL : rc_arena_take(al->arena, rows, columns, sizeof *data);
    if (data)
        return rc_row_major_buffer(data, rows, columns);
    al->status = al->status ? al->status : RC_ERROR_MEMORY;
    return rc_row_major_buffer(&nothing, 0, 0);
}

rc_array rc_matmul(rc_algebra *al, rc_array a, rc_array b) {
    rc_buffer product = rc_zeros(al, a.rows, b.columns);
    rc_multiply(product, a, b);
    return rc_readable(product);
}

rc_array rc_cross(rc_algebra *al, rc_array a, rc_array b) {
    return rc_matmul(al, rc_transposed(a), b);
}

rc_array rc_add_scaled(rc_algebra *al, rc_array a, double gain, rc_array b) {
    rc_buffer sum = rc_zeros(al, a.rows, a.columns);
    for (size_t i = 0; i < sum.rows; i++)
        for (size_t j = 0; j < sum.columns; j++)
            RC_AT(sum, i, j) = RC_AT(a, i, j) + gain * RC_AT(b, i, j);
    return rc_readable(sum);
}

rc_array rc_in_basis(rc_algebra *al, rc_array a, rc_array basis) {
    return rc_cross(al, basis, rc_matmul(al, a, basis));
}

rc_array rc_outer(rc_algebra *al, rc_array basis) {
    return rc_matmul(al, basis, rc_transposed(basis));
}

double rc_inner(rc_array a, rc_array b) {
    double sum = 0;
    for (size_t i = 0; i < rc_min(a.rows, b.rows); i++)
        for (size_t j = 0; j < rc_min(a.columns, b.columns); j++)
            sum += RC_AT(a, i, j) * RC_AT(b, i, j);
    return sum;
}

double rc_sum_diagonal(rc_array a) {
    double sum = 0;
    for (size_t i = 0; i < a.rows; i++)
        sum += RC_AT(a, i, i);
    return sum;
}

rc_array rc_columns(rc_array a, size_t first, size_t end) {
    end = rc_min(end, a.columns);
    return first < end ? rc_part(a, 0, first, a.rows, end - first) : rc_part(a, 0, 0, a.rows, 0);
}

/* The rows of the result are the eigenvectors. */
static rc_buffer decompose(rc_algebra *al, rc_array a, double **values) {
    *values = rc_zeros(al, a.rows, 1).data;
    rc_buffer vectors = rc_zeros(al, a.rows, a.rows);
    if (!vectors.rows)
        return vectors;
    rc_copy(vectors, a);
    al->status = isfinite(rc_largest(vectors.data, a.rows * a.rows))
                     ? rc_symmetric_eigen(vectors.data, a.rows, *values)
                     : RC_FAIL(RC_ERROR_ILL_CONDITIONED, "a covariance overflows");
    return al->status ? rc_zeros(al, 0, 0) : vectors;
}

rc_array rc_unit_basis(rc_algebra *al, rc_array metric) {
    double *values;
    rc_buffer vectors = decompose(al, metric, &values);
    for (size_t k = 0; k < vectors.rows; k++) {
        double least = fmax(64 * DBL_EPSILON * values[vectors.rows - 1], 1e-100);
        double gain = 1 / sqrt(fmax(values[k], least));
        for (size_t j = 0; j < vectors.columns; j++)
            RC_AT(vectors, k, j) *= gain;
    }
    return rc_transposed(rc_readable(vectors));
}

rc_spectrum rc_diagonalise(rc_algebra *al, rc_array a, rc_array basis) {
    double *values;
    rc_buffer vectors = decompose(al, rc_in_basis(al, a, basis), &values);
    return (rc_spectrum){rc_matmul(al, basis, rc_transposed(rc_readable(vectors))), values};
}

size_t rc_count_below(rc_spectrum spectrum, double level) {
    size_t count = 0;
    while (count < spectrum.vectors.columns && spectrum.values[count] <= level)
        count++;
    return count;
}
