/* A linear system obeys x[t] = A x[t-1] + C z[t], so least squares gives A (dynamic mode
 * decomposition). Noise in the measured states would make its poles too fast. Then earlier rows,
 * which do not share that noise, serve as instruments, in the directions that persist.
 *
 * Noise also hides the weakest directions, and without them the rest obey no such law. A row that
 * is stacked on the few before it shows them again (Ho and Kalman 1966). */
#include "slow/poles.h"

#include "linalg/schur.h"

enum {
    TILE = 128,
    MOST_DEPTH = 4,    /* of a stack of rows */
    MOST_STACKED = 96, /* columns */
    ROWS_FOR_EACH = 16 /* of those, since each may give a pole that has to be fitted */
};

/* A pole may outlast the recording this many times. The rest of its decay does not show. */
static const double longest_time = 100;

void rc_add_eigenvalues(rc_algebra *al, rc_array transition, double least, size_t rows,
                        rc_poles *poles) {
    size_t n = transition.rows;
    double complex *values = (double complex *)rc_zeros(al, n, 2).data;
    rc_buffer copy = rc_zeros(al, n, n);
    if (!copy.rows)
        return;
    rc_copy(copy, transition);
    if (isfinite(rc_largest(copy.data, n * n)))
        al->status = rc_real_schur(copy.data, n, n, values, NULL);
    for (size_t i = 0; i < n && !al->status; i++) {
        double size = cabs(values[i]);
        double stable = fmin(fmin(size, 1 / size), 1 - 1 / (longest_time * rows));
        if (cimag(values[i]) >= 0 && stable >= least)
            rc_add_pole(poles, size > 0 ? values[i] * (stable / size) : 0);
    }
}

/* Row t holds the rows t, t - 1, ... of the values. */
static rc_array stacked(rc_algebra *al, rc_array values, size_t depth) {
    if (depth == 1)
        return values;
    rc_buffer stack = rc_zeros(al, values.rows, depth * values.columns);
    for (size_t k = 0; k < depth && !al->status; k++)
        rc_copy(rc_buffer_part(stack, k, k * values.columns, values.rows - k, values.columns),
                rc_part(values, 0, 0, values.rows - k, values.columns));
    return rc_readable(stack);
}

/* The mean products of the columns x[t], x[t-1], z[t], 1, z[t-1], x[t-1-depth], all stacked. */
static rc_array lagged_products(rc_algebra *al, rc_array states, rc_array input, rc_rows rows,
                                size_t depth) {
    states = stacked(al, states, depth);
    input = stacked(al, input, depth);
    size_t n = states.columns, c = input.columns, width = 3 * n + 2 * c + 1, count = 0;
    rc_buffer tile = rc_zeros(al, TILE, width), sum = rc_zeros(al, width, width);
    for (const rc_span *span = rows.spans; span < rows.spans + rows.count && !al->status; span++)
        for (size_t t = span->first + 2 * depth; t < span->end; t += TILE, count += tile.rows) {
            tile.rows = rc_min(TILE, span->end - t);
            const struct {
                rc_array from;
                size_t back, column;
            } parts[] = {{states, 0, 0},
                         {states, 1, n},
                         {input, 0, 2 * n},
                         {input, 1, 2 * n + c + 1},
                         {states, 1 + depth, width - n}};
            for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
                rc_gather(
                    rc_buffer_part(tile, 0, parts[i].column, tile.rows, parts[i].from.columns),
                    &(rc_frame){.source = parts[i].from}, t - parts[i].back, 0);
            for (size_t i = 0; i < tile.rows; i++)
                RC_AT(tile, i, 2 * n + c) = 1;
            rc_multiply(sum, rc_transposed(rc_readable(tile)), rc_readable(tile));
        }
    for (size_t i = 0; count && i < sum.rows * sum.columns; i++)
        sum.data[i] /= count;
    return rc_readable(sum);
}

/* Two-stage least squares. The three sets of variables are columns of weights on those of
 * `products`. Returns the coefficients. */
static rc_array regress(rc_algebra *al, rc_array products, rc_array targets, rc_array regressors,
                        rc_array instruments) {
    rc_array white =
        rc_matmul(al, instruments, rc_unit_basis(al, rc_in_basis(al, products, instruments)));
    rc_array seen = rc_cross(al, white, products);
    rc_array fitted = rc_matmul(al, seen, regressors);
    rc_array inverse = rc_outer(al, rc_unit_basis(al, rc_cross(al, fitted, fitted)));
    return rc_matmul(al, inverse, rc_cross(al, fitted, rc_matmul(al, seen, targets)));
}

/* Makes the weights that turn each of the three sets of states by `directions`. */
static rc_array in_directions(rc_algebra *al, rc_array directions, size_t others) {
    size_t n = directions.rows, kept = directions.columns;
    rc_buffer weights = rc_zeros(al, 3 * n + others, 3 * kept + others);
    for (size_t set = 0; set < 3 && kept && !al->status; set++)
        rc_copy(rc_buffer_part(weights, set * n + set / 2 * others, set * kept + set / 2 * others,
                               n, kept),
                directions);
    for (size_t i = 0; i < others && !al->status; i++)
        RC_AT(weights, 2 * n + i, 2 * kept + i) = 1;
    return rc_readable(weights);
}

/* The poles of noisy states, from the products of n stacked states and of `inputs` stacked inputs.
 */
static void add_noisy_poles(rc_algebra *al, rc_array products, size_t n, size_t inputs, size_t rows,
                            rc_poles *poles) {
    const double above_chance = 3;
    rc_array white = rc_unit_basis(al, rc_part(products, 0, 0, n, n));
    rc_array carried = rc_cross(al, white, rc_part(products, products.rows - n, n, n, n));
    rc_spectrum kept = rc_diagonalise(al, rc_cross(al, carried, carried), white);
    size_t weak = rc_count_below(kept, above_chance * above_chance * n / rows);
    rc_array directions = rc_columns(kept.vectors, weak, SIZE_MAX);
    rc_array all = in_directions(al, directions, 2 * inputs + 1);
    n = directions.columns;
    rc_array step =
        regress(al, products, rc_columns(all, 0, n), rc_columns(all, n, 2 * n + inputs + 1),
                rc_columns(all, 2 * n, all.columns));
    rc_add_eigenvalues(al, rc_columns(rc_transposed(step), 0, n), RC_LEAST_POLE, rows, poles);
}

bool rc_add_first_poles(rc_algebra *al, rc_array states, rc_array input, rc_rows rows,
                        double rounding, rc_poles *poles) {
    /* An error of each step adds up over as many steps as the recording has. */
    const double exact = 1e-3;
    size_t n = states.columns, count = rc_rows_total(rows);
    rc_array products = lagged_products(al, states, input, rows, 1);
    if (al->status)
        return false;
    rc_array white = rc_unit_basis(al, rc_part(products, 0, 0, n, n));
    rc_array all = in_directions(al, white, 2 * input.columns + 1);
    rc_array now = rc_columns(all, 0, n), before = rc_columns(all, n, 2 * n + input.columns + 1);
    rc_array step = regress(al, products, now, before, before);
    rc_array errors = rc_add_scaled(al, now, -1, rc_matmul(al, before, step));
    if (rc_inner(errors, rc_matmul(al, products, errors)) <
        exact * n / count + rounding * rounding) {
        rc_add_eigenvalues(al, rc_columns(rc_transposed(step), 0, n), 0, count, poles);
        return true;
    }
    add_noisy_poles(al, products, n, input.columns, count, poles);
    return false;
}

bool rc_add_stacked_poles(rc_algebra *al, rc_array states, rc_array input, rc_rows rows,
                          rc_poles *poles) {
    size_t n = states.columns, count = rc_rows_total(rows);
    size_t depth = rc_min(rc_min(MOST_STACKED, count / ROWS_FOR_EACH) / n, MOST_DEPTH);
    if (depth < 2)
        return false;
    rc_array products = lagged_products(al, states, input, rows, depth);
    if (!al->status)
        add_noisy_poles(al, products, depth * n, depth * input.columns, count, poles);
    return true;
}
