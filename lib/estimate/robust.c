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

#include <math.h>
#include <string.h>

enum {
    BLOCK = 128,          /* terms in an item */
    LEAST_WITNESSES = 20, /* rows that must share a target's score */
    MOST_WEIGHT = 8       /* of a row, in typical rows, for a target that is mostly explained */
};

enum {
    SUMS = 3
};

/* Adds a tile's rows to a statistic's sums. */
typedef void (*statistic)(const rc_term *term, const double *y, const double *p, size_t rows,
                          double all_rows, double sums[SUMS]);

static void add_robust(const rc_term *term, const double *y, const double *p, size_t rows,
                       double all_rows, double sums[SUMS]) {
    double witnesses = fmax(term->raw > 0.5 ? all_rows / MOST_WEIGHT : 0, LEAST_WITNESSES);
    double norm = term->norm * (1 + 1e-5); /* for its rounding */
    rc_witness witness = {term->mean, norm, term->score.value,
                          term->score.value * norm / witnesses};
    RC_KERNELS(rc_witnesses)->add(&witness, y, p, rows, sums);
}

static void add_influence(const rc_term *term, const double *y, const double *p, size_t rows,
                          double all_rows, double sums[SUMS]) {
    (void)all_rows;
    double mean = term->mean, values[RC_TILE_ROWS], errors[RC_TILE_ROWS];
    for (size_t t = 0; t < rows; t++) {
        values[t] = y[t] - mean;
        errors[t] = values[t] - p[t];
    }
    sums[0] += (1 - term->raw) * rc_dot(values, values, rows) - rc_dot(errors, errors, rows);
}

typedef struct {
    const rc_problem *problem;
    const rc_term *terms;
    size_t count;
    statistic measure;
    rc_rows *groups;
    size_t group_count;
    double *sums; /* count x groups x SUMS */
    rc_tiles tiles;
    double *coordinates, *work;
} row_pass;

static void do_item(void *context, const rc_task *task) {
    const row_pass *pass = context;
    size_t g = task->item % pass->group_count, first = task->item / pass->group_count * BLOCK;
    size_t count = rc_min(BLOCK, pass->count - first), rank = pass->problem->rank;
    double *y = pass->work + task->worker * 2 * BLOCK * RC_TILE_STRIDE,
           *p = y + BLOCK * RC_TILE_STRIDE;
    for (rc_tile tile = {0}; rc_next_tile(pass->groups[g], RC_TILE_ROWS, &tile);) {
        rc_tiles_move(&pass->tiles, task->worker, pass->groups[g], tile);
        rc_tiles_evaluate(&pass->tiles, task->worker, tile, pass->terms + first, count, y);
        memset(p, 0, count * RC_TILE_STRIDE * sizeof *p);
        rc_multiply_as(
            rc_format_for(pass->problem), (rc_buffer){p, count, tile.count, RC_TILE_STRIDE, 1},
            rc_row_major(pass->coordinates + first * rank, count, rank),
            rc_transposed(rc_readable(rc_residual(pass->problem, tile.first, tile.count))), false);
        for (size_t i = 0; i < count; i++)
            pass->measure(&pass->terms[first + i], y + i * RC_TILE_STRIDE, p + i * RC_TILE_STRIDE,
                          tile.count, (double)pass->problem->row_count,
                          pass->sums + ((first + i) * pass->group_count + g) * SUMS);
    }
}

static size_t rows_in(const row_pass *pass) {
    size_t rows = 0;
    for (size_t g = 0; g < pass->group_count; g++)
        rows += rc_rows_total(pass->groups[g]);
    return rows;
}

/* Sums a statistic over each of the job's groups. */
static rc_status sum_groups(rc_arena *arena, row_pass *pass) {
    const rc_problem *p = pass->problem;
    size_t items = rc_divide_up(pass->count, BLOCK) * pass->group_count;
    size_t workers =
        rc_workers(p->options, items, (double)rows_in(pass) * pass->count * (p->rank + 32));
    RC_TRY(rc_tiles_take(arena, p, pass->terms, pass->count, workers, &pass->tiles));
    RC_TAKE(arena, pass->sums, pass->count, pass->group_count * SUMS);
    RC_TAKE(arena, pass->work, workers * 2 * BLOCK, RC_TILE_STRIDE);
    RC_TAKE(arena, pass->coordinates, pass->count, p->rank);
    for (size_t i = 0; i < pass->count; i++)
        for (size_t s = 0; s < p->rank; s++)
            pass->coordinates[i * p->rank + s] =
                pass->terms[i].coordinates[s] * (p->weights ? p->weights[s] : 1);
    return rc_parallel(p->options, "examining targets", workers, items, do_item, pass);
}

rc_status rc_examine_terms(const rc_problem *problem, const rc_term *terms, size_t count,
                           rc_support *support) {
    rc_arena arena = {0};
    row_pass pass = {problem, terms, count, add_robust, .group_count = 8};
    rc_status status = rc_group_rows(&arena, problem->rows, pass.group_count, &pass.groups);
    if (status == RC_SUCCESS)
        status = sum_groups(&arena, &pass);
    for (size_t i = 0; i < count && status == RC_SUCCESS; i++) {
        double sums[SUMS] = {1e-300, 1e-300, 0};
        for (size_t k = 0; k < pass.group_count * SUMS; k++)
            sums[k % SUMS] += pass.sums[i * pass.group_count * SUMS + k];
        support[i].left_out = pow(terms[i].score.value * terms[i].norm, 2) / sums[0];
        support[i].clipped = sums[2] * fabs(sums[2]) / sums[1];
    }
    rc_arena_free(&arena);
    return status;
}

double rc_count_events(const rc_problem *problem, size_t channel) {
    const rc_polynomials *p = &problem->basis[channel];
    double sum = 0, squares = 1e-300;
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
    row_pass pass = {problem, terms, count, add_influence, .group_count = RC_BATCHES};
    rc_status status = rc_sample_batches(&arena, problem, &pass.groups);
    if (status == RC_SUCCESS)
        status = sum_groups(&arena, &pass);
    double unseen = status == RC_SUCCESS ? (double)problem->row_count / rows_in(&pass) : 0;
    for (size_t i = 0; i < count * RC_BATCHES && status == RC_SUCCESS; i++) {
        const rc_term *term = &terms[i / RC_BATCHES];
        influences[i] =
            pass.sums[i * SUMS] * sqrt(unseen) / term->norm * rc_error_gain(1 - term->floor);
    }
    rc_arena_free(&arena);
    return status;
}
