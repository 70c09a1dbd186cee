/* The examination that every recording has before it is measured. */
#ifndef RC_RECORDING_EXAMINE_H
#define RC_RECORDING_EXAMINE_H

#include "recording/recording.h"

/* Completes a recording whose first fields are set, and whose arrays have the same rows. */
rc_status rc_examine(rc_recording *recording);

/* The part of that which judges single rows, for a chunk of a stream: it sets the marks and the
 * usable rows. A transient is looked for only if the chunk is the `first`. */
rc_status rc_examine_chunk(rc_recording *recording, bool first);

/* The part that measures the time scale of whole states, and changes nothing. */
rc_status rc_examine_speed(rc_recording *recording);

/* The part that concerns an input alone, once the marks are set. */
rc_status rc_examine_input(rc_recording *recording);

#endif
