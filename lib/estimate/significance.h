/* Which targets of a scan stand out from chance, and their capacities. */
#ifndef RC_ESTIMATE_SIGNIFICANCE_H
#define RC_ESTIMATE_SIGNIFICANCE_H

#include "estimate/hidden.h"
#include "estimate/term.h"
#include "regress/chance.h"

/* Smaller capacities are within the rounding of a scan. */
#define RC_LEAST_CAPACITY 1e-7

/* The terms that have been accepted and not fitted, and how to judge more. */
typedef struct rc_ledger {
    rc_arena *arena, *round; /* the second holds coordinates, and is freed after each round */
    const rc_pool *pool;
    const rc_options *options;
    size_t rows;
    rc_mixture residual;            /* the eigenvalues of its covariance */
    const struct rc_spread *spread; /* or NULL, if the residual is white and has no weights */
    size_t fitted[RC_MOST_DEGREE + 1];
    double limits[RC_MOST_DEGREE + 1]; /* what a typical raw capacity must exceed, by degree */

    rc_term *terms;
    size_t count, room, judged;
    rc_surpluses surpluses;
    size_t unexamined; /* doubtful terms that were dropped for want of rows to examine */
    double loosest;    /* the lowest multiple of its floor at which a target can be accepted */
    double gain;       /* a capacity, over what the fitted targets leave of it */
} rc_ledger;

/* Whether the options take the floor off each capacity. */
static inline bool rc_corrects_bias(const rc_options *options) {
    return options->estimator != RC_ESTIMATOR_RAW &&
           options->significance != RC_SIGNIFICANCE_CHI_SQUARED &&
           options->significance != RC_SIGNIFICANCE_SURROGATES;
}

/* The level of the options' test. */
double rc_level(const rc_options *options);

/* The in-sample capacity of a target, by the options' definition. */
double rc_raw_capacity(const rc_options *options, size_t rows, const rc_sums *sums);

/* Starts a round against the ledger's present residual. */
void rc_ledger_open(rc_ledger *ledger);

/* An rc_visit whose context is a ledger: keeps a target of its pool if it might be accepted. */
rc_status rc_ledger_consider(void *context, const rc_shape *shape, size_t delay,
                             const rc_sums *sums);

/* What a score must exceed, in floors: as the residual is spread, and if it had one direction. */
typedef struct rc_hurdle {
    double multiple, single;
} rc_hurdle;

/* The hurdle that an unrelated target passes with this chance. */
rc_hurdle rc_ledger_hurdle(const rc_ledger *ledger, double chance);

/* The rough capacity of a target that was scanned on `rows` of the rows, if it passes the hurdle
 * with no need to be examined, and otherwise 0. */
double rc_ledger_screen(const rc_ledger *ledger, rc_hurdle hurdle, const rc_shape *shape,
                        const rc_sums *sums, size_t rows);

/* Accepts or drops the terms kept in this round. Doubtful ones are examined in the problem's rows
 * (all of them if `thorough`, else those with a high floor), or, if it is NULL, held to a stricter
 * test. */
rc_status rc_ledger_judge(rc_ledger *ledger, const rc_problem *problem, bool thorough);

#endif
