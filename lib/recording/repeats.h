/* Finding the stretches of an input that repeat earlier ones. Such a recording has fewer
 * independent rows than it seems to. */
#ifndef RC_RECORDING_REPEATS_H
#define RC_RECORDING_REPEATS_H

#include "recording/recording.h"

/* Sets the recording's repeats and independent rows, as its options declare them or as its
 * innovations show. */
rc_status rc_find_repeats(rc_recording *recording);

#endif
