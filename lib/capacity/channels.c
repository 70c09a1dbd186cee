/* One pass takes the products of the states with the result's own targets, in groups of rows. */
#include "capacity/channels.h"

#include "base/parallel.h"
#include "capacity/recording.h"
#include "estimate/drive.h"
#include "estimate/term.h"
#include "regress/worth.h"

enum {
    GROUPS = 12, /* half of them must still give an error */
    BATCH = 96,  /* of targets */
    MOST_PRODUCTS = 1 << 25
};

typedef struct {
    const rc_recording *recording;
    rc_whitening whitening;
    rc_moments moments;
    rc_term *terms;
    rc_tiles tiles;
    double *room;
    size_t room_each;
} rating;

static rc_status whiten(rating *work, size_t delay, size_t horizon, size_t targets) {
    const rc_recording *r = work->recording;
    rc_rows rows, *groups;
    if (targets > MOST_PRODUCTS / r->states.columns)
        return RC_FAIL(RC_ERROR_LIMIT,
                       "rating %zu states on %zu targets takes more than the limit of %d products",
                       r->states.columns, targets, MOST_PRODUCTS);
    RC_TRY(rc_usable_rows(r->arena, r, delay, horizon, &rows));
    RC_TRY(rc_independent_groups(r->arena, r, rows, GROUPS, &groups));
    return rc_whiten(r->arena, r->states, groups, GROUPS, true, r->options, &work->whitening);
}

static rc_status sum_lags(rating *work, const rc_capacity *result) {
    const rc_recording *r = work->recording;
    rc_lags lags = {r->centred, 0, result->curves[RC_CURVE_MEMORY].length - 1};
    RC_TRY(whiten(work, lags.lags, result->curves[RC_CURVE_FORECAST].length,
                  r->centred.columns * rc_lags_each(&lags)));
    return rc_lag_moments(r->arena, &work->whitening, &lags, r->options, &work->moments);
}

static void sum_group(void *context, const rc_task *task) {
    const rating *work = context;
    const rc_moments *m = &work->moments;
    rc_rows rows = work->whitening.groups[task->item];
    size_t n = work->whitening.frame.source.columns, done = 0, total = rc_rows_total(rows);
    double *values = work->room + task->worker * work->room_each,
           *x = values + BATCH * RC_TILE_STRIDE;
    for (rc_tile tile = {0}; rc_next_tile(rows, RC_TILE_ROWS, &tile); done += tile.count) {
        if (!rc_task_continues(task, (double)done / total))
            return;
        rc_gather(rc_row_major_buffer(x, tile.count, n), &work->whitening.frame, tile.first, 0);
        rc_tiles_move(&work->tiles, task->worker, rows, tile);
        for (size_t first = 0; first < m->targets; first += BATCH) {
            size_t count = rc_min(BATCH, m->targets - first), at = task->item * m->targets + first;
            rc_array y = rc_tiles_evaluate(&work->tiles, task->worker, tile, work->terms + first,
                                           count, values);
            rc_multiply(rc_row_major_buffer(m->products + at * n, count, n), y,
                        rc_row_major(x, tile.count, n));
            for (size_t k = 0; k < count; k++) {
                m->sums[at + k] += rc_sum(&RC_AT(y, k, 0), tile.count);
                m->squares[at + k] += rc_dot(&RC_AT(y, k, 0), &RC_AT(y, k, 0), tile.count);
            }
        }
    }
}

/* Makes terms of the listed targets, whose factors name the input's columns as they were given. */
static rc_status list_terms(rating *work, const rc_capacity *result, size_t count, size_t *reach) {
    const rc_recording *r = work->recording;
    const size_t *starts = result->factor_starts;
    rc_factor *factors;
    RC_TAKE(r->arena, factors, starts[count], 1);
    RC_TAKE(r->arena, work->terms, count, 1);
    for (size_t i = 0; i < starts[count]; i++) {
        factors[i] = result->factors[i];
        factors[i].channel = 0;
        while (r->origins[factors[i].channel] != result->factors[i].channel)
            factors[i].channel++;
        *reach = rc_max(*reach, factors[i].delay);
    }
    for (size_t k = 0; k < count; k++)
        work->terms[k].shape =
            (rc_shape){factors + starts[k], (uint32_t)(starts[k + 1] - starts[k])};
    return RC_SUCCESS;
}

static rc_status sum_terms(rating *work, const rc_capacity *result) {
    const rc_recording *r = work->recording;
    size_t count = result->curves[RC_CURVE_TARGETS].length, reach = 0;
    rc_drive drive;
    if (!count)
        return RC_SUCCESS;
    RC_TRY(rc_find_drive(r->arena, r, &drive));
    RC_TRY(list_terms(work, result, count, &reach));
    RC_TRY(whiten(work, reach + drive.lead, 0, count));
    size_t n = work->whitening.frame.source.columns, groups = work->whitening.group_count;
    size_t workers = rc_workers(r->options, groups, (double)work->whitening.rows * count * n);
    RC_TRY(rc_moments_take(r->arena, &work->whitening, count, &work->moments));
    RC_TRY(rc_tiles_take(r->arena, &(rc_problem){drive.basis, drive.channels}, work->terms, count,
                         workers, &work->tiles));
    work->room_each = BATCH * RC_TILE_STRIDE + RC_TILE_ROWS * n;
    RC_TAKE(r->arena, work->room, workers, work->room_each);
    return rc_parallel(r->options, "rating channels", workers, groups, sum_group, work);
}

rc_status rc_check_by_channel(const rc_options *options, size_t states) {
    if (!options->by_channel)
        return RC_SUCCESS;
    if (states % options->by_channel)
        return RC_FAIL(RC_ERROR_ARGUMENT, "%zu states do not make channels of %zu nodes each",
                       states, options->by_channel);
    const char *cause = options->estimator == RC_ESTIMATOR_HELD_OUT ? "the held-out estimator"
                        : options->definition == RC_DEFINITION_UNCENTRED
                            ? "the uncentred definition"
                        : options->basis == RC_BASIS_CATEGORICAL ? "a categorical basis"
                        : options->time_variant                  ? "time-variant targets"
                                                                 : NULL;
    return cause ? RC_FAIL(RC_ERROR_UNSUPPORTED, "channels cannot be rated with %s", cause)
                 : RC_SUCCESS;
}

rc_status rc_rate_channels(const rc_recording *r, rc_capacity *result) {
    if (!r->options->by_channel || r->supplied)
        return RC_SUCCESS;
    rating work = {r};
    RC_TAKE(&result->arena, result->ratings, 1, 1);
    rc_ratings *ratings = result->ratings;
    ratings->nodes = r->options->by_channel * (size_t)fmax(1, result->figures[RC_FIGURE_NODES]);
    ratings->channels = r->states.columns / ratings->nodes;
    RC_TAKE(&result->arena, ratings->order, ratings->channels, 1);
    for (size_t k = 0; k < RC_WORTHS; k++)
        RC_TAKE(&result->arena, ratings->lists[k], ratings->channels, 1);
    RC_TRY(result->kind == RC_KIND_MEMORY ? sum_lags(&work, result) : sum_terms(&work, result));
    return rc_rate(r->arena, &work.whitening, &work.moments, r->options, ratings);
}

rc_status rc_options_set_by_channel(rc_options *options, size_t nodes) {
    RC_REQUIRE(options);
    options->by_channel = nodes;
    return RC_SUCCESS;
}

const double *rc_capacity_worth(const rc_capacity *capacity, rc_worth worth, size_t *count) {
    const rc_ratings *ratings = capacity && (size_t)worth < RC_WORTHS ? capacity->ratings : NULL;
    if (count)
        *count = !ratings ? 0 : worth < RC_WORTH_BEST ? ratings->channels : ratings->chosen;
    return ratings ? ratings->lists[worth] : NULL;
}

const size_t *rc_capacity_best_channels(const rc_capacity *capacity, size_t *count) {
    return rc_capacity_worth(capacity, RC_WORTH_BEST, count) ? capacity->ratings->order : NULL;
}
