/* The held-out score of a ridge readout, as other tools publish it. */
#ifndef RC_ESTIMATE_RIDGE_H
#define RC_ESTIMATE_RIDGE_H

#include "regress/lags.h"

/* Fills `weights` (targets x N, zero) with the readouts that pay `penalty` for their squared
 * weights, from the least-squares `coordinates` (targets x rank). With a penalty of NaN, the states
 * count as having unit variance, and pay the default. */
rc_status rc_ridge_weights(rc_arena *arena, const rc_whitening *whitening, rc_array coordinates,
                           double penalty, rc_buffer weights);

/* Fills `scores` with the squared correlation of each readout's output with its lag over `rows`. */
rc_status rc_score_readouts(rc_arena *arena, rc_array states, rc_rows rows, const rc_lags *lags,
                            rc_array weights, const rc_options *options, double *scores);

#endif
