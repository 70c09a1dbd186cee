/* The centred states are Q Z, with Z = U S V^T the loadings, so the ridge weights of a target y are
 * V S / (S^2 + penalty) U^T Q^T y. No matrix is squared on the way. */
#include "estimate/ridge.h"

#include "linalg/dense.h"

#include <math.h>
#include <string.h>

/* The usual penalty of published scores, for states whose size is near 1. */
static const double default_penalty = 1e-8;

rc_status rc_ridge_weights(rc_arena *arena, const rc_whitening *w, rc_array coordinates,
                           double penalty, rc_buffer weights) {
    size_t n = weights.columns, rank = w->rank;
    double *z, *values, *v, *ut, *map, *units;
    RC_TAKE(arena, z, n, rank);
    RC_TAKE(arena, values, rank, 1);
    RC_TAKE(arena, v, n, rank);
    RC_TAKE(arena, ut, rank, rank);
    RC_TAKE(arena, map, rank, n);
    RC_TAKE(arena, units, n, 1);
    for (size_t j = 0; j < n; j++) {
        double norm = 0;
        for (size_t k = 0; k < rank; k++)
            norm = hypot(norm, w->loadings[k * n + j]);
        units[j] = isnan(penalty) && norm > 0 ? norm / sqrt((double)w->rows) : 1;
    }
    penalty = isnan(penalty) ? default_penalty : penalty;
    for (size_t i = 0; i < n * rank; i++) /* read by columns, this is Z^T */
        z[i] = w->loadings[i] / units[i % n];
    RC_TRY(rc_svd(z, n, rank, values, v, ut));
    for (size_t i = 0; i < n * rank; i++)
        v[i] =
            values[i / n] > 0 ? v[i] / (values[i / n] + penalty / values[i / n]) / units[i % n] : 0;
    rc_multiply(rc_row_major_buffer(map, rank, n), rc_row_major(ut, rank, rank),
                rc_row_major(v, rank, n));
    rc_multiply(weights, coordinates, rc_row_major(map, rank, n));
    return RC_SUCCESS;
}

typedef struct {
    double output, target, outputs, targets, both; /* sums, then sums of squares and products */
} sums;

rc_status rc_score_readouts(rc_arena *arena, rc_array states, rc_rows rows, const rc_lags *lags,
                            rc_array weights, const rc_options *options, double *scores) {
    enum {
        TILE = 128
    };
    size_t n = states.columns, each = rc_lags_each(lags), total = rc_rows_total(rows), done = 0;
    double *x, *y, *ones;
    sums *all;
    rc_frame frame;
    RC_TAKE(arena, x, TILE, n);
    RC_TAKE(arena, y, TILE, weights.rows);
    RC_TAKE(arena, ones, n, 1);
    RC_TAKE(arena, all, weights.rows, 1);
    RC_TRY(rc_frame_of(arena, states, &rows, 1, true, &frame));
    for (size_t j = 0; j < n; j++)
        ones[j] = 1;
    frame.scale = ones;
    for (rc_tile tile = {0}; rc_next_tile(rows, TILE, &tile); done += tile.count) {
        RC_TRY(rc_report(options, "scoring readouts", (double)done / total));
        rc_gather(rc_row_major_buffer(x, tile.count, n), &frame, tile.first, 0);
        memset(y, 0, TILE * weights.rows * sizeof *y);
        rc_multiply(rc_row_major_buffer(y, weights.rows, tile.count), weights,
                    rc_column_major(x, n, tile.count));
        for (size_t k = 0; k < weights.rows; k++) {
            const double *z = &RC_AT(lags->series, tile.first + lags->horizon - k % each, k / each);
            const double *p = y + k * tile.count;
            sums s = all[k];
            for (size_t t = 0; t < tile.count; t++)
                s = (sums){s.output + p[t], s.target + z[t], s.outputs + p[t] * p[t],
                           s.targets + z[t] * z[t], s.both + p[t] * z[t]};
            all[k] = s;
        }
    }
    for (size_t k = 0; k < weights.rows; k++) {
        sums s = all[k];
        double outputs = s.outputs - s.output * s.output / total;
        double targets = s.targets - s.target * s.target / total;
        double both = s.both - s.output * s.target / total;
        scores[k] = outputs > 0 && targets > 1e-12 * s.targets
                        ? fmin(both / outputs * both / targets, 1)
                        : 0;
    }
    return RC_SUCCESS;
}
