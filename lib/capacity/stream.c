/* A chunk goes through the steps of a batch estimate, and is then summarised. The merged summaries
 * give back an estimate, which fills the result as that of a batch does. */
#include "capacity/stream.h"

#include "base/arguments.h"
#include "capacity/curves.h"
#include "capacity/findings.h"
#include "capacity/interval.h"
#include "capacity/parts.h"
#include "capacity/surrogate.h"
#include "capacity/terms.h"
#include "estimate/chunks.h"
#include "input/independence.h"
#include "input/polynomials.h"
#include "recording/channels.h"
#include "recording/examine.h"

#include <math.h>
#include <string.h>

enum {
    GROUPS = 8 /* of each chunk's jackknife */
};

rc_status rc_plan_memory(rc_plan *plan) {
    if (plan->options.lags == RC_UNSET)
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "a stream cannot look ahead to choose its lags: set them");
    plan->delay = plan->options.lags;
    plan->horizon = plan->options.horizon == RC_UNSET ? 0 : plan->options.horizon;
    plan->targets = plan->channels * (plan->horizon + plan->delay + 1);
    return rc_check_count(plan->targets, RC_MOST_TARGETS, "targets");
}

rc_status rc_plan_ipc(rc_arena *arena, rc_plan *plan) {
    const rc_options *options = &plan->options;
    bool classical = options->basis == RC_BASIS_LEGENDRE || options->basis == RC_BASIS_HERMITE;
    if (!options->degrees || (classical && !(options->scale > 0)))
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "a stream cannot look ahead to choose its targets: set the "
                       "maximum delays, and give a Legendre or Hermite basis its center and scale");
    if (options->definition != RC_DEFINITION_COVARIANCE ||
        options->significance == RC_SIGNIFICANCE_JOINT ||
        options->significance == RC_SIGNIFICANCE_SURROGATES ||
        options->basis == RC_BASIS_CATEGORICAL || options->time_variant)
        return RC_FAIL(RC_ERROR_UNSUPPORTED,
                       "a stream offers the covariance definition only, and no joint fit or "
                       "surrogates, categorical basis or time-variant targets");
    RC_TAKE(arena, plan->basis, plan->channels, 1);
    for (size_t c = 0; c < plan->channels; c++)
        plan->basis[c].degrees = RC_MOST_DEGREE;
    plan->options.basis = classical ? options->basis : RC_BASIS_EMPIRICAL;
    plan->pool = (rc_pool){arena, plan->basis, plan->channels};
    RC_TRY(rc_pool_add_window(&plan->pool, options));
    for (size_t i = 0; i < plan->pool.count; i++)
        plan->targets += plan->pool.entries[i].shape.delays;
    plan->delay = rc_window_reach(options);
    return RC_SUCCESS;
}

void rc_history_add_finding(rc_history *history, rc_finding finding) {
    if (history->finding_count++ < RC_STREAM_FINDINGS)
        history->findings[history->finding_count - 1] = finding;
}

void rc_history_merge(rc_history *history, const rc_history *other) {
    size_t all = history->finding_count + other->finding_count;
    history->bounds = history->looked ? history->bounds : other->bounds;
    history->looked |= other->looked;
    for (size_t i = 0; i < rc_min(other->finding_count, RC_STREAM_FINDINGS); i++)
        rc_history_add_finding(history, other->findings[i]);
    history->finding_count = all;
    history->washout = rc_max(history->washout, other->washout);
    if (!history->unfit_rows)
        memcpy(history->unfit_cause, other->unfit_cause, sizeof other->unfit_cause);
    history->unfit_rows += other->unfit_rows;
    for (rc_curve curve = RC_CURVE_MEMORY; curve <= RC_CURVE_FORECAST; curve++) {
        history->curves[curve].totals += other->curves[curve].totals;
        history->curves[curve].variances += other->curves[curve].variances;
    }
}

static rc_status refuse_repeats(const rc_recording *r, size_t first) {
    const rc_finding *repeats = rc_first_finding(r, RC_FAULT_REPEATS);
    if (!repeats || repeats->end <= first || !rc_heeds_faults(r->options))
        return RC_SUCCESS;
    return RC_FAIL(RC_ERROR_DATA,
                   "the input repeats itself, which a stream cannot allow for: measure "
                   "the trials together in one batch, or take the raw estimator");
}

static rc_status find_repeats(rc_recording *r, size_t first) {
    RC_TAKE(r->arena, r->marks, r->series.rows, 1);
    for (size_t t = 0; t < r->series.rows; t++)
        for (size_t c = 0; c < r->series.columns; c++)
            r->marks[t] |= rc_is_missing(RC_AT(r->series, t, c)) ? RC_MARK_SERIES : 0;
    RC_TRY(rc_list_usable(r));
    rc_status status = rc_examine_input(r);
    return status == RC_ERROR_DATA ? RC_SUCCESS /* constant so far */
           : status                ? status
                                   : refuse_repeats(r, first);
}

rc_status rc_check_no_repeats(const rc_plan *plan, rc_array series, rc_trials trials,
                              size_t first) {
    rc_arena arena = {0};
    rc_recording r = {&arena, &plan->options, series, .trials = trials, .lags_given = true};
    rc_status status = find_repeats(&r, first);
    rc_arena_free(&arena);
    return status;
}

static rc_status take_first_look(const rc_plan *plan, rc_recording *r, rc_history *history) {
    RC_TRY(rc_examine_input(r));
    RC_TRY(refuse_repeats(r, 0));
    if (rc_first_finding(r, RC_FAULT_DEPENDENT))
        return RC_FAIL(RC_ERROR_DATA,
                       "the input channels are correlated, which a stream cannot allow for: push "
                       "independent combinations of them, or measure them in one batch");
    history->looked = true;
    return rc_unit_bounds(r->repeats.distinct, plan->delay, &history->bounds);
}

static rc_status summarise_lags(rc_arena *arena, const rc_plan *plan, const rc_recording *r,
                                rc_rows rows, rc_history *history, rc_summary *s) {
    rc_lags lags = {.horizon = plan->horizon, .lags = plan->delay};
    rc_frame frame;
    rc_rows *groups;
    rc_whitening w;
    rc_moments moments;
    rc_regression fit;
    rc_buffer centred;
    RC_TRY(rc_normalise(arena, r->series, r->whole, &frame, &centred));
    lags.series = rc_readable(centred);
    RC_TRY(rc_group_rows(arena, rows, GROUPS, &groups));
    RC_TRY(rc_whiten(arena, r->states, groups, GROUPS, true, &plan->options, &w));
    RC_TRY(rc_lag_moments(arena, &w, &lags, &plan->options, &moments));
    RC_TRY(rc_regress(arena, &w, &moments, true, true, &plan->options, &fit));
    for (rc_curve curve = RC_CURVE_MEMORY; curve <= RC_CURVE_FORECAST; curve++) {
        rc_total total = rc_sum_lags(&fit, &lags, curve);
        history->curves[curve].totals += total.value * w.rows;
        history->curves[curve].variances += pow(total.error * w.rows, 2);
    }
    return rc_summarise_regression(arena, &w, plan->states, &fit, &frame, rc_lags_each(&lags), s);
}

/* A declared law is checked on each chunk that is long enough to tell. Without one, each chunk has
 * the polynomials of its own values, whose errors then average out. */
static rc_status fit_basis(rc_arena *arena, const rc_plan *plan, const rc_recording *r, bool first,
                           rc_polynomials *basis) {
    enum {
        ENOUGH_TO_TELL = 1000
    };
    const rc_options *options = &plan->options;
    size_t rows = rc_rows_total(r->whole);
    bool fitted = first || rows >= ENOUGH_TO_TELL || !(options->scale > 0);
    double *values;
    RC_TAKE(arena, values, rows, plan->channels);
    if (fitted)
        RC_TRY(rc_check_varies(r->series, r->whole, "input channel"));
    for (size_t c = 0, at = 0; c < plan->channels; c++) {
        rc_basis family;
        for (rc_tile tile = {0}; rc_next_tile(r->whole, rows, &tile); at += tile.count)
            memcpy(values + at, &RC_AT(r->series, tile.first, c), tile.count * sizeof *values);
        basis[c] = rc_classical_polynomials(options->basis, options->center, options->scale);
        if (fitted)
            RC_TRY(rc_fit_polynomials(values + c * rows, rows, options->degrees, options, &basis[c],
                                      &family));
    }
    if (first)
        RC_TRY(rc_check_independence(basis, plan->channels, rows,
                                     (rc_rows){&(rc_span){0, rows, 0, rows}, 1},
                                     rc_product_reach(options)));
    for (size_t c = 0; c < plan->channels; c++)
        basis[c].series = &RC_AT(r->series, 0, c);
    return RC_SUCCESS;
}

static rc_status summarise_polynomials(rc_arena *arena, const rc_plan *plan, const rc_recording *r,
                                       rc_rows rows, bool first, rc_summary *s) {
    rc_polynomials *basis;
    RC_TAKE(arena, basis, plan->channels, 1);
    RC_TRY(fit_basis(arena, plan, r, first, basis));
    return rc_summarise_scan(arena, &plan->pool, basis, r->states, rows, &plan->options, s);
}

/* What two chunks find in the rows that they share is joined in the report. */
static void keep_findings(const rc_recording *r, rc_chunk chunk, rc_history *history) {
    for (size_t i = 0; i < r->finding_count; i++) {
        rc_finding found = r->findings[i];
        found.first += chunk.start;
        found.end += chunk.start;
        rc_history_add_finding(history, found);
    }
    history->washout = rc_max(history->washout, r->washout);
}

rc_status rc_summarise_chunk(rc_arena *arena, const rc_plan *plan, rc_chunk chunk,
                             rc_history *history, rc_summary *summary) {
    rc_options options = plan->options;
    size_t starts[] = {0, chunk.series.rows};
    options.washout = options.washout == RC_UNSET ? RC_UNSET : 0; /* its rows never get here */
    rc_recording r = {arena, &options, chunk.series, chunk.states, {starts, 1}, .lags_given = true};
    rc_rows rows;
    RC_TRY(rc_examine_chunk(&r, !chunk.start));
    RC_TRY(rc_rows_with_lags(arena, &r, plan->delay, plan->horizon, &rows));
    bool first = !history->looked;
    if (first && rows.count &&
        rc_check_varies(chunk.series, r.whole, "input channel") == RC_SUCCESS)
        RC_TRY(take_first_look(plan, &r, history));
    keep_findings(&r, chunk, history);
    if (!rows.count)
        return rc_summary_take(arena, plan->states, plan->targets, 0, summary);
    return plan->basis ? summarise_polynomials(arena, plan, &r, rows, first, summary)
                       : summarise_lags(arena, plan, &r, rows, history, summary);
}

static void describe_states(rc_capacity *result, const rc_plan *plan, const rc_whitening *w,
                            const rc_history *history) {
    rc_describe_states(result, w, plan->states,
                       rc_max(history->washout, rc_unused_rows(plan) + plan->delay));
}

/* The chunks stand for the groups of a jackknife, and for the stretches that show a drift. */
static void compare_chunks(const rc_plan *plan, size_t rows, const rc_regression *fit,
                           rc_history *history, rc_capacity *result) {
    for (rc_curve curve = RC_CURVE_MEMORY; curve <= RC_CURVE_FORECAST; curve++)
        result->curves[curve].total_error = sqrt(history->curves[curve].variances) / rows;
    if (fit->corrects)
        rc_set_lag_intervals(result, GROUPS * rc_divide_up(rows, RC_LEAST_CHUNK), &history->bounds);
    const rc_points *memory = &result->curves[RC_CURVE_MEMORY];
    double apart = history->curves[RC_CURVE_MEMORY].totals / rows;
    if (rc_makes_repairs(&plan->options) &&
        rc_shows_drift(apart - memory->total, memory->total_error, apart))
        rc_history_add_finding(history,
                               (rc_finding){RC_FAULT_DRIFT, RC_SIDE_BOTH, 0, rows, -1, apart});
}

static rc_status read_memory(rc_arena *arena, const rc_plan *plan, const rc_summary *s,
                             rc_history *history, rc_capacity *result) {
    rc_lags lags = {{.columns = plan->channels}, plan->horizon, plan->delay};
    rc_whitening w;
    rc_regression fit;
    rc_buffer weights;
    RC_TRY(rc_regress_summary(arena, s, !history->bounds.length, &plan->options, &w, &fit));
    describe_states(result, plan, &w, history);
    RC_TRY(rc_begin_readouts(result, &lags, s->states, &weights));
    rc_multiply(weights, rc_row_major(fit.coordinates, s->targets, w.rank),
                rc_transposed(rc_row_major(w.weights, s->states, w.rank)));
    rc_finish_readouts(result, &lags, NULL, w.center, fit.means);
    RC_TRY(rc_fill_memory(result, &fit, &lags, &history->bounds, &plan->options));
    compare_chunks(plan, s->rows, &fit, history, result);
    for (rc_curve curve = RC_CURVE_MEMORY; curve <= RC_CURVE_FORECAST; curve++)
        rc_allow_for_leftover(&w, &fit, plan->channels, &result->curves[curve]);
    if (!plan->horizon)
        result->curves[RC_CURVE_FORECAST] = rc_no_points;
    return RC_SUCCESS;
}

static rc_status read_ipc(rc_arena *arena, const rc_plan *plan, const rc_summary *s,
                          const rc_history *history, rc_capacity *result) {
    rc_whitening w;
    rc_ipc ipc;
    RC_TRY(rc_ipc_start(arena, plan->basis, plan->channels, 0, &plan->options, &ipc));
    RC_TRY(rc_judge_summary(arena, s, &w, &ipc));
    describe_states(result, plan, &w, history);
    if (ipc.ledger.unexamined)
        rc_result_note(result, RC_LIMIT_SAMPLES,
                       "%zu heavy-tailed targets are left out, because a stream cannot "
                       "tell them from chance. More rows, or a batch estimate, can.",
                       ipc.ledger.unexamined);
    RC_TRY(rc_fill_ipc(result, &ipc, plan->options.basis));
    rc_note_unexplained(result);
    return RC_SUCCESS;
}

rc_status rc_read_summary(rc_arena *arena, const rc_plan *plan, const rc_summary *summary,
                          const rc_history *past, rc_capacity *result) {
    rc_history history = *past;
    if (!history.looked)
        return RC_FAIL(RC_ERROR_DATA, "an input channel has been constant so far");
    RC_TRY(plan->basis ? read_ipc(arena, plan, summary, &history, result)
                       : read_memory(arena, plan, summary, &history, result));
    if (history.unfit_rows)
        rc_result_note(result, 0, "Set aside %zu rows that could not be measured: %s.",
                       history.unfit_rows, history.unfit_cause);
    if (history.finding_count > RC_STREAM_FINDINGS)
        rc_result_note(result, 0, "Only the first %d of %zu findings are listed and counted.",
                       RC_STREAM_FINDINGS, history.finding_count);
    return rc_report_findings(result, history.findings,
                              rc_min(history.finding_count, RC_STREAM_FINDINGS));
}
