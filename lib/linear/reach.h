/* How well the input reaches each mode, as far as floating point can tell. */
#ifndef RC_LINEAR_REACH_H
#define RC_LINEAR_REACH_H

#include "linear/eigen.h"

/* A cosine with half the digits left, which rounding does not give a missed mode. */
#define RC_STRONG_REACH 1e-8

typedef struct rc_reach {
    double cosine;
    size_t cluster; /* a label, shared by the modes that share a pole */
    bool spent;     /* its cosine is final */
    bool repeated;  /* another mode of its cluster was reached before it */
} rc_reach;

/* Points `*reaches` at one for each mode, in the arena. Replaces the eigenvector of a repeated mode
 * by the combination within its cluster that the input reaches least. */
rc_status rc_reaches_of(rc_arena *arena, rc_eigen *eigen, rc_reach **reaches);

static inline bool rc_is_weak(rc_reach reach) {
    return reach.cosine <= RC_STRONG_REACH;
}

#endif
