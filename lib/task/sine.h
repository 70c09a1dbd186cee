/* The phase of a sine that drives a system. */
#ifndef RC_TASK_SINE_H
#define RC_TASK_SINE_H

#include "base/arena.h"

/* Row t is `start` + t `rate` cycles past a rising zero crossing. */
typedef struct rc_sine {
    double start, rate;
} rc_sine;

/* Fits `rows` values from 0 to 1. The rate is NaN if they hold too few cycles. Refuses values that
 * are no sine. */
rc_status rc_fit_sine(const double *values, size_t rows, rc_sine *sine);

#endif
