/* The 95% intervals of sums of regressions. */
#ifndef RC_CAPACITY_INTERVAL_H
#define RC_CAPACITY_INTERVAL_H

#include "capacity/result.h"
#include "estimate/ipc.h"
#include "input/bounds.h"
#include "recording/recording.h"

/* Sets the interval of a curve's total from its standard error, which `groups` groups of rows gave.
 */
void rc_set_interval(rc_points *points, size_t groups, double bound);

/* Sets the bound, and the intervals of the sums of the lags listed, once a memory's figures are
 * set. */
void rc_set_lag_intervals(rc_capacity *result, size_t groups, const rc_bounds *bounds);

/* Where the lags were chosen to cover the curves, makes those the intervals over all lags, and
 * gives slow states their own total. Refuses if nothing can be said. */
rc_status rc_extend_to_all_lags(rc_capacity *result, const rc_recording *recording,
                                const rc_bounds *bounds);

/* Sets the total of rc_slow_memory if the states are slow, or their curve takes many `lags`;
 * otherwise NaN. */
rc_status rc_model_memory(const rc_recording *recording, size_t lags, rc_total *total);

/* Whether a model's total is to replace a sum of lags with this standard error: if its interval
 * rules the sum out, or is narrower. Otherwise the sum stands, since it assumes less. */
bool rc_model_prevails(rc_total model, double sum, double error);

/* The standard error that would give a 95% interval its width. */
static inline double rc_error_of_width(double low, double high) {
    return (high - low) / 4;
}

#endif
