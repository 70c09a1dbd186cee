/* If R^T R sums the first m terms, then R stacked on R (A^m)^T sums the first 2m. The stack just
 * grows while it has few rows, and from then on QR folds it back into a triangle. */
#include "linear/gramian.h"

#include "linalg/dense.h"
#include "linalg/schur.h"

#include <math.h>

static const double vanished = 1e-18; /* a power's largest entry, whose terms no sum shows */
static const double trusted = 1e6;    /* one that has kept some digits of the smallest */
static const double tiny = 1e-150;    /* its square is no denormal, which is slow */
static const double huge = 1e100;     /* its square does not overflow */

rc_status rc_powers_of(rc_arena *arena, rc_array a, const rc_options *options, rc_powers *powers) {
    size_t n = a.rows, modest = 1;
    *powers = (rc_powers){.count = 1, .power = {a}};
    for (; powers->count < RC_MOST_SQUARINGS; powers->count++) {
        RC_TRY(rc_report(options, "powers", (double)powers->count / RC_MOST_SQUARINGS));
        double *square, largest = 0;
        RC_TAKE(arena, square, n, n);
        rc_product(1, a, a, 0, rc_column_major_buffer(square, n, n));
        for (size_t i = 0; i < n * n; i++) {
            double size = isnan(square[i]) ? INFINITY : fabs(square[i]);
            largest = size > largest ? size : largest;
            square[i] = size > tiny ? square[i] : 0;
        }
        if (largest < vanished) {
            powers->vanish = true;
            return RC_SUCCESS;
        }
        if (largest > huge)
            break;
        modest += modest == powers->count && largest < trusted;
        a = powers->power[powers->count] = rc_column_major(square, n, n);
    }
    powers->count = modest;
    return RC_SUCCESS;
}

size_t rc_spread(const rc_powers *powers, double *columns, size_t *count, size_t room) {
    size_t n = powers->power[0].rows, k = 0;
    for (; k + 1 < powers->count && 2 * *count <= room; k++, *count *= 2)
        rc_product(1, powers->power[k], rc_column_major(columns, n, *count), 0,
                   rc_column_major_buffer(columns + n * *count, n, *count));
    return k;
}

rc_status rc_gramian(rc_arena *arena, const rc_powers *powers, rc_array b,
                     const rc_options *options, double **factor) {
    size_t n = b.rows, count = b.columns, room = rc_max(n, count);
    double *columns, *rows;
    RC_TAKE(arena, *factor, n, n);
    if (!count)
        return RC_SUCCESS;
    rc_arena mark = *arena;
    RC_TAKE(arena, columns, n, room);
    RC_TAKE(arena, rows, room, n);
    rc_copy(rc_column_major_buffer(columns, n, count), b);
    size_t k = rc_spread(powers, columns, &count, room);
    rc_copy(rc_column_major_buffer(rows, count, n), rc_row_major(columns, count, n));
    RC_TRY(rc_stack_on_triangle(*factor, n, rows, count));
    for (; k < powers->count; k++) {
        RC_TRY(rc_report(options, "covariance", (double)k / powers->count));
        rc_copy(rc_column_major_buffer(rows, n, n), rc_transposed(powers->power[k]));
        rc_multiply_by_triangle(*factor, n, rows, n);
        RC_TRY(rc_stack_on_triangle(*factor, n, rows, n));
    }
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

double rc_sum_of_squares(rc_array a) {
    double sum = 0;
    for (size_t j = 0; j < a.columns; j++) {
        double column = 0;
        for (size_t i = 0; i < a.rows; i++)
            column += RC_AT(a, i, j) * RC_AT(a, i, j);
        sum += column;
    }
    return sum;
}
