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
    rc_whitening directions, whitening; /* the first are kept from choosing the lags */
    rc_regression fit;
} memory_fit;

static rc_status choose_lags(memory_fit *memory) {
    memory->lags =
        (rc_lags){memory->recording->centred, memory->options->horizon, memory->options->lags};
    if (memory->lags.lags != RC_UNSET && memory->lags.horizon != RC_UNSET)
        return RC_SUCCESS;
    rc_bounds bounds;
    RC_TRY(rc_unit_bounds(memory->recording->independent.distinct, 0, &bounds));
    /* White input cannot be forecast, and every lag of a periodic one can: one lag shows either. */
    bool endless = rc_first_finding(memory->recording, RC_FAULT_PERIODIC);
    if ((!bounds.length || endless) && memory->lags.horizon == RC_UNSET)
        memory->lags.horizon = 1;
    rc_lags cover = memory->lags;
    if (memory->lags.lags == RC_UNSET || memory->lags.horizon == RC_UNSET)
        RC_TRY(rc_choose_lags(memory->arena, memory->recording, bounds.gershgorin,
                              memory->lags.horizon == RC_UNSET, &cover, &memory->directions));
    memory->lags.lags = memory->lags.lags == RC_UNSET ? cover.lags : memory->lags.lags;
    memory->lags.horizon = memory->lags.horizon == RC_UNSET ? cover.horizon : memory->lags.horizon;
    return RC_SUCCESS;
}

static rc_status regress(memory_fit *memory, rc_rows rows, bool white) {
    const rc_recording *r = memory->recording;
    size_t targets = memory->lags.series.columns * rc_lags_each(&memory->lags);
    size_t count = rc_regression_groups(rc_rows_total(rows), r->states.columns, targets);
    rc_rows *groups;
    rc_moments moments;
    if (targets > RC_MOST_TARGETS)
        return RC_FAIL(RC_ERROR_LIMIT, "the lags of all channels make %zu targets; the limit is %d",
                       targets, RC_MOST_TARGETS);
    RC_TRY(rc_independent_groups(memory->arena, r, rows, count, &groups));
    RC_TRY(rc_whiten_fewer(memory->arena, r->states, groups, count, &memory->directions,
                           memory->options, &memory->whitening));
    RC_TRY(rc_lag_moments(memory->arena, &memory->whitening, &memory->lags, memory->options,
                          &moments));
    return rc_regress(memory->arena, &memory->whitening, &moments, true,
                      white && !r->independent.places, memory->options, &memory->fit);
}

static rc_status fit_in_sample(memory_fit *memory, bool white, rc_buffer weights) {
    RC_TRY(regress(memory, memory->rows, white));
    RC_TRY(rc_correct_by_surrogate(memory->arena, memory->recording, &memory->whitening,
                                   rc_lags_each(&memory->lags), &memory->fit));
    size_t rank = memory->whitening.rank;
    rc_multiply(weights, rc_row_major(memory->fit.coordinates, weights.rows, rank),
                rc_transposed(rc_row_major(memory->whitening.weights, weights.columns, rank)));
    return RC_SUCCESS;
}

/* The last rows are tested on; with repeats, all the repeats of the last distinct rows. */
static rc_status hold_out(memory_fit *memory, rc_rows *training, rc_rows *test) {
    size_t total = rc_rows_total(memory->rows),
           tested = (size_t)(memory->options->test_share * total + 0.5);
    if (memory->recording->independent.places)
        return rc_split_repeats(memory->arena, memory->rows, &memory->recording->independent,
                                total - tested, training, test);
    RC_TRY(rc_slice_rows(memory->arena, memory->rows, 0, total - tested, training));
    return rc_slice_rows(memory->arena, memory->rows, total - tested, total, test);
}

static rc_status score_held_out(memory_fit *memory, rc_buffer weights) {
    enum {
        FEWEST_TESTED = 3 /* two rows are always perfectly correlated */
    };
    rc_array states = memory->recording->states;
    rc_rows training, test;
    RC_TRY(hold_out(memory, &training, &test));
    size_t tested = rc_rows_total(test);
    RC_TRY(rc_check_samples(rc_rows_total(training), states.columns, states.rows));
    if (tested < FEWEST_TESTED)
        return RC_FAIL(RC_ERROR_DATA, "too few samples: the test share holds %zu rows", tested);
    RC_TRY(regress(memory, training, true));
    RC_TRY(rc_ridge_weights(
        memory->arena, &memory->whitening,
        rc_row_major(memory->fit.coordinates, weights.rows, memory->whitening.rank),
        memory->options->ridge, weights));
    memory->fit.influences = NULL;
    memory->fit.floor = 1 / (tested - 1.0);
    memory->fit.freedom = 1;
    memory->whitening.rows += tested;
    return rc_score_readouts(memory->arena, states, test, &memory->lags, rc_readable(weights),
                             memory->options, memory->fit.raw);
}

static rc_status estimate(rc_arena *arena, const rc_recording *r, rc_capacity *result) {
    memory_fit memory = {arena, r->options, r};
    rc_bounds bounds;
    rc_buffer weights;
    RC_TRY(choose_lags(&memory));
    RC_TRY(rc_usable_rows(arena, r, memory.lags.lags, memory.lags.horizon, &memory.rows));
    RC_TRY(rc_unit_bounds(r->independent.distinct, memory.lags.lags, &bounds));
    RC_TRY(rc_begin_readouts(result, &memory.lags, r->states.columns, &weights));
    RC_TRY(r->options->estimator == RC_ESTIMATOR_HELD_OUT
               ? score_held_out(&memory, weights)
               : fit_in_sample(&memory, !bounds.length, weights));
    rc_describe_states(result, &memory.whitening, r->states.columns,
                       rc_max(r->washout, memory.lags.lags));
    RC_TRY(rc_fill_memory(result, &memory.fit, &memory.lags, &bounds, r->options));
    if (rc_first_finding(r, RC_FAULT_DEPENDENT))
        RC_TRY(rc_mix_channels(result, r->mixture, &memory.lags, &memory.fit, r->options));
    rc_finish_readouts(result, &memory.lags, &r->frame, memory.whitening.center, memory.fit.means);
    return memory.fit.corrects ? rc_extend_to_all_lags(result, r, &bounds) : RC_SUCCESS;
}

rc_status rc_capacity_memory(rc_capacity **capacity, const rc_input *input, const rc_array *states,
                             const rc_options *options) {
    options = rc_options_or_defaults(options);
    return rc_measure_input(capacity, input, states, options->lags != RC_UNSET, estimate, options);
}
