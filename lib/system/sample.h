/* From x' = A x + C z in continuous time to x[t] = A_d x[t-1] + C_d z[t]. With X = step A:
 *
 *     hold:      A_d = exp X,                     C_d = X^-1 (exp X - I) step C
 *     bilinear:  A_d = (I - X/2)^-1 (I + X/2),    C_d = (I - X/2)^-1 step C */
#ifndef RC_SYSTEM_SAMPLE_H
#define RC_SYSTEM_SAMPLE_H

#include "base/arena.h"

#include <complex.h>
#include <rescap/system.h>

/* Replaces (X | step C), of n x (n + channels) and column-major, by (A_d | C_d). A block triangular
 * matrix keeps its zeros. */
rc_status rc_sample_matrices(rc_arena *arena, rc_rule rule, size_t n, size_t channels,
                             double *both);

/* A_d for a number X. */
double complex rc_sampled_pole(rc_rule rule, double complex x);

/* C_d / (step C) for a number X. */
double complex rc_sampled_gain(rc_rule rule, double complex x);

#endif
