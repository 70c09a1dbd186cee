/* Fitting accepted targets jointly, and taking them out of the states. */
#ifndef RC_ESTIMATE_FIT_H
#define RC_ESTIMATE_FIT_H

#include "estimate/term.h"

typedef struct rc_fit {
    rc_arena *arena;
    const rc_problem *problem;
    size_t most;    /* how many targets are worth their cost */
    rc_term *terms; /* in the order of fitting; the first is the constant */
    size_t count, room;
    double *factor;          /* room x room, column-major: the Cholesky factor of their products */
    double *covariance;      /* of the residual, rank x rank; borrowed */
    double freedom;          /* the rows, less the constant and the states */
    double unexplained;      /* the residual's variance in the sample */
    rc_number_format format; /* the caller's */
    double survival;         /* the share of a true residual that chance has left in it */
} rc_fit;

/* The problem's residual must have zero mean, and this `covariance`, which the fit keeps true.
 * `tails` says that the targets have heavy tails. */
rc_status rc_fit_start(rc_arena *arena, const rc_problem *problem, double *covariance, bool tails,
                       rc_fit *fit);

/* Fits the terms in order, but for those that the ones before them leave insignificant. Sets the
 * capacities of the fit's copies, and updates the problem's residual and leverages. */
rc_status rc_fit_add(rc_fit *fit, const rc_term *terms, size_t count);

#endif
