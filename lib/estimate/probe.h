/* A look for simple targets that lie too far from any other for the search to reach them. */
#ifndef RC_ESTIMATE_PROBE_H
#define RC_ESTIMATE_PROBE_H

#include "estimate/significance.h"

enum {
    RC_PROBED_SPAN = 500, /* between the two factors of a product */
    RC_PROBED_PARITY = 20 /* neighbouring factors */
};

typedef struct rc_probe {
    size_t reach, furthest; /* the longest delay that the rows have, and that they could spare */
    size_t budget;          /* the most targets */
    double effort;          /* rows are left out while shapes x rows x columns is more than this */

    size_t targets, span; /* how many were tried; how far apart two factors were, at most */
    size_t wanted;        /* the longest delay, beyond the reach, of a target that matters, or 0 */
} rc_probe;

/* Scans the simple targets against the ledger's residual, and adds the shapes of those that stand
 * out to `pool`, which is the ledger's. */
rc_status rc_probe_targets(rc_arena *scratch, const rc_problem *problem, const rc_ledger *ledger,
                           rc_pool *pool, rc_probe *probe);

#endif
