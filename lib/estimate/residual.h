/* The covariance of an IPC problem's residual, and the weights that a test gives its directions. */
#ifndef RC_ESTIMATE_RESIDUAL_H
#define RC_ESTIMATE_RESIDUAL_H

#include "estimate/robust.h"
#include "regress/chance.h"

/* A direction is explained once this share of its variance, or less, is left. */
#define RC_EXPLAINED 0.005

/* Whether a capacity `found` explains the states' variance. */
static inline bool rc_is_accounted_for(double variance, double found) {
    static const double most_left = 0.1; /* or one target among many states could be missed whole */
    return variance - found < fmin(RC_EXPLAINED * variance, most_left);
}

/* Matrices are rank x rank and row-major. */
typedef struct rc_spread {
    rc_problem *problem;
    double *covariance;         /* of the residual's columns; a fit keeps it up to date */
    rc_mixture plain, weighted; /* its eigenvalues, as they are and under the problem's weights */
    double aligned;             /* the coarseness when the weights were set */

    double *first, *rotation; /* the covariance at the start; from those columns to the present */
    rc_rows *batches;         /* RC_BATCHES samples of the rows, or NULL until they are kept */
    float *sample;            /* the residual at the start, in those rows */
    size_t sample_rows;
} rc_spread;

/* Centres the residual if the options need that, and fills the leverages. Sets `*constant` to the
 * capacity for the constant target. */
rc_status rc_spread_start(rc_arena *arena, rc_problem *problem, rc_spread *spread,
                          double *constant);

/* Keeps what rc_fit_error needs. Nothing may have been fitted yet. */
rc_status rc_spread_keep_sample(rc_arena *arena, rc_spread *spread);

/* Measures the covariance anew, for a residual that has no weights. */
rc_status rc_spread_measure(rc_arena *scratch, rc_spread *spread);

/* Follows a change in the covariance. It may rotate the residual, and give it new weights. */
rc_status rc_spread_update(rc_arena *arena, rc_spread *spread);

/* A measure that falls as the square of the weakest capacity that a scan can show. */
double rc_coarseness(const rc_spread *spread);

/* Whether the residual is now so much finer that work done at `coarseness` is worth repeating. */
bool rc_is_finer(double now, double coarseness);

/* The standard error of the capacity that has been fitted, before any correction for chance.
 * `memory` is its mean delay. */
rc_status rc_fit_error(rc_arena *scratch, const rc_spread *spread, double memory, double *error);

#endif
