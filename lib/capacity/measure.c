#include "capacity/measure.h"

#include "capacity/findings.h"
#include "capacity/parts.h"
#include "capacity/recording.h"
#include "capacity/terms.h"
#include "recording/examine.h"

static rc_status examine_and_estimate(rc_recording *r, rc_estimate estimate, rc_capacity *result) {
    RC_TRY(rc_check_states(&r->states, r->series.rows, "input"));
    RC_TRY(rc_check_samples(r->states.rows, r->states.columns, r->states.rows));
    RC_TRY(rc_examine(r));
    rc_arena mark = *r->arena;
    RC_TRY(estimate(r->arena, r, result));
    rc_arena_rewind(r->arena, mark);
    RC_TRY(rc_compare_parts(r, estimate, result));
    if (!rc_first_finding(r, RC_FAULT_DRIFT))
        rc_note_unexplained(result);
    return RC_SUCCESS;
}

static rc_status measure(rc_recording *r, const rc_unfolded *given, rc_estimate estimate,
                         rc_capacity *result) {
    rc_fold fold;
    RC_TRY(rc_fold_trace(r->arena, given, r->options, &fold));
    r->series = fold.series;
    r->states = fold.states;
    r->trials = fold.trials;
    if (fold.folded) {
        result->figures[RC_FIGURE_HOLD] = fold.hold;
        result->figures[RC_FIGURE_LATENCY] = fold.latency;
        result->figures[RC_FIGURE_NODES] = (double)fold.nodes;
        rc_result_note(result, 0, "%s", fold.note);
    }
    rc_status status = examine_and_estimate(r, estimate, result);
    if (status == RC_ERROR_DATA && rc_error_finding())
        rc_set_finding(rc_unfold_finding(&fold, *rc_error_finding()));
    RC_TRY(status);
    for (size_t i = 0; i < r->finding_count; i++)
        r->findings[i] = rc_unfold_finding(&fold, r->findings[i]);
    return rc_report_findings(result, r->findings, r->finding_count);
}

rc_status rc_measure(rc_capacity **capacity, const rc_unfolded *given, bool lags_given,
                     rc_estimate estimate, const rc_options *options) {
    RC_TRY(rc_result_create(capacity));
    rc_arena arena = {0};
    rc_recording r = {&arena, options, .supplied = given->targets, .lags_given = lags_given};
    rc_status status = measure(&r, given, estimate, *capacity);
    rc_arena_free(&arena);
    return rc_result_finish(capacity, status);
}

rc_status rc_measure_input(rc_capacity **capacity, const rc_input *input, const rc_array *states,
                           bool lags_given, rc_estimate estimate, const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    RC_REQUIRE(input);
    if (input->kind != RC_INPUT_RECORDING)
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "the input must be the recording that drove the states, not a process");
    RC_TRY(rc_check_shape(states, "states"));
    rc_unfolded given = {rc_series_of(input), *states, rc_trials_of(input)};
    return rc_measure(capacity, &given, lags_given, estimate, options);
}
