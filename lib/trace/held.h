/* An input that is held on a regular grid. */
#ifndef RC_TRACE_HELD_H
#define RC_TRACE_HELD_H

#include "trace/grid.h"

#include <rescap/array.h>

/* Finds the steps of a series, whose trials are the spans. The grid has no runs if it is not held.
 * With a `hold`, looks only at that one; 0 stands for any. Sets `*pulsed` if the series also has a
 * longer period, so that the steps are at best parts of pulses or of a mask. */
rc_status rc_find_steps(rc_arena *arena, rc_array series, rc_rows trials, double hold,
                        rc_grid *grid, bool *pulsed);

#endif
