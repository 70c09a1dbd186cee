/* Passes over the rows of a frame, in parallel over groups of rows. Matrices are row-major. */
#ifndef RC_REGRESS_GRAM_H
#define RC_REGRESS_GRAM_H

#include "base/options.h"
#include "kernels/multiply.h"
#include "regress/selection.h"

/* Finds a shift near each column's mean, or 0 if not `centred`, and a power of two that brings
 * the column near 1, so that no product overflows. A constant column becomes exactly constant, and
 * exactly zero if `centred`. */
rc_status rc_frame_of(rc_arena *arena, rc_array array, const rc_rows *groups, size_t group_count,
                      bool centred, rc_frame *frame);

/* Forms y = (frame - mean) map, or y = frame if `map` has no data, tile by tile. */
typedef struct rc_pass {
    rc_frame frame;
    const rc_rows *groups;
    size_t group_count;
    const double *mean;
    rc_array map;

    /* Unless it has no data, takes y in the same rows. It may be the frame's source. */
    rc_buffer store;

    /* Unless NULL, takes for each group the upper triangle of the (n + 1) x (n + 1) products of
     * y's columns and, last, a column of ones. */
    double *grams;
} rc_pass;

rc_status rc_run_pass(const rc_pass *pass, const rc_options *options);

/* Sums the groups' products into the symmetric `gram` (n x n), about the mean if `mean` (n) is
 * given to be filled. */
void rc_sum_grams(const double *grams, size_t group_count, size_t n, double *gram, double *mean);

/* How many groups share out a pass over `columns` columns well, in less memory than the rows. */
size_t rc_natural_groups(size_t rows, size_t columns);

#endif
