/* Rows that were dropped or doubled on one side of a recording. */
#ifndef RC_RECORDING_SLIP_H
#define RC_RECORDING_SLIP_H

#include "recording/changes.h"

/* Refuses the recording if one of the changes in the response is a shift of it, within `range`
 * lags. */
rc_status rc_check_slips(rc_scores probe, const rc_changes *changes, size_t range);

#endif
