/* Correlating many polynomial targets with the states. */
#ifndef RC_ESTIMATE_SCAN_H
#define RC_ESTIMATE_SCAN_H

#include "base/arena.h"
#include "base/options.h"
#include "kernels/targets.h"

/* Memory that scans hand on to each other, since fresh pages cost more than clearing used ones. */
typedef struct rc_scan_room {
    struct rc_reused {
        rc_arena arena;
        char *bytes;
        size_t size;
    } sums, spectra, workspace;

    /* What the spectra hold. The rows are the last of the problem's, and tell it by their number.
     * Whoever changes the matrix clears this. */
    struct rc_kept {
        size_t rows, delays, length;
    } kept;
} rc_scan_room;

void rc_scan_room_free(rc_scan_room *room);

/* What the steps of an IPC estimate work on. */
typedef struct rc_problem {
    const rc_polynomials *basis;
    size_t channels;
    rc_rows rows;
    size_t row_count, rank;

    /* Ones, two leverages, then the residual: the whitened states, less whatever has been fitted. A
     * row's leverages are the squared norm of its residual, plain and under the weights. */
    rc_buffer matrix;
    const rc_options *options;
    bool whitened;      /* the residual starts with zero mean and orthonormal columns */
    double *weights;    /* of the residual's columns in a test, or NULL for ones */
    rc_scan_room *room; /* or NULL */
    bool coarse;        /* whether fixed point will do */
} rc_problem;

static inline rc_buffer rc_residual(const rc_problem *problem, size_t first, size_t count) {
    return rc_buffer_part(problem->matrix, first, RC_COLUMN_STATES, count, problem->rank);
}

/* The cheapest format that a problem allows. */
static inline rc_number_format rc_format_for(const rc_problem *problem) {
    if (problem->options->precision == RC_PRECISION_DOUBLE)
        return RC_IN_DOUBLE;
    return problem->coarse ? RC_IN_FIXED_POINT : RC_IN_SINGLE;
}

/* Fills the ones and the leverages of some rows from their residual. */
void rc_weigh_rows(const rc_problem *problem, size_t first, size_t count);

/* Numbers in either precision, borrowed for one visit. */
typedef struct rc_numbers {
    const void *data;
    size_t count, stride;
    bool single;
} rc_numbers;

static inline double rc_number(rc_numbers list, size_t i) {
    return list.single ? ((const float *)list.data)[i * list.stride]
                       : ((const double *)list.data)[i * list.stride];
}

/* Sums over the rows for one target y. */
typedef struct rc_sums {
    double values, squares; /* of y and y^2 */
    double weighted;        /* of y^2 times the leverage */
    double energy;          /* the squared norm of the coordinates */
    rc_numbers coordinates; /* the products with the residual */
    double score,
        score_floor; /* `energy` and `weighted` under the problem's weights, if it has any */
} rc_sums;

typedef rc_status (*rc_visit)(void *context, const rc_shape *shape, size_t delay,
                              const rc_sums *sums);

/* The work of a scan: generating and transforming a shape costs as much as 16 columns. */
static inline double rc_scan_cost(size_t shapes, size_t rows, size_t columns) {
    return (double)shapes * (double)rows * (columns + 16.0);
}

/* Visits each target of the shapes on the calling thread. Reorders `shapes`, which must point into
 * one array. */
rc_status rc_scan(const rc_problem *problem, const rc_shape **shapes, size_t count, rc_visit visit,
                  void *context);

#endif
