/* Capacities for targets that the caller supplies (Dambre et al. 2012, equations 1.10 and 2.1). */
#include "base/parallel.h"
#include "capacity/curves.h"
#include "capacity/measure.h"
#include "capacity/surrogate.h"
#include "recording/channels.h"

#include <math.h>

enum {
    TILE = 128
};

typedef struct {
    rc_whitening whitening;
    rc_frame targets;
    rc_moments moments;
    double *tiles;
} target_pass;

static void sum_group(void *context, const rc_task *task) {
    const target_pass *pass = context;
    size_t n = pass->whitening.frame.source.columns, m = pass->moments.targets,
           first = task->item * m;
    double *x = pass->tiles + task->worker * TILE * (n + m), *y = x + TILE * n;
    for (rc_tile tile = {0}; rc_next_tile(pass->whitening.groups[task->item], TILE, &tile);) {
        rc_gather(rc_row_major_buffer(x, tile.count, n), &pass->whitening.frame, tile.first, 0);
        rc_gather(rc_row_major_buffer(y, tile.count, m), &pass->targets, tile.first, 0);
        rc_multiply(rc_row_major_buffer(pass->moments.products + first * n, m, n),
                    rc_column_major(y, m, tile.count), rc_row_major(x, tile.count, n));
        for (size_t t = 0; t < tile.count; t++)
            for (size_t k = 0; k < m; k++) {
                pass->moments.sums[first + k] += y[t * m + k];
                pass->moments.squares[first + k] += y[t * m + k] * y[t * m + k];
            }
    }
}

static rc_status estimate(rc_arena *arena, const rc_recording *r, rc_capacity *result) {
    const rc_options *options = r->options;
    rc_array targets = r->series, states = r->states;
    bool centred = options->definition == RC_DEFINITION_COVARIANCE;
    rc_rows rows, *groups;
    rc_regression fit;
    target_pass pass;
    RC_TRY(rc_usable_rows(arena, r, 0, 0, &rows));
    size_t total = rc_rows_total(rows), width = states.columns + targets.columns;
    size_t count = rc_regression_groups(total, states.columns, targets.columns);
    size_t workers = rc_workers(options, count, (double)total * states.columns * targets.columns);
    if (centred)
        RC_TRY(rc_check_varies(targets, rows, "target"));
    RC_TRY(rc_group_rows(arena, rows, count, &groups));
    RC_TRY(rc_whiten(arena, states, groups, count, centred, options, &pass.whitening));
    RC_TRY(rc_frame_of(arena, targets, groups, count, centred, &pass.targets));
    RC_TRY(rc_moments_take(arena, &pass.whitening, targets.columns, &pass.moments));
    RC_TAKE(arena, pass.tiles, workers * TILE, width);
    RC_TRY(rc_parallel(options, "correlating targets", workers, count, sum_group, &pass));
    for (size_t i = 0; i < count * targets.columns; i++)
        if (!isfinite(pass.moments.squares[i]))
            return RC_FAIL(RC_ERROR_DATA, "target %zu is too large to square", i % targets.columns);
    RC_TRY(rc_regress(arena, &pass.whitening, &pass.moments, centred, false, options, &fit));
    RC_TRY(rc_correct_by_surrogate(arena, r, &pass.whitening, 1, &fit));
    rc_describe_states(result, &pass.whitening, states.columns, r->washout);
    return rc_fill_targets(result, &fit, targets.columns, options);
}

rc_status rc_capacity_trial_targets(rc_capacity **capacity, const rc_array *targets,
                                    const rc_array *states, const size_t *lengths, size_t trials,
                                    const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    options = rc_options_or_defaults(options);
    if (options->estimator == RC_ESTIMATOR_HELD_OUT)
        return RC_FAIL(RC_ERROR_UNSUPPORTED, "the held-out estimator covers the memory only");
    RC_REQUIRE(targets);
    RC_TRY(rc_check_shape(targets, "targets"));
    RC_TRY(rc_check_shape(states, "states"));
    if (targets->columns > RC_MOST_TARGETS)
        return RC_FAIL(RC_ERROR_LIMIT, "there are %zu targets; the limit is %d", targets->columns,
                       RC_MOST_TARGETS);
    rc_arena arena = {0};
    size_t *starts;
    rc_status status = rc_copy_trials(&arena, lengths, trials, targets->rows, &starts);
    if (status == RC_SUCCESS)
        status = rc_measure(capacity,
                            &(rc_unfolded){*targets, *states, {starts, trials}, .targets = true},
                            true, estimate, options);
    rc_arena_free(&arena);
    return status;
}

rc_status rc_capacity_targets(rc_capacity **capacity, const rc_array *targets,
                              const rc_array *states, const rc_options *options) {
    return rc_capacity_trial_targets(capacity, targets, states, targets ? &targets->rows : NULL, 1,
                                     options);
}
