/* A bank of filters, made as a cascade of all-pass sections. Its states span the filters that have
 * its poles, and are orthonormal under white input. */
#ifndef RC_SLOW_BANK_H
#define RC_SLOW_BANK_H

#include "recording/recording.h"
#include "regress/algebra.h"

#include <complex.h>

enum {
    RC_MOST_POLES = 1024
};

/* A pole above the real axis stands for its pair too. A pole of 0 is a tap. */
typedef struct rc_poles {
    double complex values[RC_MOST_POLES];
    size_t count, order;
} rc_poles;

/* Does nothing once there is no more room. */
void rc_add_pole(rc_poles *poles, double complex pole);

/* state[t] = transition state[t - 1] + gain z[t]. The slowest poles come first. */
typedef struct rc_bank {
    struct rc_section *sections;
    size_t count, order;
    rc_array transition, gain;
} rc_bank;

rc_bank rc_make_bank(rc_algebra *al, const rc_poles *poles);

/* How many of the states belong to poles with a longer time constant than this. */
size_t rc_states_slower_than(const rc_bank *bank, double rows);

/* Advances the state by a row. */
void rc_bank_step(const rc_bank *bank, double *state, double input);

/* Under an input of unit variance: the states' covariance, and the sum over the lags k >= 0 of c
 * c^T, where c is their covariance with z[t - k]. */
typedef struct rc_bank_moments {
    rc_array covariance, memory;
} rc_bank_moments;

/* The input is the autoregression with these reflection coefficients. The sum ends at `lags`,
 * unless that is RC_UNSET. */
rc_bank_moments rc_moments_under(rc_algebra *al, const rc_bank *bank, const double *reflections,
                                 size_t order, size_t lags);

#endif
