/* Rows that hold no measurement: values that are missing, or a reading that stands still. */
#ifndef RC_RECORDING_HOLES_H
#define RC_RECORDING_HOLES_H

#include "recording/recording.h"

/* Sets aside the rows of one side that lack a value, or refuses the first if there are to be no
 * repairs. With `distances`, looks only into the rows that are far out, and clears their distances.
 */
rc_status rc_find_missing(rc_recording *recording, rc_side side, double *distances);

/* Refuses a recording in which a fifth of the rows lack a value. */
rc_status rc_check_missing(const rc_recording *recording);

/* Sets aside stretches in which one side repeats a row far longer than it does elsewhere. `rows` is
 * that side, or any one-to-one function of its rows. `digest`, which may be NULL, is a number for
 * each row that equal rows share. */
rc_status rc_find_frozen(rc_recording *recording, rc_side side, rc_array rows,
                         const double *digest);

#endif
