/* Ridge regression on standardised states, with its penalty chosen by validation. */
#ifndef RC_TASK_READOUT_H
#define RC_TASK_READOUT_H

#include "task/split.h"

/* Target k, as its frame reads it, is predicted by row k of `weights` times the states as theirs
 * does, plus the last entry of that row. */
typedef struct rc_readouts {
    rc_frame states, targets;
    rc_buffer weights; /* M x (N + 1), row-major */
    double *penalties;
} rc_readouts;

/* Reads the training rows only. With a `penalty` of 0, each target gets its own. */
rc_status rc_fit_readouts(rc_arena *arena, rc_array states, rc_array targets, rc_rows training,
                          rc_ties ties, double penalty, const rc_options *options,
                          rc_readouts *readouts);

/* Fills these rows of `predictions`, which has the shape and the units of the targets. */
rc_status rc_predict(rc_arena *arena, const rc_readouts *readouts, rc_rows rows,
                     const rc_options *options, rc_buffer predictions);

/* Fills `readout` with N weights and an offset, in the units of the states and of the target. */
void rc_plain_readout(const rc_readouts *readouts, size_t target, double *readout);

#endif
