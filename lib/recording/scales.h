/* How slowly the states change. */
#ifndef RC_RECORDING_SCALES_H
#define RC_RECORDING_SCALES_H

#include "recording/sketch.h"

/* Sets the recording's time scale and persistence. Spoils the sketch. */
rc_status rc_measure_time_scale(rc_recording *recording, rc_sketch *sketch);

/* Whether the usable rows, or their trials, are too short to show the states' memory lag by lag. */
bool rc_is_slow(const rc_recording *recording);

#endif
