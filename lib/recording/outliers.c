/* If sizes x_1 >= x_2 >= ... follow a power law, the spacings i log(x_i / x_{i+1}) are independent
 * and exponential, whatever the exponent (Renyi 1953). In a lighter tail they shrink towards the
 * top. So the mean of the top k spacings, over that of the next m, follows at worst Fisher's F law,
 * and the outliers are the top k for which that ratio is least likely. */
#include "recording/outliers.h"

#include "base/order.h"
#include "base/sizes.h"

#include <float.h>
#include <math.h>

enum {
    FEWEST_SPACINGS = 4, /* of ordinary sizes */
    LEVEL_SAMPLE = 1024
};

/* The middle outlier must be this many times the largest ordinary size. That spares a count of 2
 * among counts of 1, whose tied spacings make any step look unlikely. */
static const double least_ratio = 3;

/* The top k may take in some ordinary sizes. An outlier is this many times the next one. */
static const double margin = 2;

/* No tail counts as lighter than a power law of this exponent. */
static const double steepest_tail = 16;

/* For one outlier; k of them get 1 / k^2 of it. The bound below overstates a chance tenfold. */
static const double level = 0.005;

/* An event is a run of rows above this quantile, so outliers may fill nearly a fifth of the rows.
 */
static const double ordinary_share = 0.8;

rc_status rc_add_event(rc_arena *arena, rc_events *events, rc_event event) {
    RC_GROW(arena, events->list, events->room, events->count + 1);
    events->list[events->count++] = event;
    return RC_SUCCESS;
}

/* Minus the log of Chernoff's bound on the chance that F(2k, 2m) exceeds a ratio. */
static double surprise(double ratio, double k, double m) {
    return ratio > 1 ? (k + m) * log((k * ratio + m) / (k + m)) - k * log(ratio) : 0;
}

rc_status rc_keep_outliers(rc_arena *arena, rc_events *events) {
    const rc_event *list = events->list;
    size_t count = events->count;
    double *sums, best = 0; /* sums[k] is that of the top k spacings */
    rc_sort_falling(events->list, count, sizeof *list);
    RC_TAKE(arena, sums, count, 1);
    for (size_t k = 1; k < count; k++)
        sums[k] = sums[k - 1] + k * (log(list[k - 1].size) - log(list[k].size));
    events->count = 0;
    for (size_t k = 1; k + FEWEST_SPACINGS < count; k++) {
        if (!(list[(k - 1) / 2].size > least_ratio * list[k].size))
            continue;
        size_t m = rc_min(rc_max(k, RC_REFERENCE_SPACINGS), count - 1 - k);
        double usual = fmax((sums[k + m] - sums[k]) / m, 1 / steepest_tail);
        double excess = surprise(sums[k] / k / usual, (double)k, (double)m) + log(level / k / k);
        if (excess > best) {
            best = excess;
            events->count = k;
            events->ordinary = margin * list[k].size;
        }
    }
    while (events->count && !(list[events->count - 1].size > events->ordinary))
        events->count--;
    return RC_SUCCESS;
}

double rc_ordinary_size(const double *values, size_t rows) {
    double sample[LEVEL_SAMPLE];
    size_t count = rc_min(rows, LEVEL_SAMPLE);
    for (size_t i = 0; i < count; i++)
        sample[i] = fabs(values[i * rows / count]);
    return rc_quantile(sample, count, ordinary_share);
}

rc_status rc_find_outliers(rc_arena *arena, const double *values, rc_trials trials,
                           rc_events *events) {
    size_t rows = trials.starts[trials.count];
    double floor = rc_ordinary_size(values, rows);
    bool any = false;
    *events = (rc_events){0};
    for (size_t t = 0; t < rows; t++)
        any |= fabs(values[t]) > least_ratio * floor;
    for (size_t i = 0; any && i < trials.count; i++)
        for (size_t t = trials.starts[i]; t < trials.starts[i + 1]; t++) {
            rc_event event = {0, t, t, t};
            for (; t < trials.starts[i + 1] && fabs(values[t]) > floor; t++)
                event.peak = fabs(values[t]) > fabs(values[event.peak]) ? t : event.peak;
            event.size = fmin(fabs(values[event.peak]), DBL_MAX);
            event.end = t;
            if (event.end > event.first)
                RC_TRY(rc_add_event(arena, events, event));
        }
    RC_TRY(rc_keep_outliers(arena, events));
    for (size_t i = 0; i < events->count; i++) {
        rc_event *event = &events->list[i];
        while (event->first < event->peak && fabs(values[event->first]) <= events->ordinary)
            event->first++;
        while (event->end - 1 > event->peak && fabs(values[event->end - 1]) <= events->ordinary)
            event->end--;
    }
    return RC_SUCCESS;
}
