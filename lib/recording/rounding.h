/* States that were stored in single precision, or with few digits. */
#ifndef RC_RECORDING_ROUNDING_H
#define RC_RECORDING_ROUNDING_H

#include "recording/recording.h"

/* Reports the rounding of the states if it drowns half a direction or more. */
rc_status rc_check_rounding(rc_recording *recording);

#endif
