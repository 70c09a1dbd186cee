/* For a linear system under white input, the capacity beyond lag k is the squared norm of C(k), the
 * correlation of the whitened states with themselves k rows before. So the states are slow at k if
 * C(k) has a singular value above chance. For d directions with a correlation time tau, chance
 * gives about 2 sqrt(d tau / rows), the edge of a random matrix's spectrum. */
#include "recording/scales.h"

#include "regress/algebra.h"

#include <float.h>

enum {
    AMPLE = 32,    /* time scales in the rows, for the jackknife's groups to be independent */
    MULTIPLES = 4, /* of a lag; at any frequency the mean of cos^2 over them is above 0.3 */
    FINEST = 8 /* the shortest part of a recording that is measured alone, as a fraction of it */
};

/* A weaker correlation leaves about its square, a hundredth of a state, beyond that lag. */
static const double least_correlation = 0.1;

/* Where chance gives more than this, the states are slow for the rows in any case. */
static const double most_chance = 0.6;

/* In place of the 2 above, since the largest singular value scatters around the edge. */
static const double above_the_edge = 2.5;

static rc_array correlation(rc_algebra *al, const rc_recording *r, rc_array values, size_t lag) {
    rc_buffer sum = rc_zeros(al, values.columns, values.columns);
    size_t count = 0;
    for (const rc_span *span = r->usable.spans; span < r->usable.spans + r->usable.count; span++) {
        size_t first = rc_max(span->first, span->trial_first + lag);
        if (first >= span->end)
            continue;
        rc_multiply(sum,
                    rc_transposed(rc_part(values, first, 0, span->end - first, values.columns)),
                    rc_part(values, first - lag, 0, span->end - first, values.columns));
        count += span->end - first;
    }
    for (size_t i = 0; count && i < sum.rows * sum.columns; i++)
        sum.data[i] /= count;
    return rc_readable(sum);
}

/* Levels that differ by chance alone may be the slowest part of the states. */
static void restore_levels(const rc_recording *r, rc_sketch *s) {
    size_t width = s->values.columns, rows = rc_rows_total(r->usable);
    bool restored = !rc_first_finding(r, RC_FAULT_LEVELS);
    double mean[RC_SKETCH_WIDTH] = {0};
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < r->trials.count; i++) {
            rc_rows own = rc_rows_between(r->usable, r->trials.starts[i], r->trials.starts[i + 1]);
            double level[RC_SKETCH_WIDTH];
            for (size_t k = 0; k < width; k++)
                level[k] = restored * s->centres[i * width + k] - pass * mean[k];
            for (const rc_span *span = own.spans; span < own.spans + own.count; span++)
                for (size_t t = span->first; t < span->end; t++)
                    for (size_t k = 0; k < width; k++) {
                        double value = RC_AT(s->values, t, k) + level[k];
                        if (pass)
                            RC_AT(s->values, t, k) = value;
                        else
                            mean[k] += value * (1.0 / rows);
                    }
        }
}

static size_t longest_lag(const rc_recording *r) {
    return rc_min(rc_rows_total(r->usable) / AMPLE, rc_ample_length(r->trials) / 3);
}

/* The largest root mean square of C(k) in one direction, over `count` multiples of a lag. One
 * lag alone may fall on a node of a mode that oscillates. */
static double persistence(rc_algebra *al, const rc_recording *r, rc_array values, rc_array white,
                          size_t lag, size_t count) {
    rc_array squares = rc_readable(rc_zeros(al, values.columns, values.columns));
    for (size_t k = lag; k <= count * lag; k += lag) {
        rc_array delayed = rc_cross(al, white, correlation(al, r, values, k));
        squares = rc_add_scaled(al, squares, 1.0 / count, rc_cross(al, delayed, delayed));
    }
    return sqrt(rc_top(rc_diagonalise(al, squares, white)));
}

/* The sum of a direction's squared correlation over all lags, from the part `kept` after one. */
static double correlation_time(double kept) {
    kept = fmin(kept, 1 - DBL_EPSILON);
    return (1 + kept) / (1 - kept);
}

static rc_status measure(rc_algebra *al, rc_recording *r, rc_array values) {
    rc_array covariance = correlation(al, r, values, 0), white = rc_unit_basis(al, covariance);
    rc_array next = correlation(al, r, values, 1), step = rc_in_basis(al, next, white);
    double edge = above_the_edge * sqrt((double)values.columns / rc_rows_total(r->usable));
    double time = correlation_time(rc_inner(step, step) / values.columns);
    double chance = fmax(fmin(edge * sqrt(time), most_chance), edge);
    for (size_t part = FINEST; part; part /= 2) {
        size_t lag = longest_lag(r) / part;
        if (!lag)
            continue;
        r->persistence = persistence(al, r, values, white, lag, 1);
        if (!(r->persistence > fmax(chance, least_correlation)))
            break;
        r->time_scale = lag;
    }
    if (longest_lag(r) >= MULTIPLES && !r->lags_given) {
        /* The smoothest direction gives the most by chance. For the mean square of m matrices, the
         * edge has 1 + 1 / sqrt(m) in place of 2. */
        rc_array twice = rc_add_scaled(al, next, 1, rc_transposed(next));
        time = fmax(time, correlation_time(pow(rc_top(rc_diagonalise(al, twice, white)) / 2, 2)));
        double by_chance = edge / above_the_edge * sqrt(time) * (1 + 1 / sqrt(MULTIPLES));
        r->lasting = persistence(al, r, values, white, longest_lag(r) / MULTIPLES, MULTIPLES);
        r->lasting_excess = fmax(r->lasting - by_chance, 0);
    }
    return al->status;
}

rc_status rc_measure_time_scale(rc_recording *r, rc_sketch *sketch) {
    rc_arena arena = {0};
    restore_levels(r, sketch);
    rc_status status = measure(&(rc_algebra){&arena}, r, rc_readable(sketch->values));
    rc_arena_free(&arena);
    return status;
}

/* With some slack for a part of the recording, whose share of the rows is not exact. */
bool rc_is_slow(const rc_recording *r) {
    return r->time_scale && r->time_scale + r->time_scale / 8 >= longest_lag(r);
}
