/* Trials that were recorded at different levels. */
#ifndef RC_RECORDING_LEVELS_H
#define RC_RECORDING_LEVELS_H

#include "recording/sketch.h"

/* Reports levels of the series or the states that differ between trials by more than chance, and
 * then moves each trial of an input and its states to the common mean. */
rc_status rc_level_trials(rc_recording *recording, const rc_sketch *sketch);

#endif
