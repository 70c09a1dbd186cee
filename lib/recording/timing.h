/* Whether the states are in step with their input, and stay so. */
#ifndef RC_RECORDING_TIMING_H
#define RC_RECORDING_TIMING_H

#include "recording/sketch.h"

/* Sets the recording's reach and whether it is restless. Reports a dead time, and states that run a
 * little ahead; refuses a slip, and states that are mostly ahead. The sketch must be clipped. */
rc_status rc_check_timing(rc_recording *recording, const rc_sketch *sketch);

#endif
