/* Lags of an input as targets. */
#ifndef RC_REGRESS_LAGS_H
#define RC_REGRESS_LAGS_H

#include "regress/regression.h"

/* Lags -horizon to `lags` of each channel, in that order, channel after channel. */
typedef struct rc_lags {
    rc_array series; /* packed column-major, with zero mean: it is padded with zeros */
    size_t horizon, lags;
} rc_lags;

static inline size_t rc_lags_each(const rc_lags *lags) {
    return lags->horizon + lags->lags + 1;
}

rc_status rc_lag_moments(rc_arena *arena, const rc_whitening *whitening, const rc_lags *lags,
                         const rc_options *options, rc_moments *moments);

/* Lowers `lags->lags` and `lags->horizon` from the most that the recording allows to what covers
 * the curves of `states` over `rows`, which go on to `least_reach` or further. The floor of the
 * series' lags may be `correlation_time` times that of a white one. Unless it is NULL, `kept` is as
 * for rc_keep_directions. */
rc_status rc_cover_curves(rc_arena *arena, rc_array states, rc_rows rows, size_t least_reach,
                          double correlation_time, const rc_options *options, rc_lags *lags,
                          rc_whitening *kept);

#endif
