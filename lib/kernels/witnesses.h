/* What single rows say of a target's score. */
#ifndef RC_KERNELS_WITNESSES_H
#define RC_KERNELS_WITNESSES_H

#include "kernels/dispatch.h"

#include <stddef.h>

typedef struct rc_witness {
    double mean, norm; /* of the target, and its sum of squares about that */
    double score;
    double most; /* that one row's product may count for */
} rc_witness;

typedef struct rc_witness_kernels {
    /* For a target y and its readout p, adds to `sums` the squares of the products y p that a fit
     * to the other rows leaves, the squares of the clipped products, and the clipped products. */
    void (*add)(const rc_witness *witness, const double *y, const double *p, size_t rows,
                double sums[3]);
} rc_witness_kernels;

RC_DECLARE_KERNELS(rc_witness_kernels, rc_witnesses);

#endif
