/* Which modes of a pair the input reaches (Proposition 4.3 of Gonon, Grigoryeva and Ortega 2020).
 */
#ifndef RC_LINEAR_MODES_H
#define RC_LINEAR_MODES_H

#include "linear/eigen.h"
#include "linear/errors.h"
#include "linear/rank.h"

#include <rescap/linear.h>

typedef struct rc_modes {
    rc_radius radius;

    /* The poles of the reached part, and the error that they leave in a capacity. That error is
     * infinite if double precision cannot tell them from the others. */
    double complex *poles;
    double error;

    /* Those that are missed in exact arithmetic, and that could be told. */
    rc_mode *missed;
    size_t missed_count;
} rc_modes;

/* Fills `modes`, in the arena, for a pair whose states are all connected, and whose rank is known.
 */
rc_status rc_modes_of(rc_arena *arena, const rc_pair *pair, rc_rank rank, rc_split *split,
                      const rc_options *options, rc_modes *modes);

/* Takes a pair in continuous time to discrete time if the step gives two of its modes one pole. The
 * rank of any other is the same in both (Kalman, Ho and Narendra 1963). */
rc_status rc_sample_if_aliased(rc_arena *arena, const rc_options *options, rc_pair *pair);

/* Replaces the pair by the part that its channels reach. Clears the cut if it takes the exact part.
 */
rc_status rc_keep_reached(rc_arena *arena, rc_rank rank, rc_split *split, const rc_options *options,
                          rc_pair *pair);

static inline rc_mode rc_mode_at(double complex pole, rc_miss cause) {
    return (rc_mode){creal(pole), cimag(pole), cause};
}

#endif
