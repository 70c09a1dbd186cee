/* The eigenvalues and left eigenvectors of a pair, with what rounding may have done to them. */
#ifndef RC_LINEAR_EIGEN_H
#define RC_LINEAR_EIGEN_H

#include "linear/units.h"

#include <complex.h>
#include <float.h>
#include <math.h>

#define RC_ROUNDING (8 * DBL_EPSILON) /* the relative backward error of a Schur form */

#define RC_SAME_WITHIN 8 /* times their rounding, two eigenvalues count as one */

/* Rounding splits a Jordan block into poles whose condition is 1 / sqrt(rounding) or more. */
#define RC_DEFECTIVE_CONDITION 1e6

/* The spectral radius of A, and the error that rounding leaves in a capacity formed from all of its
 * eigenvalues. Only when that error is small does the radius tell whether A is stable. */
typedef struct rc_radius {
    double value, error;
} rc_radius;

/* The error is probed at so many points, no nearer than this share to the outermost pole. What
 * rounding does to a pole nearer the circle would show only at enormous lags. */
enum {
    RC_PROBES = 16
};
#define RC_CLEARANCE 1e-4

/* How far rounding may have moved a pole near the circle: its probe's share of the error, times
 * their distance. */
static inline double rc_radius_doubt(rc_radius radius) {
    return fmin(sqrt(RC_PROBES) * radius.error, 1) * RC_CLEARANCE;
}

/* D^-1 W D / unit = Z T Z^H, for a diagonal D that takes the units out of the states. Everything is
 * in the coordinates of T and in that unit. Matrices are column-major. */
typedef struct rc_eigen {
    size_t n, channels;
    rc_recipe recipe;
    double unit, gain; /* a slow pole of A moves by gain times the change in its value */
    double complex *values;
    double *rounding; /* the backward error in the block of each value */
    rc_radius radius;

    double complex *left;  /* n x n: an eigenvector w in each row */
    double complex *drive; /* n x channels: w^T C for each */
    double *lengths;       /* of each w; infinite if it overflowed */
    double *conditions;    /* of each value */
    double weight;         /* the norm of C */

    rc_units units;        /* D */
    double *weights;       /* D^-1 C, with each channel scaled: n x channels */
    double complex *schur; /* Z, or NULL */
} rc_eigen;

/* Fills `eigen`, in the arena. The eigenvectors are left out if the pair has no channel, and Z
 * unless it is asked for. */
rc_status rc_eigen_of(rc_arena *arena, const rc_pair *pair, bool with_schur,
                      const rc_options *options, rc_eigen *eigen);

static inline double complex rc_pole_of(const rc_eigen *eigen, double complex value) {
    return rc_pole_at(&eigen->recipe, eigen->unit * value);
}

static inline double rc_uncertainty(const rc_eigen *eigen, size_t mode) {
    return eigen->rounding[mode] * eigen->conditions[mode];
}

static inline bool rc_may_be_defective(const rc_eigen *eigen, size_t mode) {
    return !(eigen->conditions[mode] < RC_DEFECTIVE_CONDITION);
}

static inline double rc_squared(double complex z) {
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

#endif
