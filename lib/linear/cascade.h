/* The lattice's counterpart for several channels: a cascade of complex all-pass sections, each with
 * one pole p and one direction u among the channels. With a = sqrt(1 - |p|^2) and s = u^H v, a
 * section takes its state x and the signal v to
 *
 *     x' = p x + a s,    v' = v + u (a x - conj(p) s - s).
 *
 * That is unitary, so under white noise the states are white, and the capacity for a channel at a
 * lag is their squared norm so long after an impulse in it. */
#ifndef RC_LINEAR_CASCADE_H
#define RC_LINEAR_CASCADE_H

#include "base/arena.h"
#include "base/options.h"
#include "base/view.h"

#include <complex.h>

/* x[t] = T x[t-1] + G z[t] and y = H x, for an upper triangular T. */
typedef struct rc_modal {
    size_t states, channels, outputs;
    const double complex *poles;
    const double complex *t; /* column-major; NULL if T is diagonal */
    double complex *g;       /* row-major */

    /* Only if T is diagonal */
    const bool *kept;        /* as in rc_layer, or NULL for all */
    const double complex *h; /* column-major */
} rc_modal;

typedef struct rc_cascade {
    size_t order, channels;
    double complex *poles;
    double *gains;              /* a */
    double complex *directions; /* a row for each section; NaN if rounding left one none */
    double complex *seen;       /* y in terms of the states: outputs x order, column-major */
} rc_cascade;

/* The cascade whose states span the same as those of a stable and controllable `system`, in the
 * arena. Spoils G. */
rc_status rc_cascade_of(rc_arena *arena, const rc_modal *system, const rc_options *options,
                        rc_cascade *cascade);

/* The response to an impulse, lag by lag. The cascade is cut into RC_ABREAST stretches, each a lag
 * behind the one before, so that they can all move at once. */
typedef struct rc_response {
    size_t depth, channels, runs, outputs; /* depth: the sections in a stretch */
    size_t steps;
    double *sections, *readout, *signals, *states;
    double *sums; /* of the lags under way */
} rc_response;

/* Starts a run for each row of `impulses` (runs x channels), in the arena. Unless it has no
 * columns, `readout` is 2 order x outputs, with a row for the real and then the imaginary part of
 * each state. */
rc_status rc_response_start(rc_arena *arena, const rc_cascade *cascade, rc_array impulses,
                            rc_array readout, rc_response *response);

/* Fills `values` (runs) with the squared norm of the states, or of their readout, at the next lag.
 * False once the response has died out. */
bool rc_response_next(rc_response *response, double *values);

#endif
