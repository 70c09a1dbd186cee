/* Whitening: an orthonormal basis Q of the centred states over some rows, so that a capacity is a
 * squared norm (Dambre et al. 2012, equation 1.10). Matrices here are row-major. */
#ifndef RC_REGRESS_WHITEN_H
#define RC_REGRESS_WHITEN_H

#include "regress/gram.h"

typedef struct rc_whitening {
    size_t rows, rank;
    double condition; /* of the directions kept, with each channel scaled */
    bool marginal;    /* the weakest of them are close to the rounding of the states */

    /* Q = (states - center) weights, and states - center = Q loadings. */
    double *center;   /* N */
    double *weights;  /* N x rank */
    double *loadings; /* rank x N */

    /* Q = (frame - mean) map. The frame's n columns are well conditioned: they are the states
     * themselves when those are, and otherwise a first basis that has been stored. */
    rc_frame frame;
    double *mean, *map; /* n; n x rank, zero below some diagonal */
    rc_buffer stored;

    /* For each group of rows, the upper triangle of the (n + 1) x (n + 1) products of the frame's
     * columns and, last, a column of ones. */
    const rc_rows *groups;
    size_t group_count;
    double *grams;

    /* Or in their room, for each group, the map (n x n, upper triangular) and then the mean (n) of
     * the other rows. */
    const double *left_out;
} rc_whitening;

/* Whitens the rows in the groups; without `centred`, no mean is taken off. The rank may be 0.
 * Refuses NaN and infinity in those rows. */
rc_status rc_whiten(rc_arena *arena, rc_array states, const rc_rows *groups, size_t group_count,
                    bool centred, const rc_options *options, rc_whitening *whitening);

/* Finding the directions of ill-conditioned states is most of the work, so they can be `kept` for a
 * whitening of fewer rows. Its rank is 0 if there is nothing worth keeping. */
rc_status rc_keep_directions(rc_arena *arena, const rc_whitening *whitening, size_t states,
                             rc_whitening *kept);

/* rc_whiten, centred, for some of the rows whose directions were `kept`. It uses those up. */
rc_status rc_whiten_fewer(rc_arena *arena, rc_array states, const rc_rows *groups,
                          size_t group_count, rc_whitening *kept, const rc_options *options,
                          rc_whitening *whitening);

/* rc_whiten, for callers that do not care about the groups. */
rc_status rc_whiten_rows(rc_arena *arena, rc_array states, rc_rows rows, bool centred,
                         const rc_options *options, rc_whitening *whitening);

/* Whitens the frame again without each group in turn. The grams become `left_out`. */
rc_status rc_whiten_without_each(rc_arena *arena, rc_whitening *whitening, bool centred);

/* Makes a matrix with a row for each row of the states, laid out for a scan (kernels/targets.h),
 * and stores Q in the rows that were whitened. The frame cannot be used afterwards. */
rc_status rc_store_whitened(rc_arena *arena, const rc_whitening *whitening,
                            const rc_options *options, rc_buffer *matrix);

/* Finds the directions of the states that stand above their rounding, from an N x N `factor` F
 * (column-major, spoilt) with F^T F = (states - center)^T (states - center). Its own error is
 * `blur` times a channel's norm. Given the rows and the center, this sets the rank, condition,
 * weights and loadings. It fills `u` (N x N, column-major), whose first `rank` columns span what
 * is kept of F's. */
rc_status rc_reveal_rank(rc_arena *arena, double *factor, size_t states, double blur, double *u,
                         rc_whitening *whitening);

#endif
