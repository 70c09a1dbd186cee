/* In a Schur form, rotations fold C into the triangle A - p I, and inverse iteration on that finds
 * its least singular value. */
#include "linear/margin.h"

#include "linalg/krylov.h"
#include "linalg/schur.h"

#include <string.h>

enum {
    MOST_WORK = 8000000, /* states^3 times channels */
    ITERATIONS = 4       /* each squares the ratio of the two least values */
};

static void fold_column(double complex *r, size_t n, double complex *column) {
    for (size_t j = n; j--;) {
        double complex *own = r + j * n;
        double length = hypot(cabs(own[j]), cabs(column[j]));
        if (length == 0)
            continue;
        double complex a = conj(own[j]) / length, b = conj(column[j]) / length;
        for (size_t i = 0; i <= j; i++) {
            double complex first = own[i];
            own[i] = a * first + b * column[i];
            column[i] = conj(a) * column[i] - conj(b) * first;
        }
    }
}

/* Of an upper triangle with a real diagonal. Spoils `x` (n). */
static double least_singular_value(const double complex *r, size_t n, double complex *x) {
    double growth = 0;
    for (size_t i = 0; i < n; i++)
        x[i] = cexp(I * (double)(i * i));
    for (int k = 0; k < ITERATIONS; k++) {
        for (size_t j = n; j--;) {
            x[j] /= creal(r[j + j * n]);
            for (size_t i = 0; i < j; i++)
                x[i] -= r[i + j * n] * x[j];
        }
        rc_normalize((double *)x, 2 * n);
        for (size_t j = 0; j < n; j++) {
            for (size_t i = 0; i < j; i++)
                x[j] -= conj(r[i + j * n]) * x[i];
            x[j] /= creal(r[j + j * n]);
        }
        growth = rc_normalize((double *)x, 2 * n);
    }
    return growth > 0 ? 1 / growth : 0;
}

rc_status rc_measure_margin(rc_arena *arena, const rc_pair *pair, const rc_split *split,
                            rc_rank *rank) {
    size_t all = pair->states, n = rank->value, channels = pair->channels;
    if (!n || (n < all && !split->basis) || (double)n * n * n * channels > MOST_WORK)
        return RC_SUCCESS;
    double *both;
    RC_TAKE(arena, both, all, all + channels);
    rc_write_in_units(pair, &split->units, both, all);
    double size = rc_norm(both, all * all) / sqrt((double)all);
    for (size_t i = 0; i < all * all && size > 0; i++)
        both[i] /= size;
    for (size_t j = 0; j < channels; j++)
        rc_normalize(both + (all + j) * all, all);
    rc_pair part = {.states = all,
                    .channels = channels,
                    .matrix = rc_column_major(both, all, all),
                    .weights = rc_column_major(both + all * all, all, channels)};
    if (split->basis)
        RC_TRY(rc_pair_restrict(arena, split->basis, n, &part));

    rc_triangular form;
    double complex *shifted;
    RC_TRY(
        rc_triangular_of(arena, rc_column_major(part.matrix.data, n, n + channels), false, &form));
    RC_TAKE(arena, shifted, n, n + channels);
    if (rank->low == n) /* otherwise the staircase has seen a change elsewhere than at a pole */
        rank->margin = 1;
    for (size_t k = 0; k < n; k++) {
        if (cimag(form.values[k]) < 0)
            continue;
        memcpy(shifted, form.t, n * (n + channels) * sizeof *shifted);
        for (size_t i = 0; i < n; i++)
            shifted[i + i * n] -= form.values[k];
        for (size_t j = 0; j < channels; j++)
            fold_column(shifted, n, shifted + (n + j) * n);
        rank->margin = fmin(rank->margin, least_singular_value(shifted, n, shifted + n * n));
    }
    return RC_SUCCESS;
}
