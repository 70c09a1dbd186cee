/* Regressions of many targets on the states, from their products over groups of rows. */
#ifndef RC_REGRESS_REGRESSION_H
#define RC_REGRESS_REGRESSION_H

#include "regress/whiten.h"

/* Sums over each group of a whitening, for targets that are shifted and scaled to about 1. */
typedef struct rc_moments {
    size_t targets;
    double *products;       /* groups x targets x n: with the columns of the whitening's frame */
    double *sums, *squares; /* groups x targets */
} rc_moments;

rc_status rc_moments_take(rc_arena *arena, const rc_whitening *whitening, size_t targets,
                          rc_moments *moments);

enum {
    RC_MOST_GROUPS = 20
};

/* How many groups give good standard errors at a cost that stays near the whitening's. */
size_t rc_regression_groups(size_t rows, size_t states, size_t targets);

typedef struct rc_regression {
    size_t groups;         /* of the jackknife, which the held-out estimator does without */
    bool corrects;         /* whether the estimator gives the corrected values, and intervals */
    double *coordinates;   /* targets x rank: the products with the whitened states */
    double *means, *norms; /* of each target: its mean, and its sum of squares about that */
    double *raw;           /* in-sample R^2; 0 for a constant target */
    double *corrected;     /* with the bias removed */
    double *influences;    /* targets x groups: how far each group moves the raw R^2 */
    double floor, freedom; /* of an unrelated target's R^2: its mean and degrees of freedom */
} rc_regression;

/* Starts a fit with the options' estimator, the floor of white targets, and room for each target's
 * R^2. */
rc_status rc_regression_start(rc_arena *arena, const rc_whitening *whitening, size_t targets,
                              bool centred, const rc_options *options, rc_regression *out);

/* `white` promises that each target is uncorrelated in time. Without it, or for influences and the
 * full correction, there must be several groups, whose grams are then used up. */
rc_status rc_regress(rc_arena *arena, rc_whitening *whitening, const rc_moments *moments,
                     bool centred, bool white, const rc_options *options, rc_regression *out);

/* Sets the floor to the one that the corrections of these targets imply on average. */
void rc_measure_floor(rc_regression *fit, size_t targets);

/* An R^2 with its floor taken off. It keeps 1 at 1, and takes the floor to 0. */
static inline double rc_corrected(double raw, double floor) {
    return (raw - floor) / (1 - floor);
}

/* The standard error of a sum, from the shares of `count` independent groups in it. */
double rc_standard_error(const double *shares, size_t count);

#endif
