/* Rating the channels of the states on the targets of a finished estimate. */
#ifndef RC_CAPACITY_CHANNELS_H
#define RC_CAPACITY_CHANNELS_H

#include "capacity/result.h"
#include "recording/recording.h"

/* Refuses, before any work, the options with which channels cannot be rated. */
rc_status rc_check_by_channel(const rc_options *options, size_t states);

/* Does nothing unless the options ask for it. */
rc_status rc_rate_channels(const rc_recording *recording, rc_capacity *result);

#endif
