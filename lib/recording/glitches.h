/* Extreme values that the other side of the recording does not bear out. */
#ifndef RC_RECORDING_GLITCHES_H
#define RC_RECORDING_GLITCHES_H

#include "recording/sketch.h"

enum {
    RC_RESPONSE_LAGS = 64, /* within which the states must respond */
    RC_FEW_EVENTS = 2      /* too few to be a feature of the system */
};

/* Of each test that finds a dependence, and so spares a glitch. */
#define RC_FALSE_LINKS 1e-3

/* Sets aside the extremes of the series that the states do not show. */
rc_status rc_find_series_glitches(rc_recording *recording, const rc_sketch *sketch);

/* Sets aside the extremes of the states that the series does not explain. */
rc_status rc_find_state_glitches(rc_recording *recording, const rc_sketch *sketch);

#endif
