/* The start of a trial, before the states have settled. */
#ifndef RC_RECORDING_TRANSIENT_H
#define RC_RECORDING_TRANSIENT_H

#include "recording/recording.h"

/* Lengthens the washout of the first `trials` trials wherever the `distances` of the rows from
 * their trial's centre show a transient, and clears those distances. */
rc_status rc_find_transients(rc_recording *recording, size_t trials, double *distances);

#endif
