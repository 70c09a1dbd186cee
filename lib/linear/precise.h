/* What double precision cannot find, from the exact entries in as many bits as it takes. Each call
 * gives RC_ERROR_ILL_CONDITIONED rather than go past its `budget` of operations on limbs. */
#ifndef RC_LINEAR_PRECISE_H
#define RC_LINEAR_PRECISE_H

#include "linear/lattice.h"
#include "linear/pair.h"

#define RC_SMALL_BUDGET 1e9 /* about a second */
#define RC_LARGE_BUDGET 2e11

/* The lattice with the poles that the first channel reaches, of which there are exactly `rank`.
 * Sets `*bits` to the precision that it took. RC_ERROR_UNSTABLE unless all lie inside the circle.
 */
rc_status rc_precise_lattice(rc_arena *arena, const rc_pair *pair, size_t rank, double budget,
                             const rc_options *options, rc_lattice *lattice, size_t *bits);

/* Fills `basis` (states x exact rank) with a well-conditioned basis of the controllable subspace,
 * given the `chains` of rc_krylov. Unless `links` is NULL, it gets the binary logarithm of what
 * each Krylov vector adds, and the chains may end too early. */
rc_status rc_precise_subspace(rc_arena *arena, const rc_pair *pair, const size_t *chains,
                              double budget, const rc_options *options, double *basis,
                              double *links);

#endif
