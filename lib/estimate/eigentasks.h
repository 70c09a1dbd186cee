/* The signal-to-noise ratios of the states' directions, from repeats of one input. */
#ifndef RC_ESTIMATE_EIGENTASKS_H
#define RC_ESTIMATE_EIGENTASKS_H

#include "estimate/scan.h"

/* The problem's residual must be the whitened states, not yet averaged. Row t has the input of
 * place `places[t]`, which is below `place_count`. Fills `ratios` (rank) in falling order, and sets
 * `*measured`, unless too few rows repeat. */
rc_status rc_measure_eigentasks(const rc_problem *problem, const size_t *places, size_t place_count,
                                double *ratios, bool *measured);

#endif
