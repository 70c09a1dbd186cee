/* How far a pair is from a lower rank. A change of (A | C) by the least singular value of (A - p I
 * | C) makes the input miss a mode at p, and no smaller one does (Eising 1984). */
#ifndef RC_LINEAR_MARGIN_H
#define RC_LINEAR_MARGIN_H

#include "linear/rank.h"

/* Sets the rank's margin to the least such value over the poles p of the part that it counts, with
 * A and each channel at unit size. Leaves the staircase's estimate in a large pair. */
rc_status rc_measure_margin(rc_arena *arena, const rc_pair *pair, const rc_split *split,
                            rc_rank *rank);

#endif
