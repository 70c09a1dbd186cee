/* Both statistics come from a target y and the output p = E W E^T y of its readout, where E
 * is the residual and W holds the problem's weights.
 *
 * The products y p sum to the score. Where a few rows carry that sum, as with heavy tails, its
 * variance is large in just the direction that was found, which no floor averaged over directions
 * shows. So the variance is summed from the rows, each with the residual that a fit to the other
 * rows leaves it (MacKinnon and White 1985, HC3): one row cannot vouch for itself. Two or three
 * coincidences of rare events can still vouch for each other, so the products must also be
 * significant when none may carry more than a twentieth of their sum. A target that is mostly
 * explained may owe that to its few extremes, so there they count for no more than eight rows.
 *
 * A batch of rows moves R^2 by ((1 - R^2) |y|^2 - |y - p|^2) / |y|^2, with the sums above the line
 * over its own rows. Those are the influences. The batches are spread through the recording. */
#include "estimate/robust.h"

#include "base/parallel.h"
#include "kernels/multiply.h"
#include "kernels/witnesses.h"
#include "regress/selection.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    BLOCK = 512,          /* terms in an item */
    AT_ONCE = 16,         /* of those, whose targets are generated together */
    LEAST_WITNESSES = 20, /* rows that must share a target's score */
    MOST_WEIGHT = 8       /* of a row, in typical rows, for a target that is mostly explained */
};

_Static_assert((int)RC_TILE_ROWS == RC_WITNESS_ROWS && AT_ONCE % RC_WITNESS_STEP == 0, "tiles");

typedef struct {
    const rc_problem *problem;
    const rc_term *terms;
    size_t count;
    rc_rows *groups;
    size_t group_count;
    double *sums; /* count x groups x RC_WITNESS_SUMS */

    const rc_witness_kernels *kernels;
    rc_witness *witnesses;
    rc_tiles tiles;
    char *readouts;
    char *work;    /* for each worker, tiles of AT_ONCE targets and of the matrix's columns */
    double *parts; /* for each worker, the kernel's sums for a block */
} row_pass;

static size_t block_of(const row_pass *pass) {
    return rc_min(rc_round_up(pass->count, RC_WITNESS_STEP), BLOCK);
}

static size_t work_size(const row_pass *pass) {
    return (AT_ONCE + RC_COLUMN_STATES + pass->problem->rank) * RC_TILE_ROWS * pass->kernels->size;
}

/* Adds a tile to the sums of the terms from `first` up to `end`. */
static void hear_tile(const row_pass *pass, size_t worker, rc_tile tile, size_t first, size_t end,
                      double *parts) {
    const rc_problem *p = pass->problem;
    size_t size = pass->kernels->size, row = RC_TILE_ROWS * size;
    char *targets = pass->work + worker * work_size(pass), *columns = targets + AT_ONCE * row;
    rc_array rows =
        rc_part(rc_readable(p->matrix), tile.first, 0, tile.count, RC_COLUMN_STATES + p->rank);
    pass->kernels->pack(columns, RC_TILE_ROWS, rc_transposed(rows));
    for (; first < end; first += AT_ONCE, parts += AT_ONCE * RC_WITNESS_SUMS * RC_WITNESS_LANES) {
        size_t count = rc_min(AT_ONCE, end - first);
        for (size_t i = 0; i < count; i++)
            rc_tiles_write(&pass->tiles, worker, tile, pass->terms + first + i, targets + i * row);
        rc_hearing hearing = {pass->witnesses + first,
                              rc_round_up(count, RC_WITNESS_STEP),
                              p->rank,
                              (double)p->row_count,
                              targets,
                              pass->readouts + first * p->rank * size,
                              columns + RC_COLUMN_ONE * row,
                              columns + RC_COLUMN_STATES * row};
        pass->kernels->add(&hearing, parts);
    }
}

static void do_item(void *context, const rc_task *task) {
    const row_pass *pass = context;
    size_t g = task->item % pass->group_count, first = task->item / pass->group_count * BLOCK;
    size_t count = rc_min(BLOCK, pass->count - first), each = RC_WITNESS_SUMS * RC_WITNESS_LANES;
    double *parts = pass->parts + task->worker * block_of(pass) * each;
    memset(parts, 0, rc_round_up(count, RC_WITNESS_STEP) * each * sizeof *parts);
    for (rc_tile tile = {0}; rc_next_tile(pass->groups[g], RC_TILE_ROWS, &tile);) {
        rc_tiles_move(&pass->tiles, task->worker, pass->groups[g], tile);
        hear_tile(pass, task->worker, tile, first, first + count, parts);
    }
    for (size_t i = first; i < first + count; i++)
        for (size_t k = 0; k < RC_WITNESS_SUMS; k++, parts += RC_WITNESS_LANES)
            pass->sums[(i * pass->group_count + g) * RC_WITNESS_SUMS + k] =
                rc_sum(parts, RC_WITNESS_LANES);
}

static size_t rows_in(const row_pass *pass) {
    size_t rows = 0;
    for (size_t g = 0; g < pass->group_count; g++)
        rows += rc_rows_total(pass->groups[g]);
    return rows;
}

/* Each target is scaled to unit variance, and its readout with it. */
static rc_status call_witnesses(rc_arena *arena, row_pass *pass) {
    const rc_problem *p = pass->problem;
    size_t room = rc_round_up(pass->count, RC_WITNESS_STEP), size = p->rank * pass->kernels->size;
    double rows = (double)p->row_count, *readout;
    RC_TAKE(arena, pass->witnesses, room, 1);
    RC_TAKE(arena, pass->readouts, room, size);
    RC_TAKE(arena, readout, p->rank, 1);
    for (size_t i = 0; i < pass->count; i++) {
        const rc_term *term = &pass->terms[i];
        double gain = sqrt(rows / term->norm), score = term->score.value;
        double witnesses = fmax(term->raw > 0.5 ? rows / MOST_WEIGHT : 0, LEAST_WITNESSES);
        pass->witnesses[i] =
            (rc_witness){term->mean, gain, term->raw, score, score * rows / witnesses};
        for (size_t s = 0; s < p->rank; s++)
            readout[s] = gain * term->coordinates[s] * (p->weights ? p->weights[s] : 1);
        pass->kernels->pack(pass->readouts + i * size, p->rank, rc_row_major(readout, 1, p->rank));
    }
    return RC_SUCCESS;
}

/* Fills the sums over each of the groups. */
static rc_status sum_groups(rc_arena *arena, row_pass *pass) {
    const rc_problem *p = pass->problem;
    bool exact = rc_format_for(p) == RC_IN_DOUBLE;
    size_t items = rc_divide_up(pass->count, BLOCK) * pass->group_count;
    size_t workers =
        rc_workers(p->options, items, (double)rows_in(pass) * pass->count * (p->rank + 32));
    pass->kernels = exact ? RC_KERNELS(rc_witnesses_double) : RC_KERNELS(rc_witnesses_single);
    RC_TRY(call_witnesses(arena, pass));
    RC_TRY(rc_tiles_take(arena, p, pass->terms, pass->count, workers, &pass->tiles));
    if (!exact)
        pass->tiles.kernels = RC_KERNELS(rc_targets_single);
    RC_TAKE(arena, pass->sums, pass->count, pass->group_count * RC_WITNESS_SUMS);
    RC_TAKE(arena, pass->work, workers, work_size(pass));
    RC_TAKE(arena, pass->parts, workers * block_of(pass), RC_WITNESS_SUMS * RC_WITNESS_LANES);
    return rc_parallel(p->options, "examining targets", workers, items, do_item, pass);
}

rc_status rc_examine_terms(const rc_problem *problem, const rc_term *terms, size_t count,
                           rc_support *support) {
    rc_arena arena = {0};
    row_pass pass = {problem, terms, count, .group_count = 8};
    rc_status status = rc_group_rows(&arena, problem->rows, pass.group_count, &pass.groups);
    if (status == RC_SUCCESS)
        status = sum_groups(&arena, &pass);
    for (size_t i = 0; i < count && status == RC_SUCCESS; i++) {
        double sums[RC_WITNESS_SUMS] = {DBL_MIN, DBL_MIN};
        for (size_t k = 0; k < pass.group_count * RC_WITNESS_SUMS; k++)
            sums[k % RC_WITNESS_SUMS] += pass.sums[i * pass.group_count * RC_WITNESS_SUMS + k];
        double whole = terms[i].score.value * problem->row_count, clipped = sums[RC_CLIPPED_SUM];
        support[i].left_out = whole * whole / sums[RC_LEFT_OUT_SQUARES];
        support[i].clipped = clipped * fabs(clipped) / sums[RC_CLIPPED_SQUARES];
    }
    rc_arena_free(&arena);
    return status;
}

double rc_count_events(const rc_problem *problem, size_t channel) {
    const rc_polynomials *p = &problem->basis[channel];
    double sum = 0, squares = DBL_MIN;
    for (rc_tile row = {0}; rc_next_tile(problem->rows, 1, &row);) {
        double y = ((p->series[row.first] - p->center) / p->scale - p->a[0]) / p->b[1];
        double product = fmin(y * y, MOST_WEIGHT);
        sum += product;
        squares += product * product;
    }
    return sum * sum / squares;
}

rc_status rc_sample_batches(rc_arena *arena, const rc_problem *problem, rc_rows **batches) {
    enum {
        LEAST_ROWS = 512,
        VALUES = 1 << 15 /* in a batch: few states can afford more rows */
    };
    size_t rows = rc_max(LEAST_ROWS, VALUES / (problem->rank + 1));
    RC_TRY(rc_group_rows(arena, problem->rows, RC_BATCHES, batches));
    for (size_t g = 0; g < RC_BATCHES; g++)
        RC_TRY(rc_slice_rows(arena, (*batches)[g], 0, rows, &(*batches)[g]));
    return RC_SUCCESS;
}

/* Overlapping batch means (Meketon and Schmeiser 1984), taken round a circle. */
double rc_batch_error(const double shares[RC_BATCHES]) {
    enum {
        RUN = RC_RUN_OF_BATCHES
    };
    double mean = rc_sum(shares, RC_BATCHES) / RC_BATCHES, squares = 0;
    for (size_t first = 0; first < RC_BATCHES; first++) {
        double sum = 0;
        for (size_t i = first; i < first + RUN; i++)
            sum += shares[i % RC_BATCHES] - mean;
        squares += sum * sum;
    }
    return sqrt(squares / RUN * RC_BATCHES / (RC_BATCHES - RUN));
}

rc_status rc_influences(const rc_problem *problem, const rc_term *terms, size_t count,
                        double *influences) {
    rc_arena arena = {0};
    row_pass pass = {problem, terms, count, .group_count = RC_BATCHES};
    rc_status status = rc_sample_batches(&arena, problem, &pass.groups);
    if (status == RC_SUCCESS)
        status = sum_groups(&arena, &pass);
    double unseen = status == RC_SUCCESS ? (double)problem->row_count / rows_in(&pass) : 0;
    for (size_t i = 0; i < count * RC_BATCHES && status == RC_SUCCESS; i++) {
        const rc_term *term = &terms[i / RC_BATCHES];
        influences[i] = pass.sums[i * RC_WITNESS_SUMS + RC_INFLUENCE] * sqrt(unseen) /
                        problem->row_count * rc_error_gain(1 - term->floor);
    }
    rc_arena_free(&arena);
    return status;
}
