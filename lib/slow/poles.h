/* The poles of the states' response to their input. They need only be near the true ones. */
#ifndef RC_SLOW_POLES_H
#define RC_SLOW_POLES_H

#include "slow/bank.h"

/* Adds the eigenvalues of a transition matrix that are at least `least` in size, made stable.
 * `rows` is the length of the recording. */
void rc_add_eigenvalues(rc_algebra *algebra, rc_array transition, double least, size_t rows,
                        rc_poles *poles);

/* Adds the poles of a regression of each row of the whitened `states` on the one before and on the
 * input. Returns whether that fit is exact. `rounding` is the error that rounding alone leaves in
 * the weakest direction. */
bool rc_add_first_poles(rc_algebra *algebra, rc_array states, rc_array input, rc_rows rows,
                        double rounding, rc_poles *poles);

/* The same for noisy states whose rows are stacked. Returns false if they are too many for that. */
bool rc_add_stacked_poles(rc_algebra *algebra, rc_array states, rc_array input, rc_rows rows,
                          rc_poles *poles);

/* Smaller poles are left to the taps. */
#define RC_LEAST_POLE 0.5

#endif
