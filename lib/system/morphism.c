/* Morphisms (Gonon, Grigoryeva and Ortega 2020, section 2). A bijection f carries (F, h) to
 *
 *     F'(x, z) = f(F(f^-1(x), z)),   h'(x) = h(f^-1(x)).
 *
 * Along a trajectory each f^-1 undoes the f before it. So the carried system moves in the original
 * coordinates and applies f only to what it shows. */
#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "system/filter.h"

#include <float.h>
#include <math.h>
#include <string.h>

static rc_status add_change(rc_system *draft, rc_change change) {
    rc_change *changes;
    RC_TAKE(&draft->arena, changes, draft->change_count + 1, 1);
    for (size_t i = 0; i < draft->change_count; i++)
        changes[i] = draft->changes[i];
    changes[draft->change_count++] = change;
    draft->changes = changes;
    draft->cost += (double)draft->states * draft->states;
    return RC_SUCCESS;
}

/* By QR, once the rows and then the columns have unit length, so that units do not matter. */
static rc_status invert(rc_arena *work, const double *matrix, size_t n, double *inverse) {
    double *q, *r, *rows, *columns;
    RC_TAKE(work, q, n, n);
    RC_TAKE(work, r, n, n);
    RC_TAKE(work, rows, n, 1);
    RC_TAKE(work, columns, n, 1);
    rc_copy(rc_row_major_buffer(r, n, n), rc_column_major(matrix, n, n));
    for (size_t i = 0; i < n; i++)
        rows[i] = rc_normalize(r + i * n, n);
    rc_copy(rc_column_major_buffer(q, n, n), rc_row_major(r, n, n));
    for (size_t j = 0; j < n; j++)
        columns[j] = rc_normalize(q + j * n, n);
    RC_TRY(rc_qr(q, n, n, r));
    if (!rc_invert_triangle(r, n) || !(rc_norm(r, n * n) < 0.1 / DBL_EPSILON / sqrt((double)n)))
        return RC_FAIL(RC_ERROR_ILL_CONDITIONED, "the matrix of the map is not invertible");
    rc_product(1, rc_column_major(r, n, n), rc_row_major(q, n, n), 0,
               rc_column_major_buffer(inverse, n, n));
    for (size_t k = 0; k < n * n; k++)
        inverse[k] = inverse[k] / columns[k % n] / rows[k / n];
    rc_array result = rc_column_major(inverse, n, n);
    return rc_check_finite(&result, "the inverse of the map");
}

static rc_status fill_affine(rc_system *draft, const rc_array *matrix, const rc_array *shift) {
    size_t n = draft->states;
    double *forward, *inverse, *offset;
    RC_TRY(rc_check_count(n, RC_MOST_STATES, "states"));
    RC_TRY(rc_copy_argument(&draft->arena, matrix, n, n, "matrix", &forward));
    RC_TRY(rc_copy_or_zeros(&draft->arena, shift, n, "shift", &offset));
    RC_TAKE(&draft->arena, inverse, n, n);
    rc_arena mark = draft->arena;
    RC_TRY(invert(&draft->arena, forward, n, inverse));
    rc_arena_rewind(&draft->arena, mark);
    return add_change(draft, (rc_change){.matrix = forward, .inverse = inverse, .shift = offset});
}

rc_status rc_system_through_affine(rc_system **system, const rc_system *base,
                                   const rc_array *matrix, const rc_array *shift) {
    RC_REQUIRE_OUTPUT(system);
    RC_REQUIRE(base);
    rc_system draft;
    rc_system_derive(&draft, base);
    return rc_system_finish(system, &draft, fill_affine(&draft, matrix, shift));
}

rc_status rc_system_through_bijection(rc_system **system, const rc_system *base,
                                      rc_map_callback forward, rc_map_callback inverse, void *data,
                                      rc_destructor destroy) {
    RC_REQUIRE_OUTPUT(system);
    RC_REQUIRE(base);
    RC_REQUIRE(forward);
    RC_REQUIRE(inverse);
    rc_system draft;
    rc_system_derive(&draft, base);
    draft.destroy = destroy;
    draft.data = data;
    rc_change change = {.forward = forward, .backward = inverse, .data = data};
    return rc_system_finish(system, &draft, add_change(&draft, change));
}

/* Simulates, and folds the rows [1, x - x_first] into the triangle of their QR decomposition a
 * block at a time. That never forms the covariance, whose condition is the square of theirs. */
static rc_status fold_states(rc_arena *arena, const rc_system *system, const rc_input *input,
                             const rc_options *options, double *first, double *triangle,
                             size_t *samples) {
    size_t n = system->states, width = n + 1, block = rc_max(4 * n, 512), washout;
    rc_array series;
    rc_filter filter;
    rc_options quiet = *options;
    double *stack;
    quiet.progress = NULL;
    RC_TRY(rc_draw_series(arena, system, input, options, &series, &washout));
    *samples = series.rows - washout;
    if (*samples <= n)
        return RC_FAIL(RC_ERROR_DATA, "%zu samples are too few to standardize %zu states", *samples,
                       n);
    RC_TRY(rc_filter_start(arena, system, options->seed, &filter));
    RC_TAKE(arena, stack, width + block, width);
    for (size_t row = 0, count; row < series.rows; row += count) {
        RC_TRY(rc_report(options, "standardizing", (double)row / series.rows));
        count = rc_min(block, (row < washout ? washout : series.rows) - row);
        rc_buffer all = rc_column_major_buffer(stack, width + count, width);
        rc_buffer states = rc_buffer_part(all, width, 1, count, n);
        rc_array part = rc_part(series, row, 0, count, series.columns);
        RC_TRY(rc_filter_run(&filter, &part, &states, NULL, &quiet));
        if (row < washout)
            continue;
        for (size_t j = 0; j < n; j++) {
            first[j] = row == washout ? RC_AT(states, 0, j) : first[j];
            for (size_t t = 0; t < count; t++)
                RC_AT(states, t, j) -= first[j];
        }
        rc_copy(rc_buffer_part(all, width, 0, count, 1), (rc_array){&(double){1}, count, 1, 0, 0});
        rc_copy(all, rc_column_major(triangle, width, width));
        RC_TRY(rc_qr(stack, all.rows, width, triangle));
    }
    rc_array result = rc_column_major(triangle, width, width);
    return rc_check_finite(&result, "the covariance of the states");
}

/* With Gamma = R^T R / T and R^-1 = U S V^T, the symmetric root is Gamma^(-1/2) = sqrt(T) U V^T
 * R^-T. In that form it whitens to rounding even where S is inaccurate, as with wild units. */
static rc_status standardize(rc_arena *arena, rc_system **system, const rc_system *base,
                             const rc_input *input, const rc_options *options) {
    size_t n = base->states, samples;
    double *mean, *triangle, *r, *copy, *u, *vt, *values, *lengths;
    RC_TRY(rc_check_count(n, RC_MOST_STATES, "states"));
    RC_TAKE(arena, mean, n, 3);
    RC_TAKE(arena, triangle, n + 1, n + 1);
    RC_TAKE(arena, r, 4 * n, n);
    values = mean + n;
    lengths = values + n;
    copy = r + n * n;
    u = copy + n * n;
    vt = u + n * n;
    RC_TRY(fold_states(arena, base, input, options, mean, triangle, &samples));
    bool constant = false;
    for (size_t j = 0; j < n; j++) {
        const double *column = triangle + (j + 1) * (n + 1);
        mean[j] += column[0] / triangle[0];
        memcpy(r + j * n, column + 1, n * sizeof *r);
        lengths[j] = rc_normalize(r + j * n, n) / sqrt((double)samples);
        constant = constant || lengths[j] <= 1e-12 * fabs(mean[j]);
    }
    if (constant || !rc_invert_triangle(r, n) || !(rc_norm(r, n * n) < 1e12))
        return RC_FAIL(RC_ERROR_ILL_CONDITIONED,
                       "the states are constant or linearly dependent, so "
                       "their covariance has no inverse root");
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            copy[j * n + i] = r[j * n + i] /= lengths[i];
    rc_array inverse = rc_column_major(r, n, n);
    RC_TRY(rc_check_finite(&inverse, "the inverse root of the covariance"));
    RC_TRY(rc_svd(copy, n, n, values, u, vt));
    rc_buffer rotation = rc_column_major_buffer(copy, n, n), root = rc_column_major_buffer(u, n, n);
    rc_buffer shift = rc_column_major_buffer(values, n, 1);
    rc_product(1, rc_readable(root), rc_column_major(vt, n, n), 0, rotation);
    rc_product(1, rc_readable(rotation), rc_transposed(inverse), 0, root);
    rc_product(-1, rc_readable(root), rc_column_major(mean, n, 1), 0, shift);
    rc_array matrix = rc_readable(root), offset = rc_readable(shift);
    return rc_system_through_affine(system, base, &matrix, &offset);
}

rc_status rc_system_standardized(rc_system **system, const rc_system *base, const rc_input *input,
                                 const rc_options *options) {
    RC_REQUIRE_OUTPUT(system);
    RC_REQUIRE(base);
    rc_arena arena = {0};
    rc_status status = standardize(&arena, system, base, input, rc_options_or_defaults(options));
    rc_arena_free(&arena);
    return status;
}

/* The largest difference between two lists, and the largest value in them, so far. */
typedef struct {
    double difference, size;
} mismatch;

static void compare(mismatch *worst, const double *a, const double *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        worst->difference = fmax(worst->difference, fabs(a[i] / 2 - b[i] / 2));
        worst->size = fmax(worst->size, fmax(fabs(a[i] / 2), fabs(b[i] / 2)));
    }
}

static double relative(mismatch worst) {
    return worst.size > 0 ? worst.difference / worst.size : 0;
}

typedef struct {
    rc_filter first, second;
    rc_map_callback map;
    void *data;
    double *image; /* f of the first's states */
    mismatch states, outputs;
} trial;

/* Sends the first system's states through the map. */
static rc_status take_image(trial *t) {
    const double *states;
    RC_TRY(rc_filter_observe(&t->first, &states, t->first.outputs));
    int code = t->map(t->data, states, t->image);
    if (code)
        return RC_FAIL(RC_ERROR_CALLBACK, "the map returned %d", code);
    rc_array image = rc_column_major(t->image, t->second.system->states, 1);
    return rc_check_finite(&image, "the image of a state");
}

/* A second system with hidden variables cannot be put at a state, so it runs on by itself. */
static rc_status follow_image(trial *t) {
    const double *states;
    if (!rc_has_hidden_variables(t->second.system))
        RC_TRY(rc_filter_place(&t->second, t->image));
    RC_TRY(rc_filter_observe(&t->second, &states, t->second.outputs));
    compare(&t->outputs, t->first.outputs, t->second.outputs, t->first.system->readout.outputs);
    return RC_SUCCESS;
}

static rc_status run_trial(rc_arena *arena, const rc_system *first, const rc_system *second,
                           rc_array series, const rc_options *options, trial *t) {
    RC_TRY(rc_filter_start(arena, first, 0, &t->first));
    RC_TRY(rc_filter_start(arena, second, 0, &t->second));
    RC_TAKE(arena, t->image, second->states, 1);
    t->first.silent = t->second.silent = true;
    RC_TRY(take_image(t));
    RC_TRY(follow_image(t));
    for (size_t row = 0; row < series.rows; row++) {
        const double *states;
        if (row % 64 == 0)
            RC_TRY(rc_report(options, "testing the morphism", (double)row / series.rows));
        RC_TRY(rc_filter_advance(&t->first, series, row));
        RC_TRY(rc_filter_advance(&t->second, series, row));
        RC_TRY(take_image(t));
        RC_TRY(rc_filter_observe(&t->second, &states, NULL));
        compare(&t->states, t->image, states, second->states);
        RC_TRY(follow_image(t));
    }
    return RC_SUCCESS;
}

rc_status rc_system_test_morphism(const rc_system *first, const rc_system *second,
                                  rc_map_callback map, void *data, const rc_array *series,
                                  double *equivariance, double *invariance,
                                  const rc_options *options) {
    RC_REQUIRE(first);
    RC_REQUIRE(second);
    RC_REQUIRE(map);
    RC_REQUIRE(equivariance);
    RC_REQUIRE(invariance);
    RC_TRY(rc_check_series(first, series));
    RC_TRY(rc_check_series(second, series));
    if (first->readout.outputs != second->readout.outputs)
        return RC_FAIL(RC_ERROR_ARGUMENT, "the readouts have %zu and %zu outputs",
                       first->readout.outputs, second->readout.outputs);
    rc_arena arena = {0};
    trial t = {.map = map, .data = data};
    rc_status status =
        run_trial(&arena, first, second, *series, rc_options_or_defaults(options), &t);
    rc_arena_free(&arena);
    RC_TRY(status);
    *equivariance = relative(t.states);
    *invariance = relative(t.outputs);
    return RC_SUCCESS;
}
