/* A quick look at targets that the search has no reason to expect. */
#ifndef RC_ESTIMATE_PROBE_H
#define RC_ESTIMATE_PROBE_H

#include "estimate/significance.h"

enum {
    RC_PROBED_SPAN = 500, /* between the two factors of a product */
    RC_PROBED_PARITY = 20 /* neighbouring factors */
};

typedef struct rc_probe {
    size_t reach, furthest; /* the longest delay that the rows have, and that they could spare */
    size_t budget;          /* the most simple targets */
    double effort;          /* rows are left out while a scan would cost more than this */

    size_t span;    /* how far apart two factors were, at most */
    size_t wanted;  /* the longest delay, beyond the reach, of a target that matters, or 0 */
    size_t targets; /* how many have been screened, simple or not */
} rc_probe;

/* The most delays worth screening for each of `shapes`, since each costs a sum for each state. */
size_t rc_delays_to_screen(double shapes, size_t rank);

/* Adds the simple targets to `trials`, an empty pool. */
rc_status rc_list_simple_targets(rc_pool *trials, size_t rank, rc_probe *probe);

/* Scans `trials` against the ledger's residual, and adds the shapes of the targets that stand out
 * to `pool`, which is the ledger's. */
rc_status rc_screen_targets(const rc_pool *trials, const rc_problem *problem,
                            const rc_ledger *ledger, rc_pool *pool, rc_probe *probe);

#endif
