/* What is new in each row of an input. */
#ifndef RC_RECORDING_INNOVATIONS_H
#define RC_RECORDING_INNOVATIONS_H

#include "recording/recording.h"

/* Fits an autoregression to a series of zero mean. White values are their own innovations. */
rc_status rc_find_innovations(rc_arena *arena, const double *series, rc_trials trials,
                              rc_innovations *found);

/* Extends the filter by one reflection coefficient (Levinson 1947). */
void rc_raise_order(rc_innovations *model, double reflection);

/* Whether the past tells almost nothing of the next value. */
static inline bool rc_is_white(const rc_innovations *innovations) {
    static const double most_foreseen = 0.1; /* of the variance */
    return innovations->share > 1 - most_foreseen;
}

/* Fills `scores` with the values in standard deviations, clipped, and with zero mean. Returns their
 * variance. */
double rc_fill_scores(const double *values, size_t count, double *scores);

#endif
