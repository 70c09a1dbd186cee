/* The jackknife's standard error gives Student's interval. It runs short when the memory is not
 * short beside the groups of rows, since they are then correlated, and a sum of squares is skewed.
 * So the interval grows with the curve's mean lag over the rows. It also grows, as does the error
 * of each lag, with the input's correlation time. */
#include "capacity/interval.h"

#include "capacity/recording.h"
#include "recording/scales.h"
#include "slow/total.h"

#include <stdio.h>
#include <string.h>

enum {
    LONG_CURVE = 16, /* the rows over the lags, below which a model of the states is tried */
    MANY_LAGS = 500, /* above which it is tried in any case, but only if it fits exactly */
    FEW_STATES = 64  /* up to which that is cheap enough to try for a long curve alone */
};

/* The widening for each mean lag in the rows; found by calibration. */
static const double widening = 20;

/* A slow mode holds more memory than it shows as correlation: an oscillation's mean square is half
 * its peak's, and the mode has decayed in part by the lags tried. */
static const double unseen_factor = 2;

/* A recording of a few time constants may show a third of the mode's variance besides. */
static const double excess_factor = 6;

/* An interval from 0 to this share of the bound says nothing. */
static const double nearly_all = 0.9;

/* The time scales for each state that a refusal asks for. */
static const double ample = 30;

/* Rounding in the sums, and in a model's poles. */
static const double least_error = 1e-4;

/* The 97.5% quantile of Student's law, to 1% from 4 degrees of freedom on. */
static double student_quantile(double freedom) {
    return 1.96 + 2.4 / (fmax(freedom, 2) - 1.1);
}

static rc_total allow_for_rounding(rc_total total) {
    double rounding = least_error * fmax(fabs(total.value), 1);
    return (rc_total){total.value, total.error, total.low - rounding, total.high + rounding};
}

/* An estimate beyond a limit says that the truth is near it, to within an error. */
static void set_total(rc_points *points, rc_total total, double bound) {
    double error = total.error + least_error * fmax(fabs(total.value), 1);
    points->total = total.value;
    points->total_error = total.error;
    points->low = fmax(fmin(total.low, bound - error), 0);
    points->high = fmin(fmax(total.high, error), bound);
}

static void set_interval(rc_points *points, double errors, double bound) {
    double half = errors * points->total_error;
    if (!isnan(half))
        set_total(points,
                  allow_for_rounding((rc_total){points->total, points->total_error,
                                                points->total - half, points->total + half}),
                  bound);
}

void rc_set_interval(rc_points *points, size_t groups, double bound) {
    set_interval(points, student_quantile(groups - 1.0), bound);
}

/* The mean distance of a curve's capacity from its first lag above chance. */
static double mean_lag(const rc_points *points, double chance) {
    double sum = 0, moment = 0;
    size_t first = 0;
    for (size_t lag = 0; lag < points->length; lag++)
        if (points->values[lag] > chance) {
            first = sum > 0 ? first : lag;
            sum += points->values[lag];
            moment += (double)(lag - first) * points->values[lag];
        }
    return sum > 0 ? moment / sum : 0;
}

/* The peak of a spectrum that is estimated from m lags has a relative error near sqrt(4 m / rows)
 * (Bartlett 1946), and the bound allows for two of those. */
void rc_set_lag_intervals(rc_capacity *result, size_t groups, const rc_bounds *bounds) {
    double rows = result->figures[RC_FIGURE_ROWS];
    double bound =
        result->figures[RC_FIGURE_SPECTRAL_BOUND] * exp(2 * sqrt(4 * bounds->length / rows));
    result->figures[RC_FIGURE_BOUND] = bound;
    for (rc_curve curve = RC_CURVE_MEMORY; curve <= RC_CURVE_FORECAST; curve++) {
        rc_points *points = &result->curves[curve];
        for (size_t k = 0; points->errors && k < points->length; k++)
            points->errors[k] *= 1 + widening * (bounds->gershgorin - 1) / rows;
        double span = mean_lag(points, result->figures[RC_FIGURE_CHANCE]) + bounds->gershgorin - 1;
        set_interval(points, student_quantile(groups - 1.0) * (1 + widening * span / rows),
                     fmin(bound, (double)(points->length * result->channels)));
    }
}

/* A forecast's total grows with the input's correlation time, and a sample that shows too short a
 * one also gives too short an error. So the total is unsure by the same factor as the bound. The
 * input may stay correlated twice as far as it seems to, and up to there each lag beyond the curve
 * may hold what chance hides. */
static void extend_forecast(rc_capacity *result, const rc_bounds *bounds) {
    rc_points *forecast = &result->curves[RC_CURVE_FORECAST];
    double bound = result->figures[RC_FIGURE_BOUND];
    double factor = bound / result->figures[RC_FIGURE_SPECTRAL_BOUND];
    size_t unlisted = 2 * bounds->length - rc_min(forecast->length, 2 * bounds->length);
    double high = fmax(forecast->high, factor * forecast->total);
    forecast->high = fmin(high + (double)unlisted * result->figures[RC_FIGURE_CHANCE], bound);
}

rc_status rc_model_memory(const rc_recording *r, size_t lags, rc_total *total) {
    bool long_curve =
        LONG_CURVE * lags > rc_rows_total(r->usable) || lags > rc_longest_affordable(r);
    bool cheap = r->states.columns <= FEW_STATES && !rc_first_finding(r, RC_FAULT_DEAD_TIME);
    bool needed = rc_is_slow(r) || (long_curve && cheap);
    *total = (rc_total){NAN, NAN, NAN, NAN};
    rc_recording listed = *r; /* the model must answer for every lag of the curve */
    listed.reach = rc_max(r->reach, lags);
    if (needed || (cheap && lags > MANY_LAGS))
        RC_TRY(rc_slow_memory(&listed, !needed, total));
    *total = allow_for_rounding(*total);
    total->low = fmax(total->low, 0);
    return RC_SUCCESS;
}

bool rc_model_prevails(rc_total model, double sum, double error) {
    return sum < model.low || sum > model.high || rc_error_of_width(model.low, model.high) < error;
}

static void take_model(rc_capacity *result, rc_total model, bool slow) {
    rc_points *memory = &result->curves[RC_CURVE_MEMORY];
    double listed = memory->total, bound = result->figures[RC_FIGURE_BOUND];
    if (!rc_model_prevails(model, listed, memory->total_error)) {
        /* The sum's own lower end holds for fast states, whose far lags the model may miss. */
        double low = slow ? model.low : fmax(model.low, memory->low);
        set_total(memory, (rc_total){listed, memory->total_error, low, model.high}, bound);
        rc_result_note(result, slow ? RC_LIMIT_SAMPLES : 0,
                       "The memory is long for a recording of this length, so the interval "
                       "allows for memory beyond the listed lags.");
        return;
    }
    set_total(memory, model, bound);
    memory->total_error = fmax(model.error, rc_error_of_width(memory->low, memory->high));
    size_t used = strlen(result->method);
    snprintf(result->method + used, sizeof result->method - used,
             "; the memory's total is over all lags, from a fit of the states to the input's past");
    if (slow)
        rc_result_note(result, 0,
                       "The states are slow for this recording. The listed lags add up to %.3g, "
                       "and are less sure than the total.",
                       listed);
}

/* What lies beyond the curve is at most the states' correlation with themselves there. As far as
 * that may be chance, it is a doubt of its own, and adds to the sum's error in quadrature. Its
 * excess over chance shows a slow mode, and adds in full. */
static void allow_for_faint_modes(rc_capacity *result, const rc_recording *r) {
    rc_points *memory = &result->curves[RC_CURVE_MEMORY];
    double each = result->figures[RC_FIGURE_SPECTRAL_BOUND] / result->figures[RC_FIGURE_RANK];
    double doubt = hypot(memory->high - memory->total, unseen_factor * each * r->lasting);
    memory->high = fmin(memory->total + doubt + excess_factor * each * r->lasting_excess,
                        result->figures[RC_FIGURE_BOUND]);
}

/* A short sample of slow states lacks some of their directions, and no error of its own shows that.
 * So the interval of a sum of given lags takes in that of the model. */
static rc_status allow_for_slowness(rc_points *memory, const rc_recording *r, double bound) {
    rc_total total;
    RC_TRY(rc_model_memory(r, 0, &total));
    memory->high = isnan(total.value) ? bound : fmin(fmax(memory->high, total.high), bound);
    return RC_SUCCESS;
}

static rc_status refuse(const rc_capacity *result, const rc_recording *r) {
    double rows = (double)rc_rows_total(r->usable), rank = result->figures[RC_FIGURE_RANK];
    double scale = fmax((double)r->time_scale, result->figures[RC_FIGURE_FLOOR] * rows / rank);
    char or_fewer[48] = "";
    if (rows >= ample * scale && rows < ample * scale * rank)
        snprintf(or_fewer, sizeof or_fewer, ", or %.0f states,",
                 fmax(floor(rows / ample / scale), 1));
    return RC_FAIL(
        RC_ERROR_DATA,
        "the recording is too short for its states: %.0f of them that keep their values for "
        "%.0f rows or more fit the input by chance, so the total could be anything from 0 to "
        "%.3g. About %.2g rows in one trial%s would do",
        rank, scale, result->figures[RC_FIGURE_BOUND], fmax(ample * scale * rank, 4 * rows),
        or_fewer);
}

rc_status rc_extend_to_all_lags(rc_capacity *result, const rc_recording *r,
                                const rc_bounds *bounds) {
    rc_points *memory = &result->curves[RC_CURVE_MEMORY];
    double bound = result->figures[RC_FIGURE_BOUND];
    if (r->options->horizon == RC_UNSET && bounds->length)
        extend_forecast(result, bounds);
    if (!(bound > 0))
        return RC_SUCCESS;
    if (r->options->lags != RC_UNSET)
        return rc_is_slow(r)
                   ? allow_for_slowness(memory, r,
                                        fmin(bound, (double)(memory->length * result->channels)))
                   : RC_SUCCESS;
    allow_for_faint_modes(result, r);
    bool slow = rc_is_slow(r),
         cut_short = result->limits & RC_LIMIT_LAGS && memory->length > rc_longest_affordable(r);
    rc_total total;
    RC_TRY(rc_model_memory(r, memory->length, &total));
    if (!isnan(total.value)) {
        take_model(result, total, slow);
    } else if (slow || cut_short) {
        memory->high = bound;
        rc_result_note(result, RC_LIMIT_SAMPLES,
                       "The recording is too short for such slow states, so the total may lack "
                       "much of their memory.");
    }
    return memory->low == 0 && memory->high > nearly_all * bound ? refuse(result, r) : RC_SUCCESS;
}
