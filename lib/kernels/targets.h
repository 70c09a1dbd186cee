/* Polynomial targets: generating them, and correlating them with the states. */
#ifndef RC_KERNELS_TARGETS_H
#define RC_KERNELS_TARGETS_H

#include "base/rows.h"
#include "base/sizes.h"
#include "base/view.h"
#include "kernels/dispatch.h"

#include <rescap/capacity.h>

/* One input channel with its orthonormal polynomials. With x = (series - center) / scale and
 * p[0] = 1, they follow b[k + 1] p[k + 1] = (x - a[k]) p[k] - b[k] p[k - 1]. */
typedef struct rc_polynomials {
    const double *series;
    double center, scale;
    size_t degrees; /* the highest degree that exists */
    double a[RC_MOST_DEGREE], b[RC_MOST_DEGREE + 1];
} rc_polynomials;

/* A product of polynomials whose shortest delay is 0. Delayed by 0 to delays - 1 more steps, it
 * gives that many targets. Its factors are sorted by delay, then by channel. */
typedef struct rc_shape {
    const rc_factor *factors;
    uint32_t count, degree, delays;
    uint32_t carrier; /* a further channel, a function of time, that multiplies it; or 0 */
} rc_shape;

static inline size_t rc_shape_span(const rc_shape *shape) {
    return shape->count ? shape->factors[shape->count - 1].delay : 0;
}

/* The values of each channel's polynomials of degrees 1 to `degrees` over a stretch of rows. */
typedef struct rc_table {
    const rc_polynomials *basis;
    size_t channels, degrees;
    size_t history; /* rows kept before the stretch: the longest delay */
    size_t stride;  /* between two polynomials */
} rc_table;

/* Widens a table to hold what a shape needs when it is delayed by `delay`. */
static inline void rc_table_cover(rc_table *table, const rc_shape *shape, size_t delay) {
    table->history = rc_max(table->history, rc_shape_span(shape) + delay);
    for (size_t i = 0; i < shape->count; i++)
        table->degrees = rc_max(table->degrees, shape->factors[i].degree);
}

/* The first columns of the matrix that is correlated with the targets; the states follow. */
enum {
    RC_COLUMN_ONE,
    RC_COLUMN_LEVERAGE,
    RC_COLUMN_WEIGHTED_LEVERAGE,
    RC_COLUMN_STATES
};

/* A scan's sums for one target. The first are those of its square times the leading columns. */
enum {
    RC_SUM_VALUES = RC_COLUMN_STATES,
    RC_SUM_STATES /* from here on, its products with the states */
};

static inline size_t rc_sums_for(size_t states) {
    return RC_SUM_STATES + states;
}

/* Rows of a matrix or a table may be read this many elements past their end. */
enum {
    RC_OVERRUN = 64
};

/* The spectra of a matrix. Its rows are cut into blocks, and the blocks are taken in batches. */
typedef struct rc_spectra {
    rc_rows rows;
    rc_array matrix;      /* row-major */
    size_t left, right;   /* the states that they are of */
    size_t delays;        /* the most that a shape may have */
    size_t length;        /* of a transform: a power of two from 64 on, above `delays` */
    size_t blocks;        /* in a batch */
    const rc_tile *tiles; /* the rows of each block */
    size_t tile_count;
    char *data; /* batch after batch */
} rc_spectra;

/* One worker's share of a scan: some groups of `lanes` shapes against some states. */
typedef struct rc_correlation {
    const rc_spectra *spectra;
    const rc_polynomials *basis;
    size_t channels;
    size_t left, right;            /* the states; the share from 0 on has the leading sums too */
    const rc_shape *const *shapes; /* the first of a group has the most delays in it */
    size_t count;

    /* For each group, delays x rc_sums_for(states) sums, to which the products are added. */
    char *const *sums;

    /* Asked before each batch of blocks, with the fraction done. */
    int (*continues)(const void *data, double fraction);
    const void *data;
} rc_correlation;

enum {
    RC_COLUMN_STEP = 4,    /* shares of the states start at multiples of this */
    RC_TRANSFORM_STEP = 64 /* and of this, in the spectra */
};

typedef struct rc_target_kernels {
    size_t lanes, sum_size; /* the bytes of one sum in all lanes */

    size_t (*batch_size)(const rc_spectra *spectra);  /* in bytes */
    size_t (*workspace)(const rc_correlation *share); /* in bytes, for either of the next two */

    /* Fills a batch of the spectra for RC_TRANSFORM_STEP states from `left` on and, with the first
     * states, for the leading columns. */
    void (*transform)(const rc_spectra *spectra, size_t batch, size_t left, void *workspace);
    void (*correlate)(const rc_correlation *share, void *workspace);

    /* For the sums of a group at one delay, fills `squares` (2 x lanes) with the sums of the
     * squares of the products with the states: plain, and under the weights if there are any. */
    void (*sum_squares)(const void *sums, const double *weights, size_t states, double *squares);

    /* These two work in the precision of the build. `tabulate` fills a table for `count` rows
     * from `first` on, with zeros outside the span's trial and past its end. `evaluate` writes a
     * target's values on those rows, rounding their number up to a multiple of RC_OVERRUN. */
    void (*tabulate)(const rc_table *table, const rc_span *span, size_t first, size_t count,
                     void *values);
    void (*evaluate)(const rc_table *table, const void *values, const rc_shape *shape, size_t delay,
                     size_t count, void *target);
} rc_target_kernels;

RC_DECLARE_KERNELS(rc_target_kernels, rc_targets_fixed);
RC_DECLARE_KERNELS(rc_target_kernels, rc_targets_single);
RC_DECLARE_KERNELS(rc_target_kernels, rc_targets_double);

#endif
