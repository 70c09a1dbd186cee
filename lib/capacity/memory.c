/* Memory and forecasting capacities of a recording (Gonon, Grigoryeva and Ortega 2020, Definition
 * 3.1). All lags share one set of rows, so the states are whitened once. */
#include "capacity/curves.h"
#include "capacity/interval.h"
#include "capacity/measure.h"
#include "capacity/surrogate.h"
#include "estimate/average.h"
#include "estimate/ridge.h"

typedef struct {
    rc_arena *arena;
    const rc_options *options;
    const rc_recording *recording;
    rc_lags lags;
    rc_rows rows;
    rc_whitening whitening;
    rc_regression fit;
} job;

static rc_status choose_lags(job *j) {
    j->lags = (rc_lags){j->recording->centred, j->options->horizon, j->options->lags};
    if (j->lags.lags != RC_UNSET && j->lags.horizon != RC_UNSET)
        return RC_SUCCESS;
    rc_bounds bounds;
    RC_TRY(rc_unit_bounds(j->recording->independent.distinct, 0, &bounds));
    /* White input cannot be forecast, and every lag of a periodic one can: one lag shows either. */
    bool endless = rc_first_finding(j->recording, RC_FAULT_PERIODIC);
    if ((!bounds.length || endless) && j->lags.horizon == RC_UNSET)
        j->lags.horizon = 1;
    rc_lags cover = j->lags;
    if (j->lags.lags == RC_UNSET || j->lags.horizon == RC_UNSET)
        RC_TRY(rc_choose_lags(j->arena, j->recording, bounds.gershgorin,
                              j->lags.horizon == RC_UNSET, &cover));
    j->lags.lags = j->lags.lags == RC_UNSET ? cover.lags : j->lags.lags;
    j->lags.horizon = j->lags.horizon == RC_UNSET ? cover.horizon : j->lags.horizon;
    return RC_SUCCESS;
}

static rc_status regress(job *j, rc_rows rows, bool white) {
    const rc_recording *r = j->recording;
    size_t targets = j->lags.series.columns * rc_lags_each(&j->lags);
    size_t count = rc_regression_groups(rc_rows_total(rows), r->states.columns, targets);
    rc_rows *groups;
    rc_moments moments;
    if (targets > RC_MOST_TARGETS)
        return RC_FAIL(RC_ERROR_LIMIT, "the lags of all channels make %zu targets; the limit is %d",
                       targets, RC_MOST_TARGETS);
    RC_TRY(rc_independent_groups(j->arena, r, rows, count, &groups));
    RC_TRY(rc_whiten(j->arena, r->states, groups, count, true, j->options, &j->whitening));
    RC_TRY(rc_lag_moments(j->arena, &j->whitening, &j->lags, j->options, &moments));
    return rc_regress(j->arena, &j->whitening, &moments, true, white && !r->independent.places,
                      j->options, &j->fit);
}

static rc_status fit_in_sample(job *j, bool white, rc_buffer weights) {
    RC_TRY(regress(j, j->rows, white));
    RC_TRY(rc_correct_by_surrogate(j->arena, j->recording, &j->whitening, rc_lags_each(&j->lags),
                                   &j->fit));
    size_t rank = j->whitening.rank;
    rc_multiply(weights, rc_row_major(j->fit.coordinates, weights.rows, rank),
                rc_transposed(rc_row_major(j->whitening.weights, weights.columns, rank)));
    return RC_SUCCESS;
}

/* The last rows are tested on; with repeats, all the repeats of the last distinct rows. */
static rc_status hold_out(job *j, rc_rows *training, rc_rows *test) {
    size_t total = rc_rows_total(j->rows), tested = (size_t)(j->options->test_share * total + 0.5);
    if (j->recording->independent.places)
        return rc_split_repeats(j->arena, j->rows, &j->recording->independent, total - tested,
                                training, test);
    RC_TRY(rc_slice_rows(j->arena, j->rows, 0, total - tested, training));
    return rc_slice_rows(j->arena, j->rows, total - tested, total, test);
}

static rc_status score_held_out(job *j, rc_buffer weights) {
    rc_array states = j->recording->states;
    rc_rows training, test;
    RC_TRY(hold_out(j, &training, &test));
    size_t tested = rc_rows_total(test);
    RC_TRY(rc_check_samples(rc_rows_total(training), states.columns, states.rows));
    if (tested < 3)
        return RC_FAIL(RC_ERROR_DATA, "too few samples: the test share holds %zu rows", tested);
    RC_TRY(regress(j, training, true));
    RC_TRY(rc_ridge_weights(j->arena, &j->whitening,
                            rc_row_major(j->fit.coordinates, weights.rows, j->whitening.rank),
                            j->options->ridge, weights));
    j->fit.influences = NULL;
    j->fit.floor = 1 / (tested - 1.0);
    j->fit.freedom = 1;
    j->whitening.rows += tested;
    return rc_score_readouts(j->arena, states, test, &j->lags, rc_readable(weights), j->options,
                             j->fit.raw);
}

static rc_status estimate(rc_arena *arena, const rc_recording *r, rc_capacity *result) {
    job j = {arena, r->options, r};
    rc_bounds bounds;
    rc_buffer weights;
    RC_TRY(choose_lags(&j));
    RC_TRY(rc_usable_rows(arena, r, j.lags.lags, j.lags.horizon, &j.rows));
    RC_TRY(rc_unit_bounds(r->independent.distinct, j.lags.lags, &bounds));
    RC_TRY(rc_begin_readouts(result, &j.lags, r->states.columns, &weights));
    RC_TRY(r->options->estimator == RC_ESTIMATOR_HELD_OUT
               ? score_held_out(&j, weights)
               : fit_in_sample(&j, !bounds.length, weights));
    rc_describe_states(result, &j.whitening, r->states.columns, rc_max(r->washout, j.lags.lags));
    RC_TRY(rc_fill_memory(result, &j.fit, &j.lags, &bounds, r->options));
    if (rc_first_finding(r, RC_FAULT_DEPENDENT))
        RC_TRY(rc_mix_channels(result, r->mixture, &j.lags, &j.fit, r->options));
    rc_finish_readouts(result, &j.lags, &r->frame, j.whitening.center, j.fit.means);
    return j.fit.corrects ? rc_extend_to_all_lags(result, r, &bounds) : RC_SUCCESS;
}

rc_status rc_capacity_memory(rc_capacity **capacity, const rc_input *input, const rc_array *states,
                             const rc_options *options) {
    options = rc_options_or_defaults(options);
    return rc_measure_input(capacity, input, states, options->lags != RC_UNSET, estimate, options);
}
