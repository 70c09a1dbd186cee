/* The capacity in targets that were scanned, but are too weak to list. */
#ifndef RC_ESTIMATE_HIDDEN_H
#define RC_ESTIMATE_HIDDEN_H

#include "estimate/pool.h"

/* Each target's raw capacity less its floor, from its last scan. */
typedef struct rc_surpluses {
    struct rc_stretch {
        size_t first, count;
    } * entries; /* where each entry of the pool has its delays among the values */
    float *values;
    size_t entry_room, count, room;
} rc_surpluses;

/* Makes room for an entry's `delays` values, and points `*values` at them until the next call. */
rc_status rc_surpluses_of(rc_arena *arena, rc_surpluses *surpluses, size_t entry, size_t delays,
                          float **values);

/* Takes a listed target out of the sums. */
void rc_surpluses_drop(const rc_surpluses *surpluses, size_t entry, size_t delay);

/* An unbiased sum over weak targets. Chance can make it negative. */
typedef struct rc_hidden {
    double sum, variance;
} rc_hidden;

/* Adds each weak target to its point of RC_CURVE_DEGREE, RC_CURVE_DELAY or RC_CURVE_VARIABLES. */
void rc_sum_hidden(const rc_surpluses *surpluses, const rc_pool *pool, rc_curve curve,
                   rc_hidden *points);

#endif
