/* A fit leaves some directions of the states nearly explained and others, such as a channel of
 * noise, whole. In a plain sum of squares the chance of the second hides all that is left in the
 * first. So the residual is turned to its principal axes, and a test weights those that hold most
 * down to a cap. The others keep equal weights: to whiten them all would spend the test on many
 * directions that hold too little to matter, and finds less in large echo state networks. */
#include "estimate/residual.h"

#include "base/parallel.h"
#include "estimate/significance.h"
#include "linalg/dense.h"
#include "regress/gram.h"

#include <math.h>
#include <string.h>

static double variance_of(const rc_spread *spread, size_t direction) {
    return fmax(spread->covariance[direction * (spread->problem->rank + 1)], 0);
}

typedef struct {
    const rc_problem *problem;
    rc_rows *groups;
} weighing;

static void weigh_group(void *context, const rc_task *task) {
    const weighing *w = context;
    rc_rows rows = w->groups[task->item];
    for (const rc_span *span = rows.spans; span < rows.spans + rows.count; span++)
        rc_weigh_rows(w->problem, span->first, span->end - span->first);
}

static rc_status weigh_all_rows(rc_arena *arena, const rc_problem *p) {
    weighing w = {p};
    size_t groups = rc_natural_groups(p->row_count, 0);
    RC_TRY(rc_group_rows(arena, p->rows, groups, &w.groups));
    size_t workers = rc_workers(p->options, groups, 8.0 * p->row_count * p->rank);
    return rc_parallel(p->options, "whitening", workers, groups, weigh_group, &w);
}

/* The corrected estimates treat the constant as the first target fitted, in either definition. */
static rc_status centre(rc_arena *arena, const rc_problem *p, double *constant) {
    bool uncentred = p->options->definition == RC_DEFINITION_UNCENTRED;
    double *mean;
    RC_TAKE(arena, mean, p->rank, 1);
    for (rc_tile row = {0}; rc_next_tile(p->rows, 1, &row);)
        for (size_t s = 0; s < p->rank; s++)
            mean[s] += rc_residual(p, row.first, 1).data[s] / p->row_count;
    if (uncentred)
        *constant = fmin(rc_dot(mean, mean, p->rank) * p->row_count, 1);
    if (uncentred && !rc_corrects_bias(p->options))
        return RC_SUCCESS;
    for (rc_tile row = {0}; rc_next_tile(p->rows, 1, &row);)
        for (size_t s = 0; s < p->rank; s++)
            rc_residual(p, row.first, 1).data[s] -= mean[s];
    return RC_SUCCESS;
}

/* A pass over the residual, in groups of rows that share it out well. */
static rc_status plan_pass(rc_arena *arena, const rc_problem *p, rc_pass *pass) {
    size_t count = rc_natural_groups(p->row_count, p->rank);
    rc_rows *groups;
    RC_TRY(rc_group_rows(arena, p->rows, count, &groups));
    *pass = (rc_pass){{.source = rc_readable(rc_residual(p, 0, p->matrix.rows))}, groups, count};
    return RC_SUCCESS;
}

static rc_status measure_covariance(rc_arena *arena, const rc_spread *spread) {
    size_t rank = spread->problem->rank;
    rc_pass pass;
    RC_TRY(plan_pass(arena, spread->problem, &pass));
    RC_TAKE(arena, pass.grams, pass.group_count * (rank + 1), rank + 1);
    RC_TRY(rc_run_pass(&pass, spread->problem->options));
    rc_sum_grams(pass.grams, pass.group_count, rank, spread->covariance, NULL);
    return RC_SUCCESS;
}

/* The sums of the first three powers of the eigenvalues of the covariance times the weights. */
static rc_status measure_mixture(rc_arena *arena, const rc_spread *spread, const double *weights,
                                 rc_mixture *mixture) {
    size_t n = spread->problem->rank;
    double *scaled, *square;
    RC_TAKE(arena, scaled, n, n);
    RC_TAKE(arena, square, n, n);
    *mixture = (rc_mixture){0};
    for (size_t i = 0; i < n; i++) {
        for (size_t k = 0; k < n; k++)
            scaled[i * n + k] =
                spread->covariance[i * n + k] * (weights ? sqrt(weights[i] * weights[k]) : 1);
        mixture->sum += fmax(scaled[i * n + i], 0);
    }
    rc_multiply(rc_row_major_buffer(square, n, n), rc_row_major(scaled, n, n),
                rc_row_major(scaled, n, n));
    mixture->squares = rc_dot(scaled, scaled, n * n);
    mixture->cubes = rc_dot(square, scaled, n * n);
    return RC_SUCCESS;
}

rc_status rc_spread_measure(rc_arena *scratch, rc_spread *spread) {
    RC_TRY(measure_covariance(scratch, spread));
    return measure_mixture(scratch, spread, NULL, &spread->plain);
}

rc_status rc_spread_start(rc_arena *arena, rc_problem *p, rc_spread *spread, double *constant) {
    size_t n = p->rank;
    rc_mixture white = {(double)n, (double)n, (double)n};
    *spread = (rc_spread){.problem = p, .plain = white, .aligned = INFINITY};
    *constant = 0;
    RC_TAKE(arena, spread->covariance, n, n);
    RC_TAKE(arena, spread->first, n, n);
    RC_TAKE(arena, spread->rotation, n, n);
    for (size_t s = 0; s < n; s++)
        spread->covariance[s * n + s] = spread->rotation[s * n + s] = 1;
    rc_arena mark = *arena;
    if (!p->whitened)
        RC_TRY(centre(arena, p, constant));
    if (!p->whitened && rc_corrects_bias(p->options))
        RC_TRY(rc_spread_measure(arena, spread));
    rc_arena_rewind(arena, mark);
    spread->weighted = spread->plain;
    memcpy(spread->first, spread->covariance, n * n * sizeof *spread->first);
    return weigh_all_rows(arena, p);
}

/* The residual's variance, times the harmonic mean of its directions' variances. The first sees the
 * directions that hold most, and the second those that hold least. */
double rc_coarseness(const rc_spread *spread) {
    double precision = 0;
    for (size_t s = 0; s < spread->problem->rank; s++)
        precision += 1 / (variance_of(spread, s) + RC_EXPLAINED);
    return precision > 0 ? spread->plain.sum / precision : 0;
}

bool rc_is_finer(double now, double coarseness) {
    return now < coarseness / 2;
}

/* The most variance that a direction brings to a test. All are levelled that stand far above those
 * that are mostly explained and, if there are few, the largest dozen. `variances` rise. */
static double variance_cap(const double *variances, size_t count) {
    enum {
        FEW = 32,
        LEVELLED = 12,     /* a chi-squared law with so many degrees has a short tail */
        TYPICAL_SPREAD = 3 /* of an echo state network's residual, above its median direction */
    };
    size_t explained = 0;
    while (explained < count && variances[explained] < 0.5)
        explained++;
    double cap = variances[count > FEW ? count - 1 : count - rc_min(LEVELLED, count)];
    if (explained)
        cap = fmin(cap, TYPICAL_SPREAD * variances[explained / 2]);
    return fmax(cap, RC_EXPLAINED);
}

static rc_status align(rc_arena *arena, rc_spread *spread) {
    rc_problem *p = spread->problem;
    size_t n = p->rank;
    double *axes, *variances, *rotation, *origin;
    rc_pass pass;
    RC_TAKE(arena, axes, n, n);
    RC_TAKE(arena, rotation, n, n);
    RC_TAKE(arena, variances, n, 1);
    RC_TAKE(arena, origin, n, 1);
    memcpy(axes, spread->covariance, n * n * sizeof *axes);
    RC_TRY(rc_symmetric_eigen(axes, n, variances));
    RC_TRY(plan_pass(arena, p, &pass));
    pass.mean = origin;
    pass.map = rc_column_major(axes, n, n);
    pass.store = rc_residual(p, 0, p->matrix.rows);
    RC_TRY(rc_run_pass(&pass, p->options));
    rc_multiply(rc_row_major_buffer(rotation, n, n), rc_row_major(spread->rotation, n, n),
                pass.map);
    memcpy(spread->rotation, rotation, n * n * sizeof *rotation);
    memset(spread->covariance, 0, n * n * sizeof *spread->covariance);
    double cap = variance_cap(variances, n);
    for (size_t s = 0; s < n; s++) {
        spread->covariance[s * n + s] = variances[s];
        p->weights[s] = variances[s] > cap ? cap / variances[s] : 1;
    }
    spread->aligned = rc_coarseness(spread);
    return weigh_all_rows(arena, p);
}

rc_status rc_spread_update(rc_arena *arena, rc_spread *spread) {
    rc_problem *p = spread->problem;
    if (!p->weights)
        RC_TAKE(arena, p->weights, p->rank, 1);
    rc_arena mark = *arena;
    RC_TRY(measure_mixture(arena, spread, NULL, &spread->plain));
    if (rc_is_finer(rc_coarseness(spread), spread->aligned))
        RC_TRY(align(arena, spread));
    RC_TRY(measure_mixture(arena, spread, p->weights, &spread->weighted));
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* Work on the sample, with a batch for an item. */
typedef struct {
    const rc_spread *spread;
    rc_array missed;
    double *tiles; /* two for each worker */
    double shares[RC_BATCHES];
} sampling;

static float *sample_of(const rc_spread *spread, size_t batch) {
    size_t rows = 0;
    for (size_t i = 0; i < batch; i++)
        rows += rc_rows_total(spread->batches[i]);
    return spread->sample + rows * spread->problem->rank;
}

static void keep_batch(void *context, const rc_task *task) {
    const rc_spread *spread = context;
    float *to = sample_of(spread, task->item);
    for (rc_tile row = {0}; rc_next_tile(spread->batches[task->item], 1, &row);) {
        rc_buffer from = rc_residual(spread->problem, row.first, 1);
        for (size_t s = 0; s < from.columns; s++)
            *to++ = (float)from.data[s];
    }
}

rc_status rc_spread_keep_sample(rc_arena *arena, rc_spread *spread) {
    const rc_problem *p = spread->problem;
    RC_TRY(rc_sample_batches(arena, p, &spread->batches));
    for (size_t i = 0; i < RC_BATCHES; i++)
        spread->sample_rows += rc_rows_total(spread->batches[i]);
    RC_TAKE(arena, spread->sample, spread->sample_rows, p->rank);
    size_t workers = rc_workers(p->options, RC_BATCHES, 8.0 * spread->sample_rows * p->rank);
    return rc_parallel(p->options, "fitting targets", workers, RC_BATCHES, keep_batch, spread);
}

/* M, one less the covariance of all that has been fitted, in the columns of the start. */
static rc_status find_missed(rc_arena *arena, const rc_spread *spread, rc_array *missed) {
    size_t n = spread->problem->rank;
    rc_array rotation = rc_row_major(spread->rotation, n, n);
    double *half, *whole;
    RC_TAKE(arena, half, n, n);
    RC_TAKE(arena, whole, n, n);
    for (size_t i = 0; i < n * n; i++)
        whole[i] = (i % (n + 1) == 0) - spread->first[i];
    rc_multiply(rc_row_major_buffer(half, n, n), rotation, rc_row_major(spread->covariance, n, n));
    rc_multiply(rc_row_major_buffer(whole, n, n), rc_row_major(half, n, n),
                rc_transposed(rotation));
    *missed = rc_row_major(whole, n, n);
    return RC_SUCCESS;
}

/* The fitted capacity is the rank less tr(X^-1 E), for the covariances X of the states and E of the
 * residual. A row with whitened state x and residual e therefore moves it by x^T M x - |e|^2. The
 * errors of the single terms largely cancel in that. */
static void sum_batch(void *context, const rc_task *task) {
    sampling *work = context;
    const rc_problem *p = work->spread->problem;
    const float *sample = sample_of(work->spread, task->item);
    double *x = work->tiles + task->worker * 2 * RC_TILE_ROWS * p->rank, share = 0;
    double *mapped = x + RC_TILE_ROWS * p->rank;
    for (rc_tile tile = {0};
         rc_next_tile(work->spread->batches[task->item], RC_TILE_ROWS, &tile);) {
        size_t size = tile.count * p->rank;
        for (size_t i = 0; i < size; i++)
            x[i] = *sample++;
        memset(mapped, 0, size * sizeof *mapped);
        rc_multiply_as(rc_format_for(p), rc_row_major_buffer(mapped, tile.count, p->rank),
                       rc_row_major(x, tile.count, p->rank), work->missed, false);
        share += rc_dot(mapped, x, size);
        for (size_t t = tile.first; t < tile.first + tile.count; t++)
            share -= RC_AT(p->matrix, t, RC_COLUMN_LEVERAGE);
    }
    work->shares[task->item] = share;
}

/* Rows within the memory of each other err together, and batches lose about the share of that which
 * lies across their ends. */
rc_status rc_fit_error(rc_arena *scratch, const rc_spread *spread, double memory, double *error) {
    const rc_problem *p = spread->problem;
    double rows = (double)spread->sample_rows;
    size_t workers = rc_workers(p->options, RC_BATCHES, rows * p->rank * p->rank);
    sampling work = {spread};
    RC_TRY(find_missed(scratch, spread, &work.missed));
    RC_TAKE(scratch, work.tiles, workers * 2 * RC_TILE_ROWS, p->rank);
    RC_TRY(rc_parallel(p->options, "fitting targets", workers, RC_BATCHES, sum_batch, &work));
    double unbroken = rows / RC_BATCHES * (rows < p->row_count ? 1 : RC_RUN_OF_BATCHES);
    *error = rc_batch_error(work.shares) * sqrt(p->row_count / rows * (1 + memory / unbroken));
    return RC_SUCCESS;
}
