/* A long staircase amplifies rounding until it reaches everything. Modes with different poles are
 * reached or missed independently, so each cluster of poles can have a short one of its own. */
#ifndef RC_LINEAR_CLUSTERS_H
#define RC_LINEAR_CLUSTERS_H

#include "linear/staircase.h"

/* rc_climb, cluster by cluster, for twins that are `filled`. */
rc_status rc_climb_clusters(rc_arena *arena, const rc_twins *twins, const rc_options *options,
                            rc_stairs *stairs);

/* Rounding scatters long Jordan chains at zero among the other poles. Those that the input misses
 * are the left null vectors of (A | C), again and again (Kublanovskaya 1966). This splits them off,
 * and climbs the rest by clusters. It counts nothing if there are none. Spoils the twins. */
rc_status rc_climb_past_zero(rc_arena *arena, const rc_twins *twins, const rc_options *options,
                             rc_stairs *stairs);

#endif
