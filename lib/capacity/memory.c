/* Memory and forecasting capacities of a recording (Gonon, Grigoryeva and Ortega 2020, Definition
 * 3.1). All lags share one set of rows, so the states are whitened once. */
#include "capacity/curves.h"
#include "estimate/average.h"
#include "estimate/ridge.h"

typedef struct {
    rc_arena arena;
    const rc_options *options;
    rc_recording recording;
    rc_lags lags;
    rc_rows rows;
    rc_whitening whitening;
    rc_regression fit;
} job;

static rc_status choose_lags(job *j) {
    j->lags = (rc_lags){j->recording.centred, j->options->horizon, j->options->lags};
    if (j->lags.lags != RC_UNSET && j->lags.horizon != RC_UNSET)
        return RC_SUCCESS;
    rc_bounds bounds;
    RC_TRY(rc_unit_bounds(j->recording.repeats.distinct, 0, &bounds));
    if (!bounds.length && j->lags.horizon == RC_UNSET)
        j->lags.horizon = 1; /* white input cannot be forecast; one lag shows misaligned rows */
    rc_lags cover = j->lags;
    if (j->lags.lags == RC_UNSET || j->lags.horizon == RC_UNSET)
        RC_TRY(rc_choose_lags(&j->arena, &j->recording, bounds.gershgorin,
                              j->lags.horizon == RC_UNSET, j->options, &cover));
    j->lags.lags = j->lags.lags == RC_UNSET ? cover.lags : j->lags.lags;
    j->lags.horizon = j->lags.horizon == RC_UNSET ? cover.horizon : j->lags.horizon;
    return RC_SUCCESS;
}

static rc_status regress(job *j, rc_rows rows, bool white) {
    const rc_copies *repeats = &j->recording.repeats;
    size_t targets = j->lags.series.columns * rc_lags_each(&j->lags);
    size_t count = rc_regression_groups(rc_rows_total(rows), j->recording.states.columns, targets);
    rc_rows *groups;
    rc_moments moments;
    if (targets > RC_MOST_TARGETS)
        return RC_FAIL(RC_ERROR_LIMIT, "the lags of all channels make %zu targets; the limit is %d",
                       targets, RC_MOST_TARGETS);
    RC_TRY(repeats->places ? rc_group_repeats(&j->arena, rows, repeats, count, &groups)
                           : rc_group_rows(&j->arena, rows, count, &groups));
    RC_TRY(
        rc_whiten(&j->arena, j->recording.states, groups, count, true, j->options, &j->whitening));
    RC_TRY(rc_lag_moments(&j->arena, &j->whitening, &j->lags, j->options, &moments));
    return rc_regress(&j->arena, &j->whitening, &moments, true, white && !repeats->places,
                      j->options, &j->fit);
}

static rc_status fit_in_sample(job *j, bool white, rc_buffer weights) {
    RC_TRY(regress(j, j->rows, white));
    size_t rank = j->whitening.rank;
    rc_multiply(weights, rc_row_major(j->fit.coordinates, weights.rows, rank),
                rc_transposed(rc_row_major(j->whitening.weights, weights.columns, rank)));
    return RC_SUCCESS;
}

static rc_status score_held_out(job *j, rc_buffer weights) {
    size_t total = rc_rows_total(j->rows), tested = (size_t)(j->options->test_share * total + 0.5);
    rc_rows training, test;
    RC_TRY(rc_check_samples(total - tested, j->recording.states.columns, j->recording.states.rows));
    if (tested < 3)
        return RC_FAIL(RC_ERROR_DATA, "too few samples: the test share holds %zu rows", tested);
    RC_TRY(rc_slice_rows(&j->arena, j->rows, 0, total - tested, &training));
    RC_TRY(rc_slice_rows(&j->arena, j->rows, total - tested, total, &test));
    RC_TRY(regress(j, training, true));
    RC_TRY(rc_ridge_weights(&j->arena, &j->whitening,
                            rc_row_major(j->fit.coordinates, weights.rows, j->whitening.rank),
                            j->options->ridge, weights));
    j->fit.influences = NULL, j->fit.floor = 1 / (tested - 1.0), j->fit.freedom = 1;
    j->whitening.rows = total;
    return rc_score_readouts(&j->arena, j->recording.states, test, &j->lags, rc_readable(weights),
                             j->options, j->fit.raw);
}

static rc_status measure(job *j, const rc_input *input, rc_array states, rc_capacity *result) {
    rc_bounds bounds;
    rc_buffer weights;
    RC_TRY(rc_study_recording(&j->arena, input, states, &j->recording));
    RC_TRY(choose_lags(j));
    RC_TRY(rc_usable_rows(&j->arena, rc_trials_of(input), states, j->lags.lags, j->lags.horizon,
                          j->options, &j->rows));
    RC_TRY(rc_unit_bounds(j->recording.repeats.distinct, j->lags.lags, &bounds));
    RC_TRY(rc_begin_readouts(result, &j->lags, states.columns, &weights));
    RC_TRY(j->options->estimator == RC_ESTIMATOR_HELD_OUT
               ? score_held_out(j, weights)
               : fit_in_sample(j, !bounds.length, weights));
    rc_describe_states(result, &j->whitening, states.columns, rc_lead(j->options, j->lags.lags));
    rc_describe_input(result, &j->recording);
    rc_finish_readouts(result, &j->lags, &j->recording.frame, j->whitening.center, j->fit.means);
    return rc_fill_memory(result, &j->fit, &j->lags, &bounds, j->options);
}

rc_status rc_capacity_memory(rc_capacity **capacity, const rc_input *input, const rc_array *states,
                             const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    RC_TRY(rc_check_recording(input, states));
    RC_TRY(rc_result_create(capacity));
    job j = {.options = rc_options_or_defaults(options)};
    rc_status status = measure(&j, input, *states, *capacity);
    rc_arena_free(&j.arena);
    return rc_result_finish(capacity, status);
}
