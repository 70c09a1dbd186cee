/* The step of a recurrent network. */
#ifndef RC_KERNELS_NETWORK_H
#define RC_KERNELS_NETWORK_H

#include "kernels/dispatch.h"

#include <rescap/system.h>
#include <stdbool.h>

enum {
    RC_SLICE = 8 /* rows that are multiplied together; vectors are padded to a multiple of it */
};

/* A square matrix in slices of RC_SLICE rows. Slice s is the groups from starts[s] up to
 * starts[s + 1], and a group holds one entry of each of its rows. In a dense matrix group j is
 * column j. In a sparse one the rows are sorted by length, so that few zeros pad a slice. */
typedef struct rc_sliced {
    size_t size, slices, *starts;
    double *values;
    uint32_t *columns; /* of each value; NULL if dense */
    uint32_t *rows;    /* of each lane of each slice; NULL if dense */
} rc_sliced;

/* x <- (1 - leak) x + leak f(factor A x + C z + bias) */
typedef struct rc_network {
    rc_sliced matrix;
    size_t channels;
    double *weights, *bias; /* padded; C is column-major */
    double factor;
    double leak;   /* that all neurons share; NaN if they differ */
    double *leaks; /* of each neuron, padded; unused if `leak` is 1 */
    rc_activation activation;

    /* The network in continuous time from which A and C were made, or NULL. */
    const struct rc_network *flow;
    double step;
    rc_rule rule;
} rc_network;

typedef struct rc_network_kernels {
    /* The rows of A x that lie in slices `first` up to `end`. Going `backwards` every other time
     * starts on the part of A that is still in cache, and changes no digit. */
    void (*multiply)(const rc_sliced *matrix, size_t first, size_t end, bool backwards,
                     const double *x, double *product);
    /* Elements `first` up to `end`, which are multiples of RC_SLICE: turns A x into the net input.
     */
    void (*gather_input)(const rc_network *network, size_t first, size_t end, const double *input,
                         double *values);
    /* Applies f to `count` values, a multiple of RC_SLICE. */
    void (*activate)(rc_activation activation, size_t count, double *values);
    /* next <- (1 - leak) x + leak next */
    void (*leak)(const double *leaks, size_t count, const double *x, double *next);
    /* Whether `count` values, a multiple of RC_SLICE, are all finite. */
    bool (*finite)(size_t count, const double *values);
} rc_network_kernels;

RC_DECLARE_KERNELS(rc_network_kernels, rc_neurons);

#endif
