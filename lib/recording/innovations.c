/* Burg's (1975) recursion gives a stable model of each order, and Schwarz's (1978) criterion
 * chooses among them. */
#include "recording/innovations.h"

#include "kernels/series.h"
#include "recording/sketch.h"

#include <float.h>
#include <string.h>

/* Twice the log-likelihood that a model must gain beyond Schwarz's penalty. White input then gets a
 * model in under 1 case of 500. */
static const double margin = 4;

/* The least share of the variance that one order leaves unpredicted. */
static const double rounding = 1e-24;

enum {
    PATIENCE = 8,     /* orders that are tried past twice the best one */
    ROWS_AN_ORDER = 8 /* in a typical trial, whose first rows the filter takes */
};

/* For white input the criterion is a sum of squared autocorrelations, which one pass gives. */
static bool is_plainly_white(const double *series, size_t rows) {
    double sums[RC_NEAR_LAGS], gain = 0;
    if (rows < 4 * RC_NEAR_LAGS)
        return false;
    RC_KERNELS(rc_series)->near_products(series, series, rows - RC_NEAR_LAGS, sums);
    for (size_t k = 1; k <= RC_MOST_AR_ORDER && gain <= margin; k++)
        gain += rows * pow(sums[k] / sums[0], 2) - log((double)rows);
    return gain <= margin;
}

/* Takes the errors of prediction to the next order, and returns the reflection coefficient. In each
 * trial, forward[t] pairs with backward[t - order]. */
static double reflect(double *forward, double *backward, rc_trials trials, size_t order) {
    double products = 0, squares = 0;
    for (const size_t *start = trials.starts; start < trials.starts + trials.count; start++) {
        size_t count = start[1] - rc_min(start[0] + order, start[1]);
        const double *f = forward + start[1] - count, *b = backward + start[0];
        products += rc_dot(f, b, count);
        squares += rc_dot(f, f, count) + rc_dot(b, b, count);
    }
    double reflection = squares > 0 ? -2 * products / squares : 0;
    for (const size_t *start = trials.starts; start < trials.starts + trials.count; start++)
        for (size_t t = start[0] + order; t < start[1]; t++) {
            double error = forward[t];
            forward[t] += reflection * backward[t - order];
            backward[t - order] += reflection * error;
        }
    return reflection;
}

void rc_raise_order(rc_innovations *model, double reflection) {
    rc_innovations lower = *model;
    model->reflections[model->order++] = reflection;
    for (size_t k = 1; k <= model->order; k++)
        model->filter[k] += reflection * lower.filter[model->order - k];
}

static rc_status fit(rc_arena *arena, const double *series, rc_trials trials,
                     rc_innovations *best) {
    size_t rows = trials.starts[trials.count];
    size_t most = rc_min(RC_MOST_AR_ORDER, rc_ample_length(trials) / ROWS_AN_ORDER);
    rc_innovations model = *best;
    double *forward, *backward, least = -margin;
    RC_TAKE(arena, forward, rows, 1);
    RC_TAKE(arena, backward, rows, 1);
    memcpy(forward, series, rows * sizeof *series);
    memcpy(backward, series, rows * sizeof *series);
    while (model.order < rc_min(most, 2 * best->order + PATIENCE)) {
        double reflection = reflect(forward, backward, trials, model.order + 1);
        rc_raise_order(&model, reflection);
        model.share *= fmax(1 - reflection * reflection, rounding);
        double criterion = rows * log(model.share) + model.order * log((double)rows);
        if (criterion < least) {
            least = criterion;
            *best = model;
        }
    }
    return RC_SUCCESS;
}

rc_status rc_find_innovations(rc_arena *arena, const double *series, rc_trials trials,
                              rc_innovations *found) {
    size_t rows = trials.starts[trials.count];
    *found = (rc_innovations){.filter = {1}, .share = 1, .values = series};
    if (is_plainly_white(series, rows))
        return RC_SUCCESS;
    rc_arena mark = *arena;
    RC_TRY(fit(arena, series, trials, found));
    rc_arena_rewind(arena, mark);
    if (!found->order)
        return RC_SUCCESS;
    double *values;
    RC_TAKE(arena, values, rows, 1);
    for (const size_t *start = trials.starts; start < trials.starts + trials.count; start++)
        for (size_t k = 0; k <= found->order; k++)
            for (size_t t = start[0] + found->order; t < start[1]; t++)
                values[t] += found->filter[k] * series[t - k];
    found->values = values;
    return RC_SUCCESS;
}

double rc_fill_scores(const double *values, size_t count, double *scores) {
    const double safe = 1e200; /* a sum of squares within it and its inverse has all its digits */
    const double constant = 1e-12; /* a variance that is rounding, beside the square of the mean */
    double squares = rc_dot(values, values, count);
    if (!(squares > 1 / safe && squares < safe)) {
        double largest = fmax(rc_largest(values, count), DBL_MIN);
        for (size_t t = 0; t < count; t++)
            scores[t] = values[t] / largest;
        values = scores;
        squares = rc_dot(values, values, count);
    }
    double mean = rc_sum(values, count) / count, variance = squares / count - mean * mean;
    double gain = variance > constant * mean * mean ? 1 / sqrt(variance) : 0;
    for (size_t t = 0; t < count; t++)
        scores[t] = rc_clip((values[t] - mean) * gain);
    mean = rc_sum(scores, count) / count;
    for (size_t t = 0; t < count; t++)
        scores[t] -= mean;
    return rc_dot(scores, scores, count) / count;
}
