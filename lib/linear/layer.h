/* A system whose matrix is diagonal, real or complex, as in the layers of state-space models. Its
 * modes are its states, so nothing here costs more than sorting them. */
#ifndef RC_LINEAR_LAYER_H
#define RC_LINEAR_LAYER_H

#include "linear/rank.h"

#include <rescap/linear.h>

/* A complex state and its conjugate are two modes. */
typedef struct rc_layer {
    size_t states;           /* 0 if the matrix is not diagonal */
    bool held;               /* it was given in continuous time, for a hold */
    double complex *values;  /* of W */
    double complex *poles;   /* of A; those that count as one are equal */
    double complex *weights; /* C: states x channels, row-major */
    bool *kept;              /* the modes that the rank counts; they determine the others */
    rc_mode *missed;         /* the others */
    rc_rank rank;
    double radius;
    double error; /* that the rounding of the poles leaves in a capacity */
} rc_layer;

/* Fills `layer`, in the arena, for a linear system. */
rc_status rc_layer_of(rc_arena *arena, const rc_system *system, const rc_options *options,
                      rc_layer *layer);

#endif
