/* A closer look at a few terms, row by row. Each must have its coordinates. */
#ifndef RC_ESTIMATE_ROBUST_H
#define RC_ESTIMATE_ROBUST_H

#include "estimate/term.h"

#include <math.h>

/* Two squared t statistics of a term, whose variances come from the rows themselves. */
typedef struct rc_support {
    double left_out; /* each row is judged by a fit to the others */
    double clipped;  /* no row counts for much */
} rc_support;

rc_status rc_examine_terms(const rc_problem *problem, const rc_term *terms, size_t count,
                           rc_support *support);

/* The clipped statistic that a perfect readout of an input channel would get. For rare spikes it is
 * a little more than their number. */
double rc_count_events(const rc_problem *problem, size_t channel);

/* Events are rare below this share of the rows. A uniform or Gaussian input counts a third or more.
 */
#define RC_RARE_EVENTS 0.125

enum {
    RC_BATCHES = 32,
    RC_RUN_OF_BATCHES = 4 /* neighbours that are summed for an error */
};

/* The rows from which errors are measured: RC_BATCHES consecutive groups, or their first rows. */
rc_status rc_sample_batches(rc_arena *arena, const rc_problem *problem, rc_rows **batches);

/* The standard error of a sum, from the batches' shares in it. It allows neighbours to be
 * correlated, as a long memory makes them in a sum over many delays. */
double rc_batch_error(const double shares[RC_BATCHES]);

/* A correction for chance divides by the share of the rows that a fit has `left`. It scales an
 * error by that, and by its root again, since the rows' own shares in the error shrink as residuals
 * do. */
static inline double rc_error_gain(double left) {
    return pow(left, -1.5);
}

/* Fills `influences` (count x RC_BATCHES) with shares in the error of each capacity, for
 * rc_standard_error. Nothing may have been fitted yet. */
rc_status rc_influences(const rc_problem *problem, const rc_term *terms, size_t count,
                        double *influences);

#endif
