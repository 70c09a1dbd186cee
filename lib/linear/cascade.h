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

/* Takes a step in each of `runs` copies at once. `signal` has a row for each channel, and `states`
 * for each section. A row is the real parts in all runs, and then the imaginary parts. `work` is
 * one row.
 */
void rc_cascade_step(const rc_cascade *cascade, size_t runs, double *signal, double *states,
                     double *work);

#endif
