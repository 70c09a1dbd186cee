/* The cascade of section.h whose states span the same as those of a given system. */
#ifndef RC_LINEAR_CASCADE_H
#define RC_LINEAR_CASCADE_H

#include "base/options.h"
#include "linear/section.h"

/* x[t] = T x[t-1] + G z[t] and y = Re(H x), for an upper triangular T. */
typedef struct rc_modal {
    size_t modes, channels, outputs;
    double complex *poles;
    double complex *t; /* column-major; NULL if T is diagonal */
    double complex *g; /* row-major */

    /* Only if T is diagonal */
    bool *paired;      /* the mode stands for its conjugate too; otherwise it is real */
    bool *redundant;   /* the others determine it */
    double complex *h; /* column-major */
} rc_modal;

/* A diagonal system of no modes, in the arena, with room for so many. */
rc_status rc_modal_start(rc_arena *arena, size_t room, size_t channels, size_t outputs,
                         rc_modal *system);

/* Fills `cascade`, in the arena, for a stable and controllable `system`. Spoils G. */
rc_status rc_cascade_of(rc_arena *arena, const rc_modal *system, const rc_options *options,
                        rc_cascade *cascade);

#endif
