#include "capacity/curves.h"

#include "capacity/interval.h"
#include "regress/chance.h"

#include <math.h>
#include <stdio.h>

/* If chance fits more of a target than the first, the correction magnifies errors over tenfold and
 * the recording is refused. Above the second it is told. */
static const double most_floor = 0.9;
static const double notable_floor = 0.1;

/* How often an unrelated lag exceeds the level of chance that is reported. */
static const double false_alarms = 0.01;

/* How often it makes a curve seem cut short; and the least capacity that does. */
static const double false_endings = 1e-4;
static const double least_ending = 1e-4;

/* Point i of a curve sums the targets first + i step + c channel_step over the channels c. */
typedef struct {
    size_t length, first, channels, channel_step;
    ptrdiff_t step;
} layout;

static layout layout_of(const rc_lags *lags, rc_curve curve) {
    size_t channels = lags->series.columns, each = rc_lags_each(lags);
    return curve == RC_CURVE_MEMORY
               ? (layout){lags->lags + 1, lags->horizon, channels, each, 1}
               : (layout){lags->horizon, lags->horizon - 1, channels, each, -1};
}

/* The sum of `count` points from `first` on, with its error if the fit has influences. */
static rc_total sum_points(const rc_regression *fit, layout at, size_t first, size_t count) {
    double shares[RC_MOST_GROUPS] = {0}, sum = 0;
    for (size_t i = first; i < first + count; i++)
        for (size_t c = 0; c < at.channels; c++) {
            size_t k = at.first + i * (size_t)at.step + c * at.channel_step;
            sum += fit->corrects ? fit->corrected[k] : fit->raw[k];
            for (size_t g = 0; fit->influences && g < fit->groups; g++)
                shares[g] +=
                    fit->influences[k * fit->groups + g] / (fit->corrects ? 1 - fit->floor : 1);
        }
    return (rc_total){sum, fit->influences ? rc_standard_error(shares, fit->groups) : NAN};
}

rc_total rc_sum_lags(const rc_regression *fit, const rc_lags *lags, rc_curve curve) {
    layout at = layout_of(lags, curve);
    return sum_points(fit, at, 0, at.length);
}

static rc_status fill_curve(rc_capacity *result, rc_curve curve, const rc_regression *fit,
                            layout at) {
    rc_points *points = &result->curves[curve];
    RC_TRY(rc_result_curve(result, curve, at.length, fit->influences));
    if (curve != RC_CURVE_TARGETS)
        RC_TAKE(&result->arena, points->by_input, at.channels, at.length);
    for (size_t i = 0; i < at.length; i++) {
        rc_total point = sum_points(fit, at, i, 1);
        points->values[i] = point.value;
        if (points->errors)
            points->errors[i] = point.error;
        for (size_t c = 0; points->by_input && c < at.channels; c++)
            points->by_input[c * at.length + i] =
                (fit->corrects ? fit->corrected
                               : fit->raw)[at.first + i * (size_t)at.step + c * at.channel_step];
    }
    rc_total total = sum_points(fit, at, 0, at.length);
    points->total = total.value;
    points->total_error = total.error;
    return RC_SUCCESS;
}

/* What the sum of `channels` unrelated targets exceeds with probability p. */
static double chance_level(const rc_regression *fit, size_t channels, double p) {
    double freedom = fit->freedom * channels;
    double raw = fmin(fit->floor * rc_chi_squared_quantile(freedom, p) / freedom, 1);
    /* The jackknife adds 1 / (groups - 1) to the variance. */
    double widening = fit->groups > 1 ? sqrt(fit->groups / (fit->groups - 1.0)) : 1;
    return channels * (fit->corrects ? widening * rc_corrected(raw, fit->floor) : raw);
}

static rc_status describe(rc_capacity *result, const rc_regression *fit, size_t channels,
                          const char *targets, const rc_options *options) {
    if (fit->corrects && fit->floor > most_floor)
        return RC_FAIL(
            RC_ERROR_DATA,
            "too few independent samples: %g rows let %g state directions fit %.0f%% of "
            "any target by chance. Ten times the rows, or a tenth of the states, would do",
            result->figures[RC_FIGURE_ROWS], result->figures[RC_FIGURE_RANK], 100 * fit->floor);
    result->figures[RC_FIGURE_FLOOR] = fit->floor * channels;
    result->figures[RC_FIGURE_CHANCE] = chance_level(fit, channels, false_alarms);
    const char *const estimators[] = {
        [RC_ESTIMATOR_CORRECTED] = "R^2 of a linear readout, with the finite-sample bias removed",
        [RC_ESTIMATOR_RAW] = "raw in-sample R^2 of a linear readout",
        [RC_ESTIMATOR_HELD_OUT] = "squared correlation of a ridge readout on held-out rows"};
    snprintf(result->method, sizeof result->method, "%s; %s", estimators[options->estimator],
             targets);
    if (fit->corrects && fit->floor > notable_floor)
        rc_result_note(result, RC_LIMIT_SAMPLES,
                       "The recording is short for so many states: chance alone fits %.0f%% of a "
                       "target. That is taken off, but leaves wide errors.",
                       100 * fit->floor);
    return RC_SUCCESS;
}

static bool ends_above(const rc_points *points, double level) {
    return points->length && points->values[points->length - 1] > fmax(level, least_ending);
}

static void note_memory(rc_capacity *result, const rc_regression *fit, size_t channels,
                        const rc_bounds *bounds) {
    const rc_points *memory = &result->curves[RC_CURVE_MEMORY];
    const rc_points *forecast = &result->curves[RC_CURVE_FORECAST];
    double level = chance_level(fit, channels, false_endings);
    if (ends_above(memory, level))
        rc_result_note(result, RC_LIMIT_LAGS,
                       "The memory curve is still above chance at lag %zu, the last one measured.",
                       memory->length - 1);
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
}

rc_status rc_fill_memory(rc_capacity *result, const rc_regression *fit, const rc_lags *lags,
                         const rc_bounds *bounds, const rc_options *options) {
    size_t channels = lags->series.columns, each = rc_lags_each(lags);
    RC_TRY(describe(
        result, fit, channels,
        channels > 1 ? "summed over the input channels; memory from lag 0, forecasting from lag 1"
                     : "memory from lag 0, forecasting from lag 1",
        options));
    for (rc_curve curve = RC_CURVE_MEMORY; curve <= RC_CURVE_FORECAST; curve++)
        RC_TRY(fill_curve(result, curve, fit, layout_of(lags, curve)));
    double rank = result->figures[RC_FIGURE_RANK];
    result->figures[RC_FIGURE_TARGETS] = (double)(channels * each);
    result->figures[RC_FIGURE_SPECTRAL_BOUND] = rank * bounds->spectral;
    result->figures[RC_FIGURE_GERSHGORIN_BOUND] = rank * bounds->gershgorin;
    result->figures[RC_FIGURE_TOEPLITZ_BOUND] = rank * bounds->toeplitz;
    note_memory(result, fit, channels, bounds);
    if (fit->corrects)
        rc_set_lag_intervals(result, fit->groups, bounds);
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

/* Returns mixture times the rows of `values`, each `width` long, in the result's arena. */
static double *mixed(rc_capacity *result, rc_array mixture, const double *values, size_t width) {
    double *product = rc_arena_take(&result->arena, mixture.rows, width, sizeof *product);
    if (product)
        rc_multiply(rc_row_major_buffer(product, mixture.rows, width), mixture,
                    rc_row_major(values, mixture.columns, width));
    return product;
}

rc_status rc_mix_channels(rc_capacity *result, rc_array mixture, const rc_lags *lags,
                          rc_regression *fit, const rc_options *options) {
    size_t each = rc_lags_each(lags), rank = (size_t)result->figures[RC_FIGURE_RANK];
    size_t states = (size_t)result->figures[RC_FIGURE_STATES];
    rc_points *memory = &result->curves[RC_CURVE_MEMORY],
              *forecast = &result->curves[RC_CURVE_FORECAST];
    result->channels = mixture.rows;
    result->readouts = mixed(result, mixture, result->readouts, each * (states + 1));
    fit->means = mixed(result, mixture, fit->means, each);
    memory->by_input = forecast->by_input = NULL;
    if (!result->readouts || !fit->means)
        return RC_ERROR_MEMORY;
    if (options->estimator == RC_ESTIMATOR_HELD_OUT)
        return RC_SUCCESS;
    RC_TAKE(&result->arena, memory->by_input, mixture.rows, memory->length);
    RC_TAKE(&result->arena, forecast->by_input, mixture.rows, forecast->length);
    rc_arena mark = result->arena;
    const double *coordinates = mixed(result, mixture, fit->coordinates, each * rank);
    if (!coordinates)
        return RC_ERROR_MEMORY;
    for (size_t c = 0; c < mixture.rows; c++)
        for (size_t i = 0; i < each; i++, coordinates += rank) {
            double norm = 0;
            for (size_t k = 0; k < mixture.columns; k++)
                norm += pow(RC_AT(mixture, c, k), 2) * fit->norms[k * each + i];
            double value =
                rc_corrected(fmin(rc_dot(coordinates, coordinates, rank) / norm, 1), fit->floor);
            if (i < lags->horizon)
                forecast->by_input[c * forecast->length + lags->horizon - 1 - i] = value;
            else
                memory->by_input[c * memory->length + i - lags->horizon] = value;
        }
    rc_arena_rewind(&result->arena, mark);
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
    RC_TRY(fill_curve(result, RC_CURVE_TARGETS, fit, (layout){targets, 0, 1, 0, 1}));
    result->figures[RC_FIGURE_BOUND] = (double)targets;
    if (fit->corrects)
        rc_set_interval(&result->curves[RC_CURVE_TARGETS], fit->groups, (double)targets);
    return RC_SUCCESS;
}
