/* The second moments of a linear system under a process, once it has settled. */
#ifndef RC_LINEAR_STATIONARY_H
#define RC_LINEAR_STATIONARY_H

#include "input/input.h"
#include "linear/gramian.h"
#include "linear/pair.h"

/* x[t] = A x[t-1] + C z[t] + S e[t], for z scaled to unit innovations (or to unit variance, if only
 * its autocovariance is given) and white e of unit variance. */
typedef struct rc_model {
    size_t states, channels, noises;
    double *matrix; /* (A | C | S), column-major */
    bool quiet;     /* z is left out of the covariance, as for Fisher's information */

    /* If there are outputs, the readout sees H x + D v, for white v of unit variance. */
    size_t outputs;
    double *seen; /* (H | D), row-major */
} rc_model;

/* A model of zeros, in the arena. */
rc_status rc_model_take(rc_arena *arena, size_t states, size_t channels, size_t noises,
                        rc_model *model);

/* The model of a pair in discrete time under a process, with its states in units of `*scale`. */
rc_status rc_model_of(rc_arena *arena, const rc_pair *pair, const rc_input *input, rc_model *model,
                      double *scale);

/* The joint state y is x, followed by the state of an ARMA input. It moves as y[t] = Phi y[t-1] +
 * sources times white noise. */
typedef struct rc_stationary {
    size_t size;
    rc_powers powers; /* of Phi */
    rc_array sources;

    /* The covariance of y is R^T R - E^T E. Both are upper triangular; E is NULL for none. */
    double *factor, *excess;

    /* The covariance of y[t] with z[t - lag] / its deviation, a column for each lag from -span to
     * span and each channel. It goes on by Phi; `span` is 0 but for a given autocovariance. */
    size_t span;
    double *cross;
} rc_stationary;

/* Refuses an input that is not a process with the system's channels. */
rc_status rc_require_process(const rc_input *input, size_t channels);

/* Fills `stationary`, in the arena. It means nothing unless its powers vanish. */
rc_status rc_stationary_of(rc_arena *arena, const rc_model *model, const rc_input *input,
                           const rc_options *options, rc_stationary *stationary);

#endif
