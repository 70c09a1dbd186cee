/* The input that the estimators see: whole, and with channels that are not correlated. */
#ifndef RC_RECORDING_CHANNELS_H
#define RC_RECORDING_CHANNELS_H

#include "recording/recording.h"

/* Sets the recording's input, centred, origins, frame and mixture. Column c of the series, in the
 * frame's units, is the sum over k of mixture[c][k] times centred channel k. Refuses a constant
 * column. */
rc_status rc_separate_channels(rc_recording *recording);

/* No column may be constant in `rows`. `name` says what a column is. */
rc_status rc_check_varies(rc_array series, rc_rows rows, const char *name);

/* Copies a series into a packed column-major array, with zero mean and a size near 1 in `rows`, and
 * 0 elsewhere. `frame` tells how. */
rc_status rc_normalise(rc_arena *arena, rc_array series, rc_rows rows, rc_frame *frame,
                       rc_buffer *normal);

#endif
