/* r(k) = sum_t a[t] b[t - k] / T, over standardised channels, within trials.
 *
 * Where the true correlation has ended, the sum over its n pairs has a variance of about n V, with
 * V = 1 + 2 sum r^2 over the lags before (Bartlett 1946). The last lag m that stands out of that is
 * found in a window that grows until it is quiet from m to 2m. The estimate runs to 2m, as in
 * Politis (2003), since a decaying tail goes on below the noise. Lag k is tested at a level that
 * falls as 1 / k, and all tests together raise a false alarm on 1 white recording in 2000. */
#include "input/recorded.h"

#include "base/sizes.h"
#include "kernels/lagged.h"
#include "kernels/series.h"
#include "linalg/krylov.h"

#include <math.h>

/* Standardised channels, with enough zeros after each trial that no near lag joins two. */
typedef struct {
    const rc_input *input;
    rc_arena *arena;
    rc_span *spans;
    size_t longest, rows, stride;
    double *values;
} recording;

static rc_status lay_out(rc_arena *arena, const rc_input *input, size_t channels, recording *r) {
    *r = (recording){.input = input, .arena = arena};
    RC_TAKE(arena, r->spans, input->trials, 1);
    for (size_t i = 0; i < input->trials; i++)
        r->longest = rc_max(r->longest, input->starts[i + 1] - input->starts[i]);
    for (size_t i = 0; i < input->trials; i++) {
        size_t gaps = i * rc_min(RC_NEAR_LAGS - 1, r->longest);
        size_t first = input->starts[i] + gaps, end = input->starts[i + 1] + gaps;
        r->spans[i] = (rc_span){first, end, first, end};
        r->rows = end;
    }
    r->stride = r->rows + RC_NEAR_LAGS;
    RC_TAKE(arena, r->values, r->stride, channels);
    return RC_SUCCESS;
}

static rc_status standardize(const recording *r, size_t channel, double *z, double *deviation) {
    const rc_input *input = r->input;
    const double *given = input->series + channel * input->rows;
    double rows = (double)input->rows, mean = 0;
    /* A power of two keeps the sums in range, and the first value takes out most of an offset. */
    double size = rc_norm(given, input->rows);
    if (!isfinite(size))
        RC_TRY(rc_check_finite(
            &(rc_array){input->series, input->rows, input->channels, 1, (ptrdiff_t)input->rows},
            "input"));
    double unit = size > 1e100 ? 0x1p-500 : size < 1e-100 ? 0x1p500 : 1, first = unit * given[0];
    for (size_t t = 0; t < input->rows; t++)
        mean += unit * given[t] - first;
    mean /= rows;
    for (size_t i = 0; i < input->trials; i++)
        for (size_t t = r->spans[i].first; t < r->spans[i].end; t++)
            z[t] = unit * *given++ - first - mean;
    double spread = rc_norm(z, r->rows) / sqrt(rows), inverse = 1 / spread;
    if (spread == 0)
        return RC_FAIL(RC_ERROR_DATA, "input channel %zu is constant", channel);
    for (size_t t = 0; t < r->rows; t++)
        z[t] *= inverse;
    *deviation = spread / unit;
    return RC_SUCCESS;
}

/* The sums of later[t] earlier[t - k] for each column of `later`, and their numbers of terms. */
typedef struct {
    const double *later, *earlier;
    size_t columns, lags;
    double *sums, *pairs; /* sums is lags x columns, row-major */
} window;

static rc_status fill_window(const recording *r, window *w, size_t lags) {
    w->lags = lags = rc_min(lags, rc_min(r->longest, RC_MOST_LAGS + 1));
    RC_TAKE(r->arena, w->sums, rc_max(lags, RC_NEAR_LAGS), w->columns);
    RC_TAKE(r->arena, w->pairs, lags, 1);
    for (size_t i = 0; i < r->input->trials; i++)
        for (size_t k = 0, rows = r->spans[i].end - r->spans[i].first; k < rc_min(rows, lags); k++)
            w->pairs[k] += (double)(rows - k);
    if (lags <= RC_NEAR_LAGS && w->columns <= 8) {
        for (size_t j = 0; j < w->columns; j++) {
            double sums[RC_NEAR_LAGS];
            RC_KERNELS(rc_series)->near_products(w->earlier, w->later + j * r->stride, r->rows,
                                                 sums);
            for (size_t k = 0; k < lags; k++)
                w->sums[k * w->columns + j] = sums[k];
        }
        return RC_SUCCESS;
    }
    rc_lagged job = {.frame.source = rc_column_major(w->later, r->stride, w->columns),
                     .rows = {r->spans, r->input->trials},
                     .series = w->earlier,
                     .out = rc_row_major_buffer(w->sums, lags, w->columns)};
    rc_arena mark = *r->arena;
    double *workspace;
    RC_TAKE(r->arena, workspace, rc_lagged_workspace(&job), 1);
    rc_lagged_products(&job, workspace);
    rc_arena_rewind(r->arena, mark);
    return RC_SUCCESS;
}

/* The divisor is T for one trial. Many short trials lose no more by it than one long one. */
static double correlation(const window *w, size_t column, size_t lag) {
    double value = w->sums[lag * w->columns + column] / fmin(w->pairs[lag] + lag, w->pairs[0]);
    return fmax(-1, fmin(value, 1));
}

static bool stands_out(const recording *r, double sum, double variance, size_t lag) {
    const double false_alarms = 5e-4, harmonic_sum = 5.8; /* of the weights of the near lags */
    double channels = (double)r->input->channels;
    double level = false_alarms / (harmonic_sum * channels * channels * rc_max(lag, 1));
    return sum * sum > 9 * variance && erfc(fabs(sum) / sqrt(2 * variance)) < level;
}

/* With heavy tails one pair of outliers can make a large sum. Its own squared terms then give the
 * larger variance. */
static double squared_terms(const recording *r, const window *w, size_t column, size_t lag) {
    const double *later = w->later + column * r->stride;
    double sum = 0;
    for (size_t i = 0; i < r->input->trials; i++)
        for (size_t t = r->spans[i].first + lag; t < r->spans[i].end; t++)
            sum += later[t] * w->earlier[t - lag] * later[t] * w->earlier[t - lag];
    return sum;
}

/* How many lags, from 0, hold more than noise. `*inflation` is V, and grows with each that does if
 * this is an autocorrelation. */
static size_t correlated_lags(const recording *r, const window *w, size_t column, bool own,
                              double *inflation) {
    size_t count = own, doubts = 0;
    bool sure = false;
    double running = *inflation;
    for (size_t lag = own; lag < w->lags && (sure || doubts < RC_NEAR_LAGS); lag++) {
        double sum = w->sums[lag * w->columns + column];
        running += 2 * correlation(w, column, lag) * correlation(w, column, lag);
        if (!stands_out(r, sum, w->pairs[lag] * *inflation, lag))
            continue;
        sure = sure || stands_out(r, sum, squared_terms(r, w, column, lag), lag);
        doubts++;
        if (sure)
            count = lag + 1;
        if (sure && own)
            *inflation = running;
    }
    return count ? 2 * count - 1 : 0;
}

static bool can_widen(const recording *r, const window *w) {
    return w->lags < rc_min(r->longest, RC_MOST_LAGS + 1);
}

/* Also leaves the channel standardised at `z`, and sets `*inflation` to its V. */
static rc_status estimate_own(const recording *r, size_t channel, double *z, rc_correlation *own,
                              double *inflation) {
    RC_TRY(standardize(r, channel, z, &own->deviation));
    window w = {.later = z, .earlier = z, .columns = 1};
    size_t count, lags = RC_NEAR_LAGS;
    do {
        RC_TRY(fill_window(r, &w, lags));
        *inflation = 1;
        count = correlated_lags(r, &w, 0, true, inflation);
        lags *= 8;
    } while (count >= w.lags && can_widen(r, &w));
    own->length = rc_min(count, w.lags) - 1;
    own->values = w.sums;
    for (size_t lag = 0; lag <= own->length; lag++)
        own->values[lag] = lag ? correlation(&w, 0, lag) : 1;
    return RC_SUCCESS;
}

rc_status rc_recorded_channel(rc_arena *arena, const rc_input *input, size_t channel,
                              rc_correlation *own) {
    recording r;
    double inflation;
    RC_TRY(lay_out(arena, input, 1, &r));
    return estimate_own(&r, channel, r.values, own, &inflation);
}

/* Correlates every other channel with the past of channel i. Between unrelated channels V is at
 * most the geometric mean of their own. */
static rc_status estimate_shared(const recording *r, size_t i, size_t lags,
                                 const double *inflations, double *shared, size_t *length) {
    size_t channels = r->input->channels, *counts, most;
    window w = {.later = r->values, .earlier = r->values + i * r->stride, .columns = channels};
    RC_TAKE(r->arena, counts, channels, 1);
    do {
        RC_TRY(fill_window(r, &w, lags));
        most = 0;
        for (size_t j = 0; j < channels; j++) {
            double inflation = sqrt(inflations[i] * inflations[j]);
            counts[j] = j == i ? 0 : rc_min(correlated_lags(r, &w, j, false, &inflation), w.lags);
            most = rc_max(most, counts[j]);
        }
        lags *= 8;
    } while (most == w.lags && can_widen(r, &w));
    *length = rc_max(*length, most ? most - 1 : 0);
    for (size_t j = 0; j < channels; j++)
        for (size_t lag = 0; lag < counts[j]; lag++) {
            shared[i] += fabs(correlation(&w, j, lag));
            shared[j] += lag ? fabs(correlation(&w, j, lag)) : 0;
        }
    return RC_SUCCESS;
}

rc_status rc_recorded_channels(rc_arena *arena, const rc_input *input, rc_correlation *own,
                               double *shared, size_t *length) {
    recording r;
    double *inflations;
    RC_TRY(lay_out(arena, input, input->channels, &r));
    RC_TAKE(arena, inflations, input->channels, 1);
    *length = 0;
    for (size_t i = 0; i < input->channels; i++) {
        RC_TRY(estimate_own(&r, i, r.values + i * r.stride, &own[i], &inflations[i]));
        *length = rc_max(*length, own[i].length);
    }
    size_t lags = rc_max(RC_NEAR_LAGS, *length + 1);
    for (size_t i = 0; input->channels > 1 && i < input->channels; i++) {
        rc_arena mark = *arena;
        RC_TRY(estimate_shared(&r, i, lags, inflations, shared, length));
        rc_arena_rewind(arena, mark);
    }
    return RC_SUCCESS;
}
