/* The total memory of states that are too slow for a sum over lags. */
#ifndef RC_SLOW_TOTAL_H
#define RC_SLOW_TOTAL_H

#include "estimate/ipc.h"
#include "recording/recording.h"

/* Sets the total over all lags, with an interval that is not yet cut to its bounds. The value is
 * NaN if the rows are too few for the model that the states need, or the states too many; with
 * `only_exact`, also unless the states are linear and free of noise. */
rc_status rc_slow_memory(const rc_recording *recording, bool only_exact, rc_total *total);

#endif
