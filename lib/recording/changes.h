/* Whether the states behave alike all through a recording. */
#ifndef RC_RECORDING_CHANGES_H
#define RC_RECORDING_CHANGES_H

#include "recording/response.h"
#include "recording/sketch.h"

/* A place between two stretches of some rows, counted along them. */
typedef struct rc_change {
    size_t first, middle, end;
} rc_change;

enum {
    RC_CHANGE_BATCHES = 32,
    RC_CHANGES = 3
};

typedef struct rc_changes {
    rc_rows rows;
    /* If the response changes: where it does most, and then most between ever shorter stretches,
     * which part changes that lie close together. Otherwise all 0. */
    rc_change list[RC_CHANGES];
} rc_changes;

/* Whether the statistics (batches x any number) of some rows change. If so, fills `list`. */
bool rc_find_changes(rc_array statistics, size_t rows, rc_change list[RC_CHANGES]);

/* Sets the recording's `restless` if the states' means, variances, or response around the `peak`
 * lag may change. That is only a cause to look closer, and slow systems mostly give it. The
 * recording's reach must be set. */
rc_status rc_look_for_changes(rc_arena *arena, rc_recording *recording, const rc_sketch *sketch,
                              rc_scores probe, ptrdiff_t peak, rc_changes *changes);

#endif
