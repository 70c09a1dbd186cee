/* Capacities do not change with the basis (Lemma 3.3 of Gonon, Grigoryeva and Ortega 2020), so
 * without noise a lattice with the reached poles stands for a system of one channel. */
#ifndef RC_LINEAR_REALISE_H
#define RC_LINEAR_REALISE_H

#include "linear/lattice.h"
#include "linear/layer.h"
#include "linear/modes.h"

typedef struct rc_realisation {
    rc_rank rank;
    rc_lattice lattice;
    double error; /* that its poles leave in a capacity under white noise */
    size_t bits;  /* of the arithmetic that found them; 0 for double precision */
} rc_realisation;

/* Fills `realisation`, in the arena, for a system of one channel, or refuses an unstable one. */
rc_status rc_realise(rc_arena *arena, const rc_system *system, const rc_options *options,
                     rc_realisation *realisation);

/* Replaces a pair by its connected part, and finds its rank. The rest must be stable. */
rc_status rc_rank_of_connected(rc_arena *arena, const rc_options *options, rc_pair *pair,
                               rc_rank *rank, rc_split *split);

/* rc_require_stable for a pair whose radius is known. If that has no error, the pair is not read.
 */
rc_status rc_judge_radius(rc_arena *arena, rc_pair pair, rc_radius radius,
                          const rc_options *options);

/* Refuses a pair whose spectral radius is not below 1. */
rc_status rc_require_stable(rc_arena *arena, const rc_pair *pair, const rc_options *options);

#endif
