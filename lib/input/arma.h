/* ARMA processes. Functions that say "process" also take uniform and Gaussian noise, as ARMA(0, 0)
 * in each channel. */
#ifndef RC_INPUT_ARMA_H
#define RC_INPUT_ARMA_H

#include "input/input.h"

/* s[t] = F s[t-1] + g e[t] and z[t] = s[t][0], for the innovations e. The states are uncorrelated
 * and of equal variance, so no power of F grows, however close together the poles lie. */
typedef struct rc_state_space {
    size_t order;       /* max(p, q + 1) */
    double *transition; /* F: order x order, column-major */
    double *gain;       /* g: order */
} rc_state_space;

/* The form of a process, in the arena. */
rc_status rc_arma_state_space(rc_arena *arena, const rc_input *input, rc_state_space *form);

/* The lattice filter of the autoregression, padded to the order above. Its states are white. */
typedef struct rc_arma_lattice {
    size_t order;
    double *reflections, *cosines; /* the partial autocorrelations k, and sqrt(1 - k^2) */
    double *output;                /* z in terms of the states, for unit innovations */
} rc_arma_lattice;

/* The lattice of a process, in the arena. */
rc_status rc_arma_lattice_of(rc_arena *arena, const rc_input *input, rc_arma_lattice *lattice);

/* Fills the input's `reflections` from its `ar`, or refuses it as not stationary. */
rc_status rc_arma_reflect(rc_input *input);

/* The standard deviation of a process's innovations. */
double rc_arma_deviation(const rc_input *input);

/* The autocovariance of a process for unit innovations, at lags 0 to count - 1. */
rc_status rc_arma_autocovariance(const rc_input *input, size_t count, double *values);

/* 2 pi times the spectral density of a process for unit innovations. */
double rc_arma_power(const rc_input *input, double frequency);

/* Fills one column with a stationary sample of an ARMA input. */
rc_status rc_arma_sample(const rc_input *input, uint64_t seed, rc_buffer series);

#endif
