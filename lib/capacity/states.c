#include <rescap/states.h>

#include "capacity/recording.h"
#include "kernels/targets.h"
#include "linalg/dense.h"
#include "system/system.h"

#include <math.h>

enum {
    DEFAULT_WASHOUT = 100, /* steps of each run before its shared ones */
    RUNS_A_STATE = 2       /* so that chance hides no direction */
};

/* Of a singular value, as a share of the largest. */
static const double default_tolerance = 1e-6;

static rc_status whiten_all(rc_arena *arena, const rc_array *states, bool centred,
                            const rc_options *options, rc_whitening *w) {
    rc_rows rows;
    RC_TRY(rc_check_shape(states, "states"));
    RC_TRY(rc_check_states(states, states->rows, "states"));
    RC_TRY(rc_select_rows(arena, (rc_trials){(size_t[]){0, states->rows}, 1}, 0, 0, &rows));
    return rc_whiten_rows(arena, *states, rows, centred, options, w);
}

/* Copies `from` times `gain` into the first columns of `to`, and clears the others. */
static void copy_padded(rc_buffer to, rc_array from, double gain) {
    for (size_t i = 0; i < to.rows; i++)
        for (size_t j = 0; j < to.columns; j++)
            RC_AT(to, i, j) = j < from.columns ? gain * RC_AT(from, i, j) : 0;
}

static rc_status whiten(rc_arena *arena, const rc_array *states, const rc_options *options,
                        size_t *rank, const rc_buffer *white, const rc_buffer *center,
                        const rc_buffer *weights) {
    rc_whitening w;
    rc_buffer column, matrix;
    RC_TRY(whiten_all(arena, states, true, options, &w));
    size_t n = states->columns;
    double gain = sqrt((double)states->rows);
    if (center)
        RC_TRY(rc_check_vector_buffer(center, n, "center", &column));
    if (weights)
        RC_TRY(rc_check_buffer(weights, n, n, "weights"));
    if (weights && !isfinite(gain * rc_largest(w.weights, n * w.rank)))
        return RC_FAIL(RC_ERROR_DATA, "the states are so small that their weights overflow");
    if (white) {
        RC_TRY(rc_check_buffer(white, states->rows, n, "white"));
        RC_TRY(rc_store_whitened(arena, &w, options, &matrix));
        copy_padded(*white, rc_part(rc_readable(matrix), 0, RC_COLUMN_STATES, matrix.rows, w.rank),
                    gain);
    }
    if (center)
        rc_copy(column, rc_row_major(w.center, n, 1));
    if (weights)
        copy_padded(*weights, rc_row_major(w.weights, n, w.rank), gain);
    *rank = w.rank;
    return RC_SUCCESS;
}

rc_status rc_states_whiten(const rc_array *states, size_t *rank, const rc_buffer *white,
                           const rc_buffer *center, const rc_buffer *weights,
                           const rc_options *options) {
    RC_REQUIRE(rank);
    rc_arena arena = {0};
    rc_status status =
        whiten(&arena, states, rc_options_or_defaults(options), rank, white, center, weights);
    rc_arena_free(&arena);
    return status;
}

/* The states have the singular values of their loadings. */
static rc_status count_values(rc_arena *arena, const rc_array *states, double tolerance,
                              const rc_options *options, size_t *rank) {
    rc_whitening w;
    double *values;
    RC_TRY(rc_check_range(tolerance, 0, 1, "the tolerance"));
    RC_TRY(whiten_all(arena, states, false, options, &w));
    if (!isfinite(rc_largest(w.loadings, states->columns * w.rank)))
        return RC_FAIL(RC_ERROR_DATA, "the states are too large to square");
    RC_TAKE(arena, values, w.rank, 1);
    RC_TRY(rc_svd(w.loadings, states->columns, w.rank, values, NULL, NULL));
    double share = tolerance > 0 ? tolerance : default_tolerance;
    *rank = 0;
    while (*rank < w.rank && values[*rank] > share * values[0])
        ++*rank;
    return RC_SUCCESS;
}

rc_status rc_states_rank(const rc_array *states, double tolerance, size_t *rank,
                         const rc_options *options) {
    RC_REQUIRE(rank);
    rc_arena arena = {0};
    rc_status status =
        count_values(&arena, states, tolerance, rc_options_or_defaults(options), rank);
    rc_arena_free(&arena);
    return status;
}

static rc_status rank_of_runs(rc_arena *arena, const rc_system *system, const rc_input *input,
                              size_t length, size_t shared, double tolerance,
                              const rc_options *options, size_t *rank) {
    size_t n = system->states, runs = RUNS_A_STATE * n;
    double *series, *states, *last;
    RC_TAKE(arena, series, length, input->channels);
    RC_TAKE(arena, states, length, n);
    RC_TAKE(arena, last, runs, n);
    rc_buffer drawn = rc_row_major_buffer(series, length, input->channels);
    rc_buffer run = rc_row_major_buffer(states, length, n);
    rc_array given = rc_readable(drawn);
    rc_options quiet = *options;
    quiet.progress = NULL;
    for (size_t i = 0; i < runs; i++) {
        RC_TRY(rc_report(options, "running the system", (double)i / runs));
        quiet.seed = options->seed * runs + i;
        drawn.rows = i ? length - shared : length; /* the end of the first sample stays */
        RC_TRY(rc_input_sample(input, quiet.seed, &drawn));
        RC_TRY(rc_system_run(system, &given, &run, &quiet));
        rc_copy(rc_row_major_buffer(last + i * n, 1, n),
                rc_part(rc_readable(run), length - 1, 0, 1, n));
    }
    rc_array all = rc_row_major(last, runs, n);
    return count_values(arena, &all, tolerance, options, rank);
}

rc_status rc_system_kernel_ranks(const rc_system *system, const rc_input *input, size_t shared,
                                 double tolerance, size_t *kernel, size_t *generalisation,
                                 const rc_options *options) {
    RC_REQUIRE(system);
    RC_REQUIRE(input);
    RC_REQUIRE(kernel);
    RC_REQUIRE(generalisation);
    options = rc_options_or_defaults(options);
    size_t own = options->washout == RC_UNSET ? DEFAULT_WASHOUT : options->washout;
    if (input->kind == RC_INPUT_RECORDING)
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "the kernel ranks need a process to draw many inputs from");
    RC_TRY(rc_check_count(system->states, RC_MOST_STATES, "states"));
    RC_TRY(rc_check_count(shared, RC_MOST_LAGS, "shared steps"));
    RC_TRY(rc_check_count(own, RC_MOST_LAGS, "steps of washout"));
    RC_TRY(rc_check_range(tolerance, 0, 1, "the tolerance"));
    rc_arena arena = {0};
    rc_status status =
        rank_of_runs(&arena, system, input, own + shared, 0, tolerance, options, kernel);
    rc_arena_free(&arena);
    if (status == RC_SUCCESS)
        status = rank_of_runs(&arena, system, input, own + shared, shared, tolerance, options,
                              generalisation);
    rc_arena_free(&arena);
    return status;
}
