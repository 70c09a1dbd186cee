/* The weights are w = (G + penalty I)^-1 c, where G and c are the centred products of the states
 * with themselves and with a target. One pass takes those products for each of some blocks of time.
 * A penalty is then judged with no further pass: each block in turn is left out of the sums, and
 * its squared error is w^T G w - 2 w^T c + y^T y, from its own products.
 *
 * Products square the condition number, and would hide a direction below 1e-8 of the strongest. So
 * ill-conditioned states are first rotated onto the singular vectors of a sample of their rows.
 * That leaves the penalty as it is, and makes G well conditioned but for the scale of each column,
 * to which Cholesky's method is blind (Demmel 1989). With more channels than rows the sample is all
 * rows, and the same rotation leaves only as many columns. */
#include "task/readout.h"

#include "base/parallel.h"
#include "linalg/dense.h"
#include "regress/gram.h"

#include <string.h>

enum {
    TILE = 128,
    BLOCKS = 6,
    SAMPLE_A_STATE = 2,
    MOST_PENALTIES = 64
};

/* These four are variances of a direction of the standardised states. A penalty of that times the
 * rows halves the direction's weight. Those that are tried are the powers of sqrt(10) from the
 * `largest`, which leaves no readout, to one that changes nothing or is lost in rounding. */
static const double well_conditioned = 1e-9;
static const double largest = 1e4, least_plain = 1e-11, least_rotated = 1e-26;

/* Sums over some rows. The last of the n + 1 columns is a column of ones. */
typedef struct {
    double *gram;    /* (n + 1) x (n + 1) */
    double *cross;   /* M x (n + 1) */
    double *squares; /* M */
} products;

typedef struct {
    rc_arena *arena;
    const rc_options *options;
    rc_readouts *out;
    size_t n, targets;
    rc_array rotation; /* N x n, or no data */
    rc_rows *blocks;
    products sums[BLOCKS];
    double *tiles;
    size_t tile_size;

    /* Of the rows that are being fitted: centred, and without the ones. */
    products fitted;
    double *means, *target_means, *factor;
    double *weights, *images; /* M x (n + 1) */
} trainer;

/* Makes a frame with mean 0 and variance 1 on the rows. A constant column is read as 0. */
static rc_status standardise(rc_arena *arena, rc_array array, rc_rows rows, const char *name,
                             rc_frame *frame) {
    size_t n = array.columns;
    double total = (double)rc_rows_total(rows), *tile, *shift, *scale;
    rc_frame rough;
    RC_TRY(rc_frame_of(arena, array, &rows, 1, true, &rough));
    RC_TAKE(arena, tile, TILE, n);
    RC_TAKE(arena, shift, n, 1);
    RC_TAKE(arena, scale, n, 1);
    for (rc_tile part = {0}; rc_next_tile(rows, TILE, &part);) {
        rc_gather(rc_row_major_buffer(tile, part.count, n), &rough, part.first, 0);
        for (const double *row = tile; row < tile + part.count * n; row += n)
            for (size_t j = 0; j < n; j++) {
                shift[j] += row[j];
                scale[j] += row[j] * row[j];
            }
    }
    for (size_t j = 0; j < n; j++) {
        const double rounding = 1e-30; /* the variance of the last bits of a value near 1 */
        double mean = shift[j] / total, variance = scale[j] / total - mean * mean;
        if (!isfinite(variance))
            return RC_FAIL(RC_ERROR_DATA, "%s: column %zu is too large to square", name, j);
        shift[j] = rough.shift[j] + mean / rough.scale[j];
        scale[j] = variance > rounding ? rough.scale[j] / sqrt(variance) : 0;
        if (!isfinite(scale[j]))
            return RC_FAIL(RC_ERROR_DATA, "%s: column %zu is too small; change its unit", name, j);
    }
    *frame = (rc_frame){array, shift, scale};
    return RC_SUCCESS;
}

static rc_status is_well_conditioned(rc_arena *arena, rc_array sample, const double *scale,
                                     bool *well) {
    size_t n = sample.columns;
    double *gram;
    RC_TAKE(arena, gram, n, n);
    rc_product(1.0 / sample.rows, rc_transposed(sample), sample, 0,
               rc_column_major_buffer(gram, n, n));
    for (size_t j = 0; j < n; j++)
        gram[j * (n + 1)] += scale[j] > 0 ? -well_conditioned : 1;
    *well = rc_cholesky(gram, n);
    return RC_SUCCESS;
}

static rc_status choose_rotation(trainer *run, rc_rows rows) {
    size_t states = run->n, total = rc_rows_total(rows), taken = 0, seen = 0;
    size_t count = rc_min(total, SAMPLE_A_STATE * states + TILE), kept = rc_min(count, states);
    double *vectors, *sample, *values, *unused;
    RC_TAKE(run->arena, vectors, states, kept);
    rc_arena mark = *run->arena;
    RC_TAKE(run->arena, sample, count, states);
    for (rc_tile row = {0}; rc_next_tile(rows, 1, &row); seen++)
        if (seen * count >= taken * total && taken < count)
            rc_gather(rc_row_major_buffer(sample + taken++ * states, 1, states), &run->out->states,
                      row.first, 0);
    bool well = false;
    if (count > states)
        RC_TRY(is_well_conditioned(run->arena, rc_row_major(sample, count, states),
                                   run->out->states.scale, &well));
    if (!well) {
        RC_TAKE(run->arena, values, kept, 1);
        RC_TAKE(run->arena, unused, kept, count);
        RC_TRY(rc_svd(sample, states, count, values, vectors, unused));
        rc_copy(rc_row_major_buffer(sample, states, kept), rc_column_major(vectors, states, kept));
        memcpy(vectors, sample, states * kept * sizeof *vectors);
        run->rotation = rc_row_major(vectors, states, kept);
        run->n = kept;
    }
    rc_arena_rewind(run->arena, mark);
    return RC_SUCCESS;
}

/* An odd number of cache lines, which holds the states and a one. */
static size_t stride_of(size_t states) {
    return rc_round_up(states + 1, 8) | 8;
}

static void sum_block(void *context, const rc_task *task) {
    const trainer *run = context;
    const products *sums = &run->sums[task->item];
    rc_rows rows = run->blocks[task->item];
    size_t states = run->out->states.source.columns, stride = stride_of(states), n = run->n;
    size_t done = 0, total = rc_rows_total(rows);
    double *tiles = run->tiles + task->worker * run->tile_size;
    for (rc_tile tile = {0}; rc_next_tile(rows, TILE, &tile); done += tile.count) {
        if (!rc_task_continues(task, (double)done / total))
            return;
        rc_buffer x = {tiles, tile.count, states, (ptrdiff_t)stride, 1};
        rc_buffer y = rc_row_major_buffer(tiles + 2 * TILE * stride, tile.count, run->targets);
        rc_gather(x, &run->out->states, tile.first, 0);
        rc_gather(y, &run->out->targets, tile.first, 0);
        if (run->rotation.data) {
            rc_array plain = rc_readable(x);
            x.data = memset(tiles + TILE * stride, 0, tile.count * stride * sizeof *tiles);
            x.columns = n;
            rc_multiply(x, plain, run->rotation);
        }
        x.columns++;
        for (size_t i = 0; i < tile.count; i++) {
            RC_AT(x, i, n) = 1;
            for (size_t k = 0; k < run->targets; k++)
                sums->squares[k] += RC_AT(y, i, k) * RC_AT(y, i, k);
        }
        rc_multiply_upper(rc_row_major_buffer(sums->gram, n + 1, n + 1),
                          rc_transposed(rc_readable(x)), rc_readable(x));
        rc_multiply(rc_row_major_buffer(sums->cross, run->targets, n + 1),
                    rc_transposed(rc_readable(y)), rc_readable(x));
    }
    for (size_t a = 0; a <= n; a++)
        for (size_t b = 0; b < a; b++)
            sums->gram[a * (n + 1) + b] = sums->gram[b * (n + 1) + a];
}

static rc_status take_products(const trainer *run, products *sums) {
    RC_TAKE(run->arena, sums->gram, run->n + 1, run->n + 1);
    RC_TAKE(run->arena, sums->cross, run->targets, run->n + 1);
    RC_TAKE(run->arena, sums->squares, run->targets, 1);
    return RC_SUCCESS;
}

static rc_status sum_blocks(trainer *run, size_t rows) {
    size_t states = run->out->states.source.columns;
    size_t workers =
        rc_workers(run->options, BLOCKS, (double)rows * states * (run->n + run->targets));
    for (size_t b = 0; b < BLOCKS; b++)
        RC_TRY(take_products(run, &run->sums[b]));
    run->tile_size = TILE * (2 * stride_of(states) + run->targets);
    RC_TAKE(run->arena, run->tiles, workers, run->tile_size);
    return rc_parallel(run->options, "correlating targets", workers, BLOCKS, sum_block, run);
}

/* Sums the blocks other than `left_out` into `fitted`. False if they hold no rows. */
static bool join_blocks(const trainer *run, size_t left_out) {
    size_t n = run->n, width = n + 1;
    double *gram = memset(run->fitted.gram, 0, width * width * sizeof *gram);
    double *cross = memset(run->fitted.cross, 0, run->targets * width * sizeof *cross);
    for (size_t b = 0; b < BLOCKS; b++) {
        for (size_t i = 0; b != left_out && i < width * width; i++)
            gram[i] += run->sums[b].gram[i];
        for (size_t i = 0; b != left_out && i < run->targets * width; i++)
            cross[i] += run->sums[b].cross[i];
    }
    double rows = gram[n * width + n];
    for (size_t i = 0; i < n; i++)
        run->means[i] = gram[n * width + i] / fmax(rows, 1);
    for (size_t a = 0; a < n; a++)
        for (size_t b = 0; b < n; b++)
            gram[a * width + b] -= rows * run->means[a] * run->means[b];
    for (size_t k = 0; k < run->targets; k++) {
        run->target_means[k] = cross[k * width + n] / fmax(rows, 1);
        for (size_t i = 0; i < n; i++)
            cross[k * width + i] -= cross[k * width + n] * run->means[i];
    }
    return rows > 0;
}

/* Fits every target to the joined blocks. False if the penalty is lost in rounding. */
static bool solve(const trainer *run, double penalty) {
    size_t n = run->n, width = n + 1;
    for (size_t a = 0; a < n; a++) {
        memcpy(run->factor + a * n, run->fitted.gram + a * width, (a + 1) * sizeof *run->factor);
        run->factor[a * (n + 1)] += penalty;
    }
    if (!rc_cholesky(run->factor, n))
        return false;
    for (size_t k = 0; k < run->targets; k++)
        memcpy(run->images + k * n, run->fitted.cross + k * width, n * sizeof *run->images);
    rc_solve_triangle(run->factor, n, n, true, run->images, run->targets);
    rc_solve_triangle(run->factor, n, n, false, run->images, run->targets);
    for (size_t k = 0; k < run->targets; k++) {
        memcpy(run->weights + k * width, run->images + k * n, n * sizeof *run->weights);
        run->weights[k * width + n] =
            run->target_means[k] - rc_dot(run->images + k * n, run->means, n);
    }
    return true;
}

/* Adds each target's squared error on a block, with the bound on its rounding, so that huge weights
 * cannot win by cancellation. */
static void add_errors(const trainer *run, const products *block, double *errors) {
    const double rounding = 1e-15;
    size_t width = run->n + 1;
    memset(run->images, 0, run->targets * width * sizeof *run->images);
    rc_multiply(rc_row_major_buffer(run->images, run->targets, width),
                rc_row_major(run->weights, run->targets, width),
                rc_row_major(block->gram, width, width));
    for (size_t k = 0; k < run->targets; k++) {
        const double *w = run->weights + k * width;
        double size = 0;
        for (size_t i = 0; i < width; i++)
            size += w[i] * w[i] * block->gram[i * (width + 1)];
        errors[k] += rc_dot(w, run->images + k * width, width) -
                     2 * rc_dot(w, block->cross + k * width, width) + block->squares[k] +
                     rounding * size;
    }
}

typedef struct {
    size_t count;
    double penalties[MOST_PENALTIES]; /* falling */
    bool wanted[MOST_PENALTIES], tried[MOST_PENALTIES];
    double *errors; /* count x M */
} ladder;

static rc_status try_wanted(const trainer *run, ladder *steps) {
    for (size_t b = 0; b < BLOCKS; b++) {
        if (!run->blocks[b].count || !join_blocks(run, b))
            continue;
        for (size_t p = 0; p < steps->count; p++) {
            if (!steps->wanted[p] || steps->tried[p])
                continue;
            RC_TRY(rc_report(run->options, "choosing the penalty",
                             (b + (double)p / steps->count) / BLOCKS));
            if (solve(run, steps->penalties[p]))
                add_errors(run, &run->sums[b], steps->errors + p * run->targets);
            else
                steps->wanted[p] = false;
        }
    }
    memcpy(steps->tried, steps->wanted, sizeof steps->tried);
    return RC_SUCCESS;
}

static size_t best_step(const trainer *run, const ladder *steps, size_t target) {
    const double *errors = steps->errors + target;
    size_t best = 0;
    for (size_t p = 1; p < steps->count; p++)
        if (steps->tried[p] && errors[p * run->targets] < errors[best * run->targets])
            best = p;
    return best;
}

/* Tries the whole powers of ten, and then the steps next to each target's best. */
static rc_status choose_penalties(const trainer *run, size_t rows) {
    double top = ceil(log10(largest * rows));
    double least = (run->rotation.data ? least_rotated : least_plain) * rows;
    ladder steps = {(size_t)(2 * (top - log10(least))) + 1};
    size_t *rough;
    RC_TAKE(run->arena, steps.errors, steps.count, run->targets);
    RC_TAKE(run->arena, rough, run->targets, 1);
    for (size_t p = 0; p < steps.count; p++) {
        steps.penalties[p] = pow(10, top - p / 2.0);
        steps.wanted[p] = p % 2 == 0;
    }
    RC_TRY(try_wanted(run, &steps));
    for (size_t k = 0; k < run->targets; k++) {
        rough[k] = best_step(run, &steps, k);
        steps.wanted[rough[k] - (rough[k] > 0)] = true;
        steps.wanted[rc_min(rough[k] + 1, steps.count - 1)] = true;
    }
    RC_TRY(try_wanted(run, &steps));
    for (size_t k = 0; k < run->targets; k++) {
        /* The steps that other targets asked for must not change this one's choice. */
        ladder own = steps;
        for (size_t p = 0; p < steps.count; p++)
            own.tried[p] &= p + 1 >= rough[k] && p <= rough[k] + 1;
        run->out->penalties[k] = steps.penalties[best_step(run, &own, k)];
    }
    return RC_SUCCESS;
}

static rc_status fit_all_blocks(const trainer *run) {
    rc_buffer out = run->out->weights;
    size_t states = out.columns - 1, n = run->n;
    const double *penalties = run->out->penalties;
    bool *done;
    RC_TAKE(run->arena, done, run->targets, 1);
    join_blocks(run, BLOCKS);
    for (size_t first = 0; first < run->targets; first++) {
        if (!done[first] && !solve(run, penalties[first]))
            return RC_FAIL(RC_ERROR_ILL_CONDITIONED,
                           "a penalty of %g is lost in the rounding of these states",
                           penalties[first]);
        for (size_t k = first; k < run->targets && (k > first || !done[k]); k++) {
            if (penalties[k] != penalties[first])
                continue;
            rc_array w = rc_row_major(run->weights + k * (n + 1), 1, n);
            if (run->rotation.data)
                rc_multiply(rc_buffer_part(out, k, 0, 1, states), w, rc_transposed(run->rotation));
            else
                rc_copy(rc_buffer_part(out, k, 0, 1, states), w);
            RC_AT(out, k, states) = w.data[n];
            done[k] = true;
        }
    }
    return RC_SUCCESS;
}

rc_status rc_fit_readouts(rc_arena *arena, rc_array states, rc_array targets, rc_rows training,
                          rc_ties ties, double penalty, const rc_options *options,
                          rc_readouts *readouts) {
    size_t rows = rc_rows_total(training), m = targets.columns;
    trainer run = {arena, options, readouts, states.columns, m};
    readouts->weights = rc_row_major_buffer(NULL, m, states.columns + 1);
    RC_TAKE(arena, readouts->weights.data, m, states.columns + 1);
    RC_TAKE(arena, readouts->penalties, m, 1);
    RC_TRY(standardise(arena, states, training, "states", &readouts->states));
    RC_TRY(standardise(arena, targets, training, "targets", &readouts->targets));
    rc_arena mark = *arena;
    RC_TRY(choose_rotation(&run, training));
    RC_TRY(rc_cut_blocks(arena, training, ties, BLOCKS, &run.blocks));
    RC_TRY(sum_blocks(&run, rows));
    RC_TRY(take_products(&run, &run.fitted));
    RC_TAKE(arena, run.means, run.n, 1);
    RC_TAKE(arena, run.target_means, m, 1);
    RC_TAKE(arena, run.factor, run.n, run.n);
    RC_TAKE(arena, run.weights, m, run.n + 1);
    RC_TAKE(arena, run.images, m, run.n + 1);
    for (size_t k = 0; k < m; k++)
        readouts->penalties[k] = penalty;
    if (penalty == 0)
        RC_TRY(choose_penalties(&run, rows));
    RC_TRY(fit_all_blocks(&run));
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* What a unit of a standardised target is; 0 for a constant one. */
static double unit_of(const rc_readouts *readouts, size_t target) {
    double scale = readouts->targets.scale[target];
    return scale > 0 ? 1 / scale : 0;
}

rc_status rc_predict(rc_arena *arena, const rc_readouts *readouts, rc_rows rows,
                     const rc_options *options, rc_buffer predictions) {
    rc_buffer w = readouts->weights;
    size_t n = w.columns - 1, done = 0, total = rc_rows_total(rows);
    double *x;
    RC_TAKE(arena, x, TILE, n);
    for (rc_tile tile = {0}; rc_next_tile(rows, TILE, &tile); done += tile.count) {
        RC_TRY(rc_report(options, "predicting", (double)done / total));
        rc_gather(rc_row_major_buffer(x, tile.count, n), &readouts->states, tile.first, 0);
        for (size_t k = 0; k < w.rows; k++) {
            double unit = unit_of(readouts, k), mean = readouts->targets.shift[k];
            for (size_t i = 0; i < tile.count; i++)
                RC_AT(predictions, tile.first + i, k) =
                    mean + unit * (rc_dot(x + i * n, &RC_AT(w, k, 0), n) + RC_AT(w, k, n));
        }
    }
    return RC_SUCCESS;
}

void rc_plain_readout(const rc_readouts *readouts, size_t target, double *readout) {
    size_t n = readouts->weights.columns - 1;
    const double *w = &RC_AT(readouts->weights, target, 0);
    double unit = unit_of(readouts, target);
    for (size_t i = 0; i < n; i++)
        readout[i] = w[i] * readouts->states.scale[i] * unit;
    readout[n] =
        readouts->targets.shift[target] + w[n] * unit - rc_dot(readout, readouts->states.shift, n);
}
