/* The regression of the states on the input's past, as a bank spans it. */
#ifndef RC_SLOW_REVERSE_H
#define RC_SLOW_REVERSE_H

#include "slow/bank.h"

enum {
    RC_UNDAMPED =
        4 /* a pole whose time constant is this many recordings is an oscillator or a trend */
};

static inline bool rc_is_undamped(double complex pole, size_t rows) {
    return RC_UNDAMPED * rows * (1 - cabs(pole)) < 1;
}

/* The rows of a recording in pieces, each within one stretch of input. */
typedef struct rc_pieces_of_rows {
    rc_rows all;
    rc_rows *list;
    size_t count, rows;
} rc_pieces_of_rows;

/* What all fits with one bank share. Matrices have a row for each row of the pieces. */
typedef struct rc_design {
    rc_bank bank;
    rc_pieces_of_rows pieces;
    rc_array free;     /* in each piece, a basis of the constant and the bank's free responses */
    rc_array states;   /* without their part along that */
    rc_array undamped; /* the covariance of that part which never dies away, and so is noise */
    rc_array covariance, memory; /* the bank's moments, with a block for each input channel */
} rc_design;

/* Pieces that the free responses would nearly fill are left out. `given` are the whitened states.
 */
rc_design rc_make_design(rc_algebra *al, const rc_recording *r, rc_array given, rc_rows rows,
                         const rc_poles *poles);

typedef struct rc_reverse {
    rc_array basis; /* makes the bank's states orthonormal in the sample, and uncorrelated in law */
    const double *variances; /* of those in law; 1 / rows where the sample is typical */
    rc_buffer filters;       /* those orthonormal states */
    rc_array weights;        /* the states' coordinates along them */
    rc_buffer residual;
} rc_reverse;

/* `input` has unit variance. Read `backwards`, it is unrelated to the states. */
rc_reverse rc_fit_reverse(rc_algebra *algebra, const rc_design *design, rc_array input,
                          bool backwards);

/* Replaces the rows of each piece by their cosine transform. */
void rc_to_frequencies(rc_algebra *algebra, const rc_pieces_of_rows *pieces, rc_buffer matrix);

#endif
