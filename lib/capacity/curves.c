#include "capacity/curves.h"

#include "regress/chance.h"

#include <math.h>
#include <stdio.h>

/* Point i of a curve sums the targets first + i step + c channel_step over the channels c. */
typedef struct {
    size_t length, first, channels, channel_step;
    ptrdiff_t step;
} layout;

static rc_status fill_curve(rc_capacity *result, rc_curve curve, const rc_regression *fit,
                            layout at, bool corrected) {
    double all[RC_MOST_GROUPS] = {0};
    rc_points *points = &result->curves[curve];
    RC_TRY(rc_result_curve(result, curve, at.length, fit->influences));
    points->total = 0;
    for (size_t i = 0; i < at.length; i++) {
        double shares[RC_MOST_GROUPS] = {0};
        for (size_t c = 0; c < at.channels; c++) {
            size_t k = at.first + i * (size_t)at.step + c * at.channel_step;
            points->values[i] += corrected ? fit->corrected[k] : fit->raw[k];
            for (size_t g = 0; fit->influences && g < fit->groups; g++)
                shares[g] +=
                    fit->influences[k * fit->groups + g] / (corrected ? 1 - fit->floor : 1);
        }
        points->total += points->values[i];
        for (size_t g = 0; fit->influences && g < fit->groups; g++)
            all[g] += shares[g];
        if (fit->influences)
            points->errors[i] = rc_standard_error(shares, fit->groups);
    }
    if (fit->influences)
        points->total_error = rc_standard_error(all, fit->groups);
    return RC_SUCCESS;
}

/* What the sum of `channels` unrelated targets exceeds with probability p. */
static double chance_level(const rc_regression *fit, size_t channels, double p, bool corrected) {
    double freedom = fit->freedom * channels;
    double raw = fmin(fit->floor * rc_chi_squared_quantile(freedom, p) / freedom, 1);
    /* The jackknife adds 1 / (groups - 1) to the variance. */
    double widening = fit->groups > 1 ? sqrt(fit->groups / (fit->groups - 1.0)) : 1;
    return channels * (corrected ? widening * rc_corrected(raw, fit->floor) : raw);
}

static rc_status describe(rc_capacity *result, const rc_regression *fit, size_t channels,
                          const char *targets, const rc_options *options) {
    bool corrected = options->estimator == RC_ESTIMATOR_CORRECTED;
    if (corrected && fit->floor > 0.9)
        return RC_FAIL(RC_ERROR_DATA,
                       "too few independent samples: %g rows let %g state directions fit %.0f%% of "
                       "any target by chance",
                       result->figures[RC_FIGURE_ROWS], result->figures[RC_FIGURE_RANK],
                       100 * fit->floor);
    result->figures[RC_FIGURE_FLOOR] = fit->floor * channels;
    result->figures[RC_FIGURE_CHANCE] = chance_level(fit, channels, 0.01, corrected);
    const char *const estimators[] = {
        [RC_ESTIMATOR_CORRECTED] = "R^2 of a linear readout, with the finite-sample bias removed",
        [RC_ESTIMATOR_RAW] = "raw in-sample R^2 of a linear readout",
        [RC_ESTIMATOR_HELD_OUT] = "squared correlation of a ridge readout on held-out rows"};
    snprintf(result->method, sizeof result->method, "%s; %s", estimators[options->estimator],
             targets);
    if (corrected && fit->floor > 0.1)
        rc_result_note(result, RC_LIMIT_SAMPLES,
                       "The recording is short for so many states: chance alone fits %.0f%% of a "
                       "target. That is taken off, but leaves wide errors.",
                       100 * fit->floor);
    return RC_SUCCESS;
}

static bool ends_above(const rc_points *points, double level) {
    return points->length && points->values[points->length - 1] > fmax(level, 1e-4);
}

/* The mean lag of the points above a level, weighted by their capacities. */
static double mean_lag(const rc_points *points, double level) {
    double sum = 0, moment = 0;
    for (size_t lag = 0; lag < points->length; lag++)
        if (points->values[lag] > level)
            sum += points->values[lag], moment += (double)lag * points->values[lag];
    return sum > 0 ? moment / sum : 0;
}

static void note_memory(rc_capacity *result, const rc_regression *fit, size_t channels,
                        const rc_bounds *bounds, const rc_options *options) {
    const rc_points *memory = &result->curves[RC_CURVE_MEMORY];
    const rc_points *forecast = &result->curves[RC_CURVE_FORECAST];
    bool corrected = options->estimator == RC_ESTIMATOR_CORRECTED;
    double level = chance_level(fit, channels, 1e-4, corrected);
    if (ends_above(memory, level))
        rc_result_note(
            result, RC_LIMIT_LAGS,
            "The memory curve is still above chance at lag %zu, the last one measured, so "
            "its total falls short.",
            memory->length - 1);
    if (corrected && 20 * mean_lag(memory, level) > result->figures[RC_FIGURE_ROWS])
        rc_result_note(
            result, RC_LIMIT_SAMPLES,
            "The recording is short for a memory of about %.0f steps, so the total may read low.",
            mean_lag(memory, level));
    if (bounds->length && ends_above(forecast, level))
        rc_result_note(result, RC_LIMIT_LAGS,
                       "The forecasting curve is still above chance at lag %zu, the last one "
                       "measured, so its total falls short.",
                       forecast->length);
    if (bounds->length)
        rc_result_note(result, RC_LIMIT_CORRELATED_INPUT,
                       "The input is correlated over %zu steps. The totals include its own memory, "
                       "and may exceed the rank.",
                       bounds->length);
    else if (bounds->gershgorin == 1 && forecast->length &&
             forecast->values[0] > fmax(3 * level, 0.05))
        rc_result_note(result, 0,
                       "The states forecast an input that has no correlation. Check that row t of "
                       "the states has seen row t of the input, and no later one.");
}

rc_status rc_fill_memory(rc_capacity *result, const rc_regression *fit, const rc_lags *lags,
                         const rc_bounds *bounds, const rc_options *options) {
    bool corrected = options->estimator == RC_ESTIMATOR_CORRECTED;
    size_t channels = lags->series.columns, each = rc_lags_each(lags);
    RC_TRY(describe(
        result, fit, channels,
        channels > 1 ? "summed over the input channels; memory from lag 0, forecasting from lag 1"
                     : "memory from lag 0, forecasting from lag 1",
        options));
    RC_TRY(fill_curve(result, RC_CURVE_MEMORY, fit,
                      (layout){lags->lags + 1, lags->horizon, channels, each, 1}, corrected));
    RC_TRY(fill_curve(result, RC_CURVE_FORECAST, fit,
                      (layout){lags->horizon, lags->horizon - 1, channels, each, -1}, corrected));
    double rank = result->figures[RC_FIGURE_RANK];
    result->figures[RC_FIGURE_TARGETS] = (double)(channels * each);
    result->figures[RC_FIGURE_SPECTRAL_BOUND] = rank * bounds->spectral;
    result->figures[RC_FIGURE_GERSHGORIN_BOUND] = rank * bounds->gershgorin;
    result->figures[RC_FIGURE_TOEPLITZ_BOUND] = rank * bounds->toeplitz;
    note_memory(result, fit, channels, bounds, options);
    return RC_SUCCESS;
}

rc_status rc_begin_readouts(rc_capacity *result, const rc_lags *lags, size_t states,
                            rc_buffer *weights) {
    size_t targets = lags->series.columns * rc_lags_each(lags);
    result->channels = lags->series.columns;
    RC_TAKE(&result->arena, result->readouts, targets, states + 1);
    *weights = (rc_buffer){result->readouts, targets, states, (ptrdiff_t)states + 1, 1};
    return RC_SUCCESS;
}

void rc_finish_readouts(rc_capacity *result, const rc_lags *lags, const rc_frame *frame,
                        const double *center, const double *means) {
    size_t states = (size_t)result->figures[RC_FIGURE_STATES], each = rc_lags_each(lags);
    for (size_t k = 0; k < result->channels * each; k++) {
        double *readout = result->readouts + k * (states + 1);
        readout[states] = means[k] - rc_dot(readout, center, states);
        for (size_t j = 0; frame && j <= states; j++)
            readout[j] /= frame->scale[k / each];
        readout[states] += frame ? frame->shift[k / each] : 0;
    }
}

rc_status rc_fill_targets(rc_capacity *result, const rc_regression *fit, size_t targets,
                          const rc_options *options) {
    RC_TRY(describe(result, fit, 1,
                    options->definition == RC_DEFINITION_COVARIANCE
                        ? "supplied targets, with an intercept"
                        : "supplied targets, uncentred",
                    options));
    result->kind = RC_KIND_TARGETS;
    result->figures[RC_FIGURE_TARGETS] = (double)targets;
    return fill_curve(result, RC_CURVE_TARGETS, fit, (layout){targets, 0, 1, 0, 1},
                      options->estimator == RC_ESTIMATOR_CORRECTED);
}
