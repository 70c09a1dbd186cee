/* The map that standardizes the stationary states of a linear system. */
#ifndef RC_LINEAR_WHITEN_H
#define RC_LINEAR_WHITEN_H

#include "linear/errors.h"
#include "linear/stationary.h"

/* An error from which a factor is refined or checked. It is a bound, some ten times too high. */
#define RC_DOUBTFUL_FACTOR (10 * RC_PROMISED_ERROR)

typedef struct rc_standardizer {
    rc_model model;
    rc_stationary moments;
    double *root;        /* R, with R^T R the covariance of the states alone */
    double *output_root; /* the same for the outputs, if there are any */
    rc_array
        o; /* R^-T, or that of the outputs times H; then zeros for the rest of the joint state */
    double error; /* that it leaves in a capacity; infinite if there is no O */
} rc_standardizer;

/* Fills `w`, in the arena, in double precision. */
rc_status rc_whiten_model(rc_arena *arena, const rc_model *model, const rc_input *input,
                          const rc_options *options, rc_standardizer *w);

/* The same for a pair in discrete time, which must be stable, and whose channels must reach all its
 * states. If its own basis is too ill-conditioned, `w` is for another, and `*bits` is set to the
 * precision in which the change was made. `quiet` is as in rc_model. */
rc_status rc_whiten_pair(rc_arena *arena, const rc_pair *pair, const rc_input *input, bool quiet,
                         const rc_options *options, rc_standardizer *w, size_t *bits);

#endif
