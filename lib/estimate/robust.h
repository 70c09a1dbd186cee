/* A closer look at a few terms, row by row. Each must have its coordinates. */
#ifndef RC_ESTIMATE_ROBUST_H
#define RC_ESTIMATE_ROBUST_H

#include "estimate/term.h"

/* Fills `scores` with each term's squared t statistic, whose variance comes from the rows
 * themselves, each judged by a fit to the others. */
rc_status rc_robust_scores(const rc_problem *problem, const rc_term *terms, size_t count,
                           double *scores);

enum {
    RC_BATCHES = 32
};

/* The standard error of a sum, from the batches' shares in it. It allows neighbours to be
 * correlated, as a long memory makes them in a sum over many delays. */
double rc_batch_error(const double shares[RC_BATCHES]);

/* Fills `influences` (count x RC_BATCHES) with shares in the error of each raw capacity, for
 * rc_standard_error. Nothing may have been fitted yet. */
rc_status rc_influences(const rc_problem *problem, const rc_term *terms, size_t count,
                        double *influences);

#endif
