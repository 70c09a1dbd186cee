/* The rank of a pair whose entries were rounded, and the interval that holds the intended one. */
#ifndef RC_LINEAR_RANK_H
#define RC_LINEAR_RANK_H

#include "linear/modular.h"
#include "linear/units.h"

#define RC_SPECK 1e-14 /* the share of a larger entry that may be all error in a computed one */

typedef struct rc_rank {
    size_t value;
    size_t low;  /* directions that no rounding can have made */
    size_t high; /* the exact rank of the entries as they stand */
    double margin, resolution;
} rc_rank;

/* What the rank was read from. */
typedef struct rc_split {
    rc_krylov krylov; /* unset if a full rank was plain without it */
    rc_units units;

    /* NULL, unless a gap sets rounding apart from a rank that is not full. Then it is orthogonal,
     * in those units, and its first columns span what the input reaches. */
    double *basis;
    double cut; /* the part of the pair that leads out of them, relative to all of it */
} rc_split;

/* Fills both, in the arena, for a pair whose states are all connected. */
rc_status rc_rank_of(rc_arena *arena, const rc_pair *pair, const rc_options *options, rc_rank *rank,
                     rc_split *split);

#endif
