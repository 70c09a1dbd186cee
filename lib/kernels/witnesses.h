/* What single rows say of a target's score. */
#ifndef RC_KERNELS_WITNESSES_H
#define RC_KERNELS_WITNESSES_H

#include "base/view.h"
#include "kernels/dispatch.h"

enum {
    RC_WITNESS_ROWS = 128, /* of a tile */
    RC_WITNESS_STEP = 4,   /* targets come in multiples of this */
    RC_WITNESS_LANES = 16  /* the parts in which a sum is kept */
};

/* The sums for a target y of unit variance and its readout p. */
enum {
    RC_LEFT_OUT_SQUARES, /* of the products y p that a fit to the other rows leaves */
    RC_CLIPPED_SQUARES,  /* of the products, clipped */
    RC_CLIPPED_SUM,
    RC_INFLUENCE, /* of (1 - raw) y^2 - (y - p)^2 */
    RC_WITNESS_SUMS
};

typedef struct rc_witness {
    double mean, gain; /* that standardise the target */
    double raw, score;
    double most; /* that one row's product may count for */
} rc_witness;

/* Some targets on one tile. The three arrays are in the precision of the build. */
typedef struct rc_hearing {
    const rc_witness *witnesses;
    size_t count, states;
    double all_rows;
    const void *targets;  /* count x RC_WITNESS_ROWS */
    const void *readouts; /* count x states */
    const void *ones;     /* RC_WITNESS_ROWS, with zeros past the tile's end */
    const void *residual; /* states x RC_WITNESS_ROWS, likewise */
} rc_hearing;

typedef struct rc_witness_kernels {
    size_t size; /* of a number */

    /* Copies a view to rows of `width` numbers, and fills their ends with zeros. */
    void (*pack)(void *to, size_t width, rc_array from);

    /* Adds to `sums`, which is count x RC_WITNESS_SUMS x RC_WITNESS_LANES. */
    void (*add)(const rc_hearing *hearing, double *sums);
} rc_witness_kernels;

RC_DECLARE_KERNELS(rc_witness_kernels, rc_witnesses_single);
RC_DECLARE_KERNELS(rc_witness_kernels, rc_witnesses_double);

#endif
