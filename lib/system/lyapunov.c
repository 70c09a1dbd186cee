/* Lyapunov exponents.
 *
 * The largest exponent is the mean log growth of a small difference that is renormalised at each
 * step (Benettin, Galgani, Giorgilli and Strelcyn 1980). It needs only the state map, so it serves
 * every system alike. The local exponent is the mean of log sigma_max(J) at evenly spaced steps,
 * each by Lanczos's method on J^T J. Both are taken in the system's original coordinates. */
#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "system/filter.h"

#include <math.h>
#include <rescap/stability.h>
#include <string.h>

/* The root of the rounding unit: the relative size of a difference, and so also the strongest
 * contraction that one step can show. */
static const double SMALL = 0x1p-26;

/* The Jacobian at a filter's variables, whose image is the filter's `next`. */
typedef struct {
    rc_filter filter;
    rc_random random;
    double size; /* of the variables, lately */
    double *moved, *image, *direction, *start, *scratch;
    double *matrix; /* the whole Jacobian, if it is formed */
} jacobian;

static void draw_direction(jacobian *j, double *direction) {
    for (size_t i = 0; i < j->filter.system->dimension; i++)
        direction[i] = rc_random_signed(&j->random);
    rc_normalize(direction, j->filter.system->dimension);
}

/* J v for a unit v, by a finite difference. `product` may be v. */
static rc_status push_forward(jacobian *j, const double *v, double *product) {
    rc_filter *filter = &j->filter;
    size_t n = filter->system->dimension;
    double h = SMALL * (j->size > 1e-200 ? j->size : 1), inverse = 1 / h;
    for (size_t i = 0; i < n; i++)
        j->moved[i] = filter->variables[i] + h * v[i];
    RC_TRY(rc_filter_evaluate(filter, j->moved, j->image));
    for (size_t i = 0; i < n; i++)
        product[i] = (j->image[i] - filter->next[i]) * inverse;
    if (!RC_KERNELS(rc_neurons)->finite(filter->padded, j->image))
        return RC_FAIL(RC_ERROR_UNSTABLE,
                       "the system diverged at or beside step %llu (counting from 0)",
                       (unsigned long long)filter->step);
    return RC_SUCCESS;
}

static rc_status apply_gram(void *context, const double *v, double *product) {
    jacobian *j = context;
    const rc_system *system = j->filter.system;
    size_t n = system->dimension;
    if (j->matrix) {
        rc_array matrix = rc_column_major(j->matrix, n, n);
        rc_product(1, matrix, rc_column_major(v, n, 1), 0, rc_column_major_buffer(j->moved, n, 1));
        rc_product(1, rc_transposed(matrix), rc_column_major(j->moved, n, 1), 0,
                   rc_column_major_buffer(product, n, 1));
        return RC_SUCCESS;
    }
    RC_TRY(push_forward(j, v, product));
    rc_point at = {
        .variables = j->filter.variables, .input = j->filter.input, .scratch = j->scratch};
    system->map->pull_back(system, &at, product);
    return RC_SUCCESS;
}

static rc_status log_singular_value(jacobian *j, double *value) {
    size_t n = j->filter.system->dimension;
    for (size_t k = 0; j->matrix && k < n; k++) {
        double *column = memset(j->matrix + k * n, 0, n * sizeof *column);
        column[k] = 1;
        RC_TRY(push_forward(j, column, column));
    }
    double square;
    draw_direction(j, j->start);
    RC_TRY(rc_largest_eigenvalue((rc_operator){n, apply_gram, j}, j->start, 2e-3, 40, &square));
    *value = log(fmax(square, SMALL * SMALL)) / 2;
    return RC_SUCCESS;
}

/* Sets `*spacing` to the steps from one local exponent to the next, at which they cost about as
 * much as the steps between; 0 if they are not wanted or out of reach. */
static rc_status start_jacobian(rc_arena *arena, const rc_system *system, uint64_t seed, bool local,
                                jacobian *j, size_t *spacing) {
    size_t n = system->dimension;
    *j = (jacobian){.random = rc_random_start(seed, RC_STREAM_PROBE, 0)};
    RC_TRY(rc_filter_start(arena, system, seed, &j->filter));
    RC_TAKE(arena, j->moved, j->filter.padded, 1);
    RC_TAKE(arena, j->image, j->filter.padded, 1);
    RC_TAKE(arena, j->direction, n, 1);
    RC_TAKE(arena, j->start, n, 1);
    draw_direction(j, j->direction);
    *spacing = 0;
    if (local && system->map->pull_back) {
        RC_TAKE(arena, j->scratch, system->pull_back_scratch, 1);
        *spacing = 199;
    } else if (local && n <= 5000) {
        RC_TAKE(arena, j->matrix, n, n);
        *spacing = 101 + 2 * n;
    }
    return RC_SUCCESS;
}

rc_status rc_exponents(rc_arena *arena, const rc_system *system, rc_array series, size_t washout,
                       const rc_options *options, double *largest, double *local) {
    size_t n = system->dimension, spacing, points = 0, rows = series.rows - washout;
    double growth = 0, stretch = 0;
    jacobian j;
    RC_TRY(start_jacobian(arena, system, options->seed, local && n > 1, &j, &spacing));
    spacing = rc_min(spacing, rows / 4 + 1);
    for (size_t row = 0; row < series.rows; row++) {
        if (row % 64 == 0)
            RC_TRY(rc_report(options, "Lyapunov exponents", (double)row / series.rows));
        rc_filter_load(&j.filter, series, row);
        RC_TRY(rc_filter_evaluate(&j.filter, j.filter.variables, j.filter.next));
        j.size = fmax(0.99 * j.size, rc_norm(j.filter.next, n));
        RC_TRY(push_forward(&j, j.direction, j.direction));
        double length = rc_normalize(j.direction, n), value;
        if (length < 4 * SMALL) /* only rounding is left of the direction */
            draw_direction(&j, j.direction);
        growth += row < washout ? 0 : log(fmax(length, SMALL));
        if (spacing && row == washout + points * spacing) {
            RC_TRY(log_singular_value(&j, &value));
            stretch += value;
            points++;
        }
        RC_TRY(rc_filter_commit(&j.filter));
    }
    if (largest)
        *largest = growth / rows;
    /* No direction outgrows the largest singular value, and in one dimension they agree. */
    if (local)
        *local = points ? fmax(stretch / points, growth / rows) : n == 1 ? growth / rows : NAN;
    return RC_SUCCESS;
}

rc_status rc_lyapunov(const rc_system *system, rc_array series, const rc_options *options,
                      double *largest, double *local) {
    series.rows = rc_min(series.rows, rc_max(series.rows / 4, 400));
    rc_arena arena = {0};
    rc_status status = rc_exponents(&arena, system, series, rc_min(series.rows / 4, 1000),
                                    rc_options_or_defaults(options), largest, local);
    rc_arena_free(&arena);
    return status;
}

rc_status rc_system_lyapunov(const rc_system *system, const rc_input *input, double *largest,
                             double *local, const rc_options *options) {
    RC_REQUIRE(system);
    options = rc_options_or_defaults(options);
    rc_arena arena = {0};
    rc_array series;
    size_t washout;
    rc_status status = rc_draw_series(&arena, system, input, options, &series, &washout);
    if (status == RC_SUCCESS)
        status = rc_exponents(&arena, system, series, washout, options, largest, local);
    rc_arena_free(&arena);
    return status;
}
