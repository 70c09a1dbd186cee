/* An input whose level steps, ramps or wanders on the scale of the whole recording, or steps in one
 * of its trials. */
#ifndef RC_RECORDING_WANDER_H
#define RC_RECORDING_WANDER_H

#include "recording/recording.h"

/* States that follow such a level seem to remember every lag. So the input is refused, unless the
 * lags are given; then the recording's `wandering` is set. */
rc_status rc_check_wander(rc_recording *recording);

#endif
