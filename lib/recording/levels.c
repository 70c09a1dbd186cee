/* An analysis of variance. A mean over n rows has the variance S / n, where S is the spectrum near
 * frequency 0, so chance is measured by the means of batches within the trials. If long batches
 * show a larger S than short ones, the spectrum is still rising, and it is taken to rise as much
 * again. */
#include "recording/levels.h"

#include "regress/chance.h"

enum {
    BATCHES = 16,     /* of a trial */
    JOINED = 4,       /* batches in a long one */
    LONG_TRIAL = 1000 /* rows, which no memory is taken to outlast */
};

/* That equal levels are taken for different, on each side. */
static const double false_alarms = 1e-4;

/* If the spectrum rises by this much within short trials, their levels may be a memory that
 * outlasts them, which centring would take away. */
static const double wandering = 1.5;

/* On the threshold, for the error in the measured S. */
static const double caution = 2;

/* A share of the variance that is too small to change a capacity. */
static const double harmless = 1e-3;

/* The share of the variance within trials that is only rounding. */
static const double rounding = 1e-9;

/* Sums of squares of means, times their rows, and of the values themselves. */
typedef struct {
    double trials, rows, sum, of_trials, of_long, of_short, of_values;
} variances;

/* The values are array + offset, in units that bring them near 1. */
static void add_trial(rc_rows rows, rc_array array, size_t column, double offset, double unit,
                      variances *v) {
    size_t count = rc_rows_total(rows), batch = 0, done = 0;
    double sums[BATCHES] = {0}, counts[BATCHES] = {0}, sum = 0;
    if (count < BATCHES)
        return;
    for (const rc_span *span = rows.spans; span < rows.spans + rows.count; span++)
        for (size_t t = span->first; t < span->end; t++) {
            double value = (RC_AT(array, t, column) + offset) * unit;
            batch += done++ * BATCHES >= (batch + 1) * count;
            sums[batch] += value;
            counts[batch]++;
            v->of_values += value * value;
        }
    for (size_t b = 0; b < BATCHES; b += JOINED) {
        v->of_long += pow(rc_sum(sums + b, JOINED), 2) / rc_sum(counts + b, JOINED);
        for (size_t i = b; i < b + JOINED; i++)
            v->of_short += sums[i] * sums[i] / counts[i];
        sum += rc_sum(sums + b, JOINED);
    }
    v->of_trials += sum * sum / count;
    v->sum += sum;
    v->rows += count;
    v->trials++;
}

/* The share of the variance that lies between the trials, or 0 if chance explains it. */
static double share_of_levels(variances v, size_t tests) {
    if (v.trials < 2)
        return 0;
    double between = v.of_trials - v.sum * v.sum / v.rows;
    double in_long = (v.of_long - v.of_trials) / (v.trials * (BATCHES / (double)JOINED - 1));
    double in_short = (v.of_short - v.of_trials) / (v.trials * (BATCHES - 1));
    if (in_long > wandering * in_short && v.rows < LONG_TRIAL * v.trials)
        return 0;
    double spectrum = in_long > in_short && in_short > 0 ? in_long * in_long / in_short : in_short;
    double share = between / (v.of_values - v.sum * v.sum / v.rows);
    double chance =
        caution * spectrum * rc_chi_squared_quantile(v.trials - 1, false_alarms / tests);
    return between > chance && share > harmless ? share : 0;
}

static rc_rows rows_of(const rc_recording *r, size_t trial) {
    return rc_rows_between(r->usable, r->trials.starts[trial], r->trials.starts[trial + 1]);
}

static rc_finding test_series(const rc_recording *r) {
    rc_finding found = {RC_FAULT_LEVELS, RC_SIDE_INPUT, 0, r->series.rows};
    for (size_t c = 0; c < r->series.columns; c++) {
        double first = RC_AT(r->series, r->usable.spans->first, c), range = 0;
        variances v = {0};
        for (rc_tile row = {0}; rc_next_tile(r->usable, 1, &row);)
            range = fmax(range, fabs(RC_AT(r->series, row.first, c) - first));
        for (size_t i = 0; range > 0 && i < r->trials.count; i++)
            add_trial(rows_of(r, i), r->series, c, -first, 1 / range, &v);
        double share = share_of_levels(v, r->series.columns);
        found.channel = share > found.value ? (ptrdiff_t)c : found.channel;
        found.value = fmax(found.value, share);
    }
    return found;
}

static rc_finding test_states(const rc_recording *r, const rc_sketch *s) {
    rc_finding found = {RC_FAULT_LEVELS, RC_SIDE_STATES, 0, r->states.rows, -1};
    size_t width = s->values.columns;
    for (size_t k = 0; k < width; k++) {
        variances v = {0};
        for (size_t i = 0; i < r->trials.count; i++)
            add_trial(rows_of(r, i), rc_readable(s->values), k,
                      s->centres[i * width + k] - s->centres[k], 1, &v);
        found.value = fmax(found.value, share_of_levels(v, width));
    }
    return found;
}

/* Replaces an array by a copy in which each trial's usable rows have the mean of all. */
static rc_status centre_trials(rc_recording *r, rc_array *array) {
    size_t n = array->columns, total = rc_rows_total(r->usable);
    double *means, *common;
    rc_buffer copy = rc_row_major_buffer(NULL, array->rows, n);
    RC_TAKE(r->arena, copy.data, copy.rows, n);
    RC_TAKE(r->arena, means, r->trials.count, n);
    RC_TAKE(r->arena, common, n, 1);
    rc_gather(copy, &(rc_frame){.source = *array}, 0, 0);
    const double *origin = &RC_AT(copy, r->usable.spans->first, 0); /* keeps a constant exact */
    for (size_t i = 0; i < r->trials.count; i++) {
        rc_rows rows = rows_of(r, i);
        size_t count = rc_rows_total(rows);
        for (rc_tile row = {0}; rc_next_tile(rows, 1, &row);)
            for (size_t j = 0; j < n; j++)
                means[i * n + j] += (RC_AT(copy, row.first, j) - origin[j]) / count;
        for (size_t j = 0; j < n; j++)
            common[j] += means[i * n + j] * ((double)count / total);
    }
    for (size_t i = 0; i < r->trials.count; i++)
        for (size_t t = r->trials.starts[i]; t < r->trials.starts[i + 1]; t++)
            for (size_t j = 0; j < n; j++)
                RC_AT(copy, t, j) += common[j] - means[i * n + j];
    *array = rc_readable(copy);
    return RC_SUCCESS;
}

rc_status rc_level_trials(rc_recording *r, const rc_sketch *sketch) {
    if (r->trials.count < 2 || !r->usable.count)
        return RC_SUCCESS;
    rc_finding series = test_series(r), states = test_states(r, sketch);
    if (series.value > 1 - rounding && !r->supplied)
        return RC_REFUSE(series,
                         "input channel %td is constant within each trial, so it has no "
                         "capacity to measure; give its levels as supplied targets",
                         series.channel);
    if (series.value > 0)
        RC_TRY(rc_add_finding(r, series));
    if (states.value > 0)
        RC_TRY(rc_add_finding(r, states));
    if (r->supplied || !(series.value > 0 || states.value > 0))
        return RC_SUCCESS;
    /* Levels that differ by chance alone are left, so that an input of few values keeps them. */
    if (series.value > 0)
        RC_TRY(centre_trials(r, &r->series));
    return centre_trials(r, &r->states);
}
