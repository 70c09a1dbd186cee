/* A few whitened directions of the states, in which faults are looked for. */
#ifndef RC_RECORDING_SKETCH_H
#define RC_RECORDING_SKETCH_H

#include "recording/recording.h"

enum {
    RC_SKETCH_WIDTH = 8 /* fills one vector register */
};

typedef struct rc_sketch {
    /* Rows x directions, with unit variance in ordinary rows. Each trial is centred on its median,
     * and rows that were set aside are 0. */
    rc_buffer values;
    double *centres;   /* trials x directions: those medians */
    double *distances; /* the norm of each row; infinite if a value is missing */
    double *spreads;   /* for each channel, the typical size of a difference between two rows; small
                          if it seldom moves */

    /* Whitening fits some rows, and so leaves them with less variance than the others. */
    bool *fitted;          /* whether each row is in the part that those were drawn from */
    double most_shrinkage; /* a bound on the ratio of the variances */
} rc_sketch;

/* Makes room for the sketch, in the arena. */
rc_status rc_sketch_take(rc_arena *arena, const rc_recording *recording, rc_sketch *sketch);

/* Fills it, with the rows that are not marked as its measure of what is ordinary. */
rc_status rc_sketch_fill(const rc_recording *recording, rc_sketch *sketch);

/* Limits the values to a few standard deviations, so that no row outweighs the others. */
void rc_sketch_clip(rc_sketch *sketch);

/* The first row of a trial past its washout; the trial's end if there is none. */
size_t rc_settled_row(const rc_recording *recording, size_t trial);

/* The median of a column over a trial's settled rows that lack the `marks`, from a sample. */
double rc_trial_median(const rc_recording *recording, size_t trial, rc_array array, size_t column,
                       uint8_t marks);

/* Fills `to` with half of a column less each trial's median, and with 0 in the rows that have
 * `marks`. */
void rc_centre_column(const rc_recording *recording, rc_array array, size_t column, uint8_t marks,
                      double *to);

/* A standard score beyond this counts as this in the tests of dependence. */
#define RC_CLIP 3.0

static inline double rc_clip(double score) {
    return score < -RC_CLIP ? -RC_CLIP : score > RC_CLIP ? RC_CLIP : score;
}

#endif
