/* How finely the entries of a model were stored. */
#ifndef RC_LINEAR_RESOLUTION_H
#define RC_LINEAR_RESOLUTION_H

#include <math.h>
#include <stddef.h>

/* An entry may be off by a share of itself, or by a fixed amount if it has fixed decimal places. */
typedef struct rc_resolution {
    double relative, absolute;
    double unless_typed; /* a coarser share, for numbers that only look typed; it widens the
                            interval */
} rc_resolution;

static inline double rc_coarsest(rc_resolution resolution) {
    return fmax(resolution.relative, resolution.unless_typed);
}

/* That of double precision, single precision, or the digits that these values show. If `stated` is
 * not 0, it is taken instead. */
rc_resolution rc_resolution_of(const double *values, size_t count, double stated);

/* The most by which an entry may be off. Zeros are exact. */
static inline double rc_rounding_of(rc_resolution resolution, double entry) {
    double share = resolution.relative * fabs(entry);
    return entry == 0 || share > resolution.absolute ? share : resolution.absolute;
}

#endif
