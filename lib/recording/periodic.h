/* A drive that comes round again, so that every lag is as good as any other. */
#ifndef RC_RECORDING_PERIODIC_H
#define RC_RECORDING_PERIODIC_H

#include "recording/recording.h"

/* Sets `*period`, which comes as 0, if the series has one. */
rc_status rc_find_period(rc_arena *arena, const double *series, size_t length, size_t *period);

/* Reports a periodic input channel, and refuses it unless the lags are given. */
rc_status rc_check_periodic(rc_recording *recording);

#endif
