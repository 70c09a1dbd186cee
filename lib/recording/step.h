/* An input whose level changes once or twice part-way, as when two runs are joined in one file. */
#ifndef RC_RECORDING_STEP_H
#define RC_RECORDING_STEP_H

#include "recording/recording.h"

/* Refuses such an input unless the lags are given: states that follow the level seem to remember
 * every lag. The recording's innovations must be known. */
rc_status rc_check_input_step(const rc_recording *recording);

#endif
