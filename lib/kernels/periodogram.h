/* The power of a few series together, by frequency. */
#ifndef RC_KERNELS_PERIODOGRAM_H
#define RC_KERNELS_PERIODOGRAM_H

#include "kernels/dispatch.h"

#include <stddef.h>

enum {
    RC_PERIODOGRAM_WIDTH = 8
};

typedef struct rc_periodogram_kernels {
    /* Fills `workspace`, which has (RC_PERIODOGRAM_WIDTH + 2) n values from an arena, for
     * transforms of length n: a power of two, from 64 on. */
    void (*prepare)(size_t n, double *workspace);

    /* `series` has `rows` <= n rows of RC_PERIODOGRAM_WIDTH values. Sets power[k], for k < n / 2,
     * to the sum over the columns of their squared transform at the frequency (2 k + 1) pi / n. */
    void (*power)(const double *series, size_t rows, size_t n, double *workspace, double *power);
} rc_periodogram_kernels;

RC_DECLARE_KERNELS(rc_periodogram_kernels, rc_periodogram);

#endif
