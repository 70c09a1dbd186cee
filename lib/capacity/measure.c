#include "capacity/measure.h"

#include "capacity/channels.h"
#include "capacity/findings.h"
#include "capacity/parts.h"
#include "capacity/recording.h"
#include "capacity/terms.h"
#include "recording/examine.h"

#include <stdio.h>

static rc_status examine_and_estimate(rc_recording *r, const rc_fold *fold, const void *context,
                                      rc_capacity *result) {
    (void)fold;
    rc_estimate estimate = *(const rc_estimate *)context;
    RC_TRY(rc_check_by_channel(r->options, r->states.columns));
    RC_TRY(rc_check_samples(r->states.rows, r->states.columns, r->states.rows));
    RC_TRY(rc_examine(r));
    rc_arena mark = *r->arena;
    RC_TRY(estimate(r->arena, r, result));
    rc_arena_rewind(r->arena, mark);
    RC_TRY(rc_compare_parts(r, estimate, result));
    if (!rc_first_finding(r, RC_FAULT_DRIFT))
        rc_note_unexplained(result);
    return rc_rate_channels(r, result);
}

/* The message of a folded trace's refusal counts steps, and its finding counts samples. A
 * trace that was not folded may be the cause of the refusal. */
static rc_status refuse_in_steps(const rc_fold *fold) {
    bool found = rc_error_finding();
    rc_finding finding = found ? rc_unfold_finding(fold, *rc_error_finding()) : (rc_finding){0};
    char cause[512];
    snprintf(cause, sizeof cause, "%s", rc_error_message());
    if (fold->folded)
        rc_set_message("%s (the trace was folded, so a row is a step of %.6g samples)", cause,
                       fold->hold);
    else
        rc_set_message("%s. %s", cause, fold->note);
    if (found)
        rc_set_finding(finding);
    return RC_ERROR_DATA;
}

static rc_status measure(rc_recording *r, const rc_unfolded *given, rc_study study,
                         const void *context, rc_capacity *result) {
    rc_fold fold;
    RC_TRY(rc_fold_trace(r->arena, given, r->options, &fold));
    r->series = fold.series;
    r->states = fold.states;
    r->trials = fold.trials;
    if (fold.folded) {
        result->figures[RC_FIGURE_HOLD] = fold.hold;
        result->figures[RC_FIGURE_LATENCY] = fold.latency;
        result->figures[RC_FIGURE_NODES] = (double)fold.nodes;
    }
    if (*fold.note)
        rc_result_note(result, 0, "%s", fold.note);
    RC_TRY(rc_check_states(&r->states, r->series.rows, "input"));
    rc_status status = study(r, &fold, context, result);
    if (status == RC_ERROR_DATA && *fold.note)
        return refuse_in_steps(&fold);
    RC_TRY(status);
    for (size_t i = 0; i < r->finding_count; i++)
        r->findings[i] = rc_unfold_finding(&fold, r->findings[i]);
    return rc_report_findings(result, r->findings, r->finding_count);
}

rc_status rc_study_recording(rc_capacity **capacity, const rc_unfolded *given, bool lags_given,
                             rc_study study, const void *context, const rc_options *options) {
    RC_TRY(rc_result_create(capacity));
    rc_arena arena = {0};
    rc_recording r = {&arena, options, .supplied = given->targets, .lags_given = lags_given};
    rc_status status = measure(&r, given, study, context, *capacity);
    rc_arena_free(&arena);
    return rc_result_finish(capacity, status);
}

rc_status rc_measure(rc_capacity **capacity, const rc_unfolded *given, bool lags_given,
                     rc_estimate estimate, const rc_options *options) {
    return rc_study_recording(capacity, given, lags_given, examine_and_estimate, &estimate,
                              options);
}

rc_status rc_pair_input(const rc_input *input, const rc_array *states, rc_unfolded *given) {
    RC_REQUIRE(input);
    if (input->kind != RC_INPUT_RECORDING)
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "the input must be the recording that drove the states, not a process");
    RC_TRY(rc_check_shape(states, "states"));
    *given = (rc_unfolded){rc_series_of(input), *states, rc_trials_of(input)};
    return RC_SUCCESS;
}

rc_status rc_measure_input(rc_capacity **capacity, const rc_input *input, const rc_array *states,
                           bool lags_given, rc_estimate estimate, const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    rc_unfolded given;
    RC_TRY(rc_pair_input(input, states, &given));
    return rc_measure(capacity, &given, lags_given, estimate, options);
}
