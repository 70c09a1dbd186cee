/* The total that a reverse regression gives, and what it may be wrong by. */
#ifndef RC_SLOW_JUDGE_H
#define RC_SLOW_JUDGE_H

#include "estimate/ipc.h"
#include "slow/reverse.h"

typedef struct rc_verdict {
    rc_total total;
    size_t missed_lags; /* up to which the residual still shows the input; 0 if it does not */
} rc_verdict;

/* Fits the design to `input`, which is the recording's with unit variance. `undamped` says that
 * all the states' own poles are. */
rc_verdict rc_judge_design(rc_algebra *algebra, const rc_recording *recording,
                           const rc_design *design, rc_array input, bool undamped);

/* A direction is signal if its fitted variance is this many times what chance gives it: five times
 * the edge of a random matrix's spectrum. */
static inline double rc_signal_ratio(size_t states, size_t filters) {
    return 5 * pow(1 + sqrt((double)states / filters), 2);
}

#endif
