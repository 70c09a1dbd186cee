/* The eigenvalues that are known exactly: zero, and the entries of states that lie on no cycle.
 * Jordan blocks gather there, and exact arithmetic can count them. */
#ifndef RC_LINEAR_EXACT_POLES_H
#define RC_LINEAR_EXACT_POLES_H

#include "linear/eigen.h"
#include "linear/modular.h"

/* A value, in the unit of rc_eigen, which `total` modes have. The input misses `missed` of them. */
typedef struct rc_exact_pole {
    double value;
    size_t total, missed;
} rc_exact_pole;

/* Fills `poles` (states + 1) with those that are repeated or missed, and returns their number.
 * Leaves in the polynomials of `krylov` what they do not account for. */
size_t rc_count_exact_poles(const rc_pair *pair, double unit, rc_krylov *krylov,
                            rc_exact_pole *poles);

/* Removes the missed copies of a known value from the `*count` values, and adds to `*error`. */
rc_status rc_divide_out_exact_pole(rc_arena *arena, const rc_eigen *eigen, rc_exact_pole k,
                                   double complex *values, size_t *count, double *error);

typedef struct rc_ranked {
    double key;
    size_t index;
} rc_ranked;

/* By rising key. */
void rc_sort_ranked(rc_ranked *ranking, size_t count);

/* Fills `ranking` (n), nearest first. */
void rc_rank_by_distance(rc_ranked *ranking, const double complex *values, size_t n, double from);

#endif
