/* A row spoils a regression by its leverage, d^2 / (rows + d^2), where d is its Mahalanobis
 * distance from the other rows. All distances would cost as much as the estimate. But a projection
 * on a few random whitened directions keeps a large distance large (Johnson and Lindenstrauss
 * 1984), for one pass over the states.
 *
 * The whitening must not itself be spoilt. So it comes from differences between pairs of rows in
 * the middle of one trial, which know nothing of levels or transients, without the pairs that are
 * extreme in some channel. Half of the directions lean to the strongest principal components, where
 * the signal of many noisy channels is. */
#include "recording/sketch.h"

#include "base/order.h"
#include "base/parallel.h"
#include "base/random.h"
#include "linalg/dense.h"
#include "regress/gram.h"

#include <string.h>

enum {
    LEAST_PAIRS = 1024,
    PAIRS_A_CHANNEL = 6, /* other rows then lie only a tenth farther out than the pairs' own */
    PAIRS_A_TASK = 128,
    MEDIAN_SAMPLE = 63,
    END_PART =
        5, /* one row in this many, at each end of a trial, may be a transient or a divergence */
    LEAST_ROWS_A_CHANNEL = 3 /* that show the weak directions */
};

/* In spreads. A Gaussian difference passes it once in 10^10. */
static const double extreme_difference = 10;

/* Added to the correlation matrix's diagonal, well above its rounding. Directions weaker than the
 * root of this are damped, not whitened. */
static const double ridge = 1e-12;

/* The weight of a channel that is constant in the pairs: only a missing value shows through it. */
static const double faint_weight = 1e-25;

/* In spreads: the largest difference whose square can still be summed. */
static const double squarable = 1e100;

/* A direction with less of a whitened one's variance holds only rounding. */
static const double empty = 1e-6;

size_t rc_settled_row(const rc_recording *r, size_t trial) {
    size_t t = r->trials.starts[trial];
    while (t < r->trials.starts[trial + 1] && r->marks[t] & RC_MARK_WASHOUT)
        t++;
    return t;
}

double rc_trial_median(const rc_recording *r, size_t trial, rc_array array, size_t column,
                       uint8_t marks) {
    double sample[MEDIAN_SAMPLE];
    size_t first = rc_settled_row(r, trial), rows = r->trials.starts[trial + 1] - first;
    size_t tried = rc_min(rows, MEDIAN_SAMPLE), count = 0;
    for (size_t i = 0; i < tried; i++) {
        size_t t = first + (2 * i + 1) * rows / (2 * tried);
        if (!(r->marks[t] & marks) && isfinite(RC_AT(array, t, column)))
            sample[count++] = RC_AT(array, t, column);
    }
    return rc_quantile(sample, count, 0.5);
}

void rc_centre_column(const rc_recording *r, rc_array array, size_t column, uint8_t marks,
                      double *to) {
    for (size_t i = 0; i < r->trials.count; i++) {
        double median = rc_trial_median(r, i, array, column, marks);
        for (size_t t = r->trials.starts[i]; t < r->trials.starts[i + 1]; t++)
            to[t] = r->marks[t] & marks ? 0 : RC_AT(array, t, column) / 2 - median / 2;
    }
}

/* A trial's settled rows without their ends. */
static rc_span middle_of(const rc_recording *r, size_t trial) {
    size_t first = rc_settled_row(r, trial), end = r->trials.starts[trial + 1];
    return (rc_span){first + (end - first) / END_PART, end - (end - first) / END_PART};
}

typedef struct {
    size_t first, second;
    bool whole; /* neither row has a hole */
} pair;

typedef struct {
    const rc_recording *recording;
    pair *list;
    rc_buffer halves; /* of each pair's difference */
} subtraction;

/* This is the first look at the rows, so the threads share the wait for a mapped file's pages. */
static void subtract_rows(void *context, const rc_task *task) {
    const subtraction *work = context;
    const rc_recording *r = work->recording;
    size_t end = rc_min((task->item + 1) * PAIRS_A_TASK, work->halves.rows);
    for (size_t i = task->item * PAIRS_A_TASK; i < end; i++) {
        size_t a = work->list[i].first, b = work->list[i].second;
        bool whole = !((r->marks[a] | r->marks[b]) & RC_MARK_STATES);
        for (size_t j = 0; j < r->states.columns; j++) {
            double first = RC_AT(r->states, a, j), second = RC_AT(r->states, b, j);
            whole &= !rc_is_missing(first) && !rc_is_missing(second);
            RC_AT(work->halves, i, j) = first / 2 - second / 2;
        }
        work->list[i].whole = whole;
    }
}

/* `*population` is the number of rows that the pairs are drawn from. */
static rc_status draw_pairs(rc_arena *arena, const rc_recording *r, rc_buffer *pairs,
                            size_t *population) {
    size_t n = r->states.columns, total = 0, drawn = 0, before = 0;
    for (size_t i = 0; i < r->trials.count; i++)
        total += middle_of(r, i).end - middle_of(r, i).first;
    size_t wanted = rc_min(rc_max(PAIRS_A_CHANNEL * n, LEAST_PAIRS), total);
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 0);
    subtraction work = {r, NULL, rc_row_major_buffer(NULL, wanted, n)};
    RC_TAKE(arena, work.list, wanted, 1);
    RC_TAKE(arena, work.halves.data, wanted, n);
    for (size_t i = 0; i < r->trials.count; i++) {
        rc_span middle = middle_of(r, i);
        size_t rows = middle.end - middle.first, place;
        for (; drawn < wanted && (place = drawn * total / wanted) < before + rows; drawn++)
            work.list[drawn] = (pair){middle.first + place - before,
                                      middle.first + rc_random_below(&random, rows)};
        before += rows;
    }
    size_t tasks = rc_divide_up(wanted, PAIRS_A_TASK);
    RC_TRY(rc_parallel(r->options, "examining the recording",
                       rc_workers(r->options, tasks, (double)total * n), tasks, subtract_rows,
                       &work));
    *pairs = rc_row_major_buffer(work.halves.data, 0, n);
    for (size_t i = 0; i < wanted; i++)
        if (work.list[i].whole)
            memmove(&RC_AT(*pairs, pairs->rows++, 0), &RC_AT(work.halves, i, 0),
                    n * sizeof(double));
    *population = total;
    return RC_SUCCESS;
}

/* The median of the differences that are not 0, so that a channel of rare spikes has their size. */
static double spread_of(rc_buffer pairs, size_t column, double *work) {
    size_t count = 0;
    for (size_t step = pairs.rows / MEDIAN_SAMPLE + 1; !count && step; step = step > 1)
        for (size_t i = 0; i < pairs.rows; i += step)
            if (RC_AT(pairs, i, column) != 0)
                work[count++] = fabs(RC_AT(pairs, i, column));
    return count ? fmax(rc_quantile(work, count, 0.5), 1e-300) : 1;
}

/* Divides the pairs by the spreads, and drops the extreme ones, but at most a third. */
static rc_status trim_pairs(rc_arena *arena, rc_buffer *pairs, double *spreads, double *scales) {
    double *sizes, *work;
    RC_TAKE(arena, sizes, pairs->rows, 1);
    RC_TAKE(arena, work, pairs->rows, 1);
    for (size_t j = 0; j < pairs->columns; j++) {
        scales[j] = 1 / spread_of(*pairs, j, work);
        spreads[j] = 1; /* counts the pairs that differ, from 1 */
    }
    for (size_t i = 0; i < pairs->rows; i++) {
        double *row = &RC_AT(*pairs, i, 0), largest = 0;
        for (size_t j = 0; j < pairs->columns; j++) {
            row[j] *= scales[j];
            spreads[j] += row[j] != 0;
            largest = fabs(row[j]) > largest ? fabs(row[j]) : largest;
        }
        sizes[i] = largest;
        work[i] = largest;
    }
    for (size_t j = 0; j < pairs->columns; j++)
        spreads[j] = 2 / scales[j] * sqrt(spreads[j] / (pairs->rows + 1.0));
    double most =
        fmin(fmax(rc_quantile(work, pairs->rows, 2.0 / 3), extreme_difference), squarable);
    size_t kept = 0;
    for (size_t i = 0; i < pairs->rows; i++)
        if (sizes[i] <= most)
            memmove(&RC_AT(*pairs, kept++, 0), &RC_AT(*pairs, i, 0),
                    pairs->columns * sizeof(double));
    pairs->rows = kept;
    return RC_SUCCESS;
}

/* The correlation matrix of the pairs, and the norms of their columns. */
static rc_status correlate(rc_arena *arena, rc_buffer pairs, const rc_options *options,
                           double *matrix, double *norms) {
    size_t n = pairs.columns;
    rc_pass pass = {{.source = rc_readable(pairs)}, .group_count = n > 100 ? 2 : 1};
    rc_rows *groups;
    RC_TRY(
        rc_group_rows(arena, (rc_rows){&(rc_span){0, pairs.rows}, 1}, pass.group_count, &groups));
    RC_TAKE(arena, pass.grams, pass.group_count * (n + 1), n + 1);
    pass.groups = groups;
    RC_TRY(rc_run_pass(&pass, options));
    rc_sum_grams(pass.grams, pass.group_count, n, matrix, NULL);
    for (size_t j = 0; j < n; j++)
        norms[j] = sqrt(matrix[j * n + j]);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            matrix[i * n + j] =
                norms[i] * norms[j] > 0 ? matrix[i * n + j] / (norms[i] * norms[j]) : 0;
    return RC_SUCCESS;
}

/* Fills `map` (n x width, column-major) with the directions, not yet orthogonal. Too few rows
 * cannot show the weak directions, so then the ridge is 1. */
static rc_status choose_directions(rc_arena *arena, rc_buffer pairs, size_t population,
                                   const rc_options *options, size_t width, double *map) {
    size_t n = pairs.columns, strong = n > width ? width / 2 : 0;
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 1);
    double *matrix, *norms, *probes;
    RC_TAKE(arena, probes, n, width);
    for (size_t i = 0; i < n * width; i++)
        probes[i] = n > width ? rc_random_gaussian(&random) : i % (n + 1) == 0;
    if (2 * population < n) { /* nothing to whiten by, and the matrix would outgrow the states */
        memcpy(map, probes, n * width * sizeof *map);
        return RC_SUCCESS;
    }
    RC_TAKE(arena, matrix, n, n);
    RC_TAKE(arena, norms, n, 1);
    RC_TRY(correlate(arena, pairs, options, matrix, norms));
    rc_multiply(rc_row_major_buffer(map, strong, n), rc_row_major(probes, strong, n),
                rc_row_major(matrix, n, n));
    for (size_t j = 0; j < n; j++)
        matrix[j * n + j] += population < LEAST_ROWS_A_CHANNEL * n ? 1 : ridge * n;
    memcpy(map + strong * n, probes + strong * n, (width - strong) * n * sizeof *map);
    if (rc_cholesky(matrix, n))
        rc_solve_triangle(matrix, n, n, false, map + strong * n, width - strong);
    for (size_t k = 0; k < width; k++)
        for (size_t j = 0; j < n; j++)
            map[k * n + j] = norms[j] > 0 ? map[k * n + j] / norms[j] : 0;
    return RC_SUCCESS;
}

/* Makes `white` (n x rank, row-major) from those directions of `map` that the pairs fill. */
static rc_status whiten_directions(rc_arena *arena, rc_buffer pairs, rc_array map,
                                   rc_buffer *white) {
    size_t width = map.columns, rank = 0;
    double gram[RC_SKETCH_WIDTH * RC_SKETCH_WIDTH] = {0};
    double turn[RC_SKETCH_WIDTH * RC_SKETCH_WIDTH] = {0};
    double norms[RC_SKETCH_WIDTH], values[RC_SKETCH_WIDTH], *seen;
    RC_TAKE(arena, seen, pairs.rows, width);
    rc_multiply(rc_row_major_buffer(seen, pairs.rows, width), rc_readable(pairs), map);
    rc_multiply(rc_row_major_buffer(gram, width, width), rc_column_major(seen, width, pairs.rows),
                rc_row_major(seen, pairs.rows, width));
    for (size_t k = 0; k < width; k++) /* a damped direction stays weak */
        norms[k] = sqrt(fmax(gram[k * width + k], 1));
    for (size_t i = 0; i < width * width; i++)
        gram[i] /= norms[i / width] * norms[i % width];
    RC_TRY(rc_symmetric_eigen(gram, width, values));
    for (size_t k = width; k-- && values[k] > empty; rank++)
        for (size_t i = 0; i < width; i++) /* half a difference has half the variance of a row */
            turn[i * width + rank] =
                gram[k * width + i] / norms[i] * sqrt(pairs.rows / (2 * values[k]));
    *white = rc_row_major_buffer(NULL, map.rows, rc_max(rank, 1));
    RC_TAKE(arena, white->data, white->rows, white->columns);
    rc_multiply(*white, map,
                rc_part(rc_row_major(turn, width, width), 0, 0, width, white->columns));
    for (size_t j = 0; j < white->rows; j++)
        if (RC_AT(*white, j, 0) == 0)
            RC_AT(*white, j, 0) = faint_weight;
    return RC_SUCCESS;
}

static void centre_trial(const rc_recording *r, size_t trial, rc_sketch *s) {
    size_t width = s->values.columns;
    double *centre = s->centres + trial * width;
    rc_span middle = middle_of(r, trial);
    for (size_t k = 0; k < width; k++)
        centre[k] = rc_trial_median(r, trial, rc_readable(s->values), k, RC_MARK_STATES);
    for (size_t t = r->trials.starts[trial]; t < r->trials.starts[trial + 1]; t++) {
        double *row = &RC_AT(s->values, t, 0), squares = 0;
        for (size_t k = 0; k < width; k++) {
            row[k] -= centre[k];
            squares += row[k] * row[k];
        }
        s->fitted[t] = t >= middle.first && t < middle.end;
        bool aside = r->marks[t] & (RC_MARK_STATES | RC_MARK_WASHOUT);
        s->distances[t] = aside ? 0 : isfinite(squares) ? sqrt(squares) : INFINITY;
        if (aside || !isfinite(squares))
            memset(row, 0, width * sizeof *row);
    }
}

static rc_status fill(rc_arena *arena, const rc_recording *r, rc_sketch *s) {
    size_t n = r->states.columns, rows = r->states.rows, width = rc_min(n, RC_SKETCH_WIDTH);
    size_t population;
    rc_buffer pairs, white;
    rc_rows *groups;
    double *scales, *shifts, *zeros, *map;
    RC_TAKE(arena, scales, n, 1);
    RC_TAKE(arena, shifts, n, 1);
    RC_TAKE(arena, zeros, n, 1);
    RC_TAKE(arena, map, n, width);
    RC_TRY(draw_pairs(arena, r, &pairs, &population));
    RC_TRY(trim_pairs(arena, &pairs, s->spreads, scales));
    if (pairs.rows > 1)
        RC_TRY(choose_directions(arena, pairs, population, r->options, width, map));
    RC_TRY(whiten_directions(arena, pairs, rc_column_major(map, n, width), &white));
    for (size_t j = 0; j < n; j++)
        shifts[j] = rc_trial_median(r, 0, r->states, j, RC_MARK_STATES);
    s->values = rc_row_major_buffer(s->values.data, rows, white.columns);
    /* Beside p rows to which n directions were fitted, new ones have about (1 + n / p)^2 times the
     * variance. */
    s->most_shrinkage = pow(1 + (double)n / (double)rc_max(pairs.rows, n), 2);
    size_t count = rc_natural_groups(rows, n);
    RC_TRY(rc_group_rows(arena, (rc_rows){&(rc_span){0, rows}, 1}, count, &groups));
    rc_pass pass = {{r->states, shifts, scales}, groups,   count, zeros,
                    rc_readable(white),          s->values};
    RC_TRY(rc_run_pass(&pass, r->options));
    for (size_t i = 0; i < r->trials.count; i++)
        centre_trial(r, i, s);
    return RC_SUCCESS;
}

rc_status rc_sketch_fill(const rc_recording *r, rc_sketch *sketch) {
    rc_arena arena = {0};
    rc_status status = fill(&arena, r, sketch);
    rc_arena_free(&arena);
    return status;
}

rc_status rc_sketch_take(rc_arena *arena, const rc_recording *r, rc_sketch *s) {
    size_t width = rc_min(r->states.columns, RC_SKETCH_WIDTH);
    RC_TAKE(arena, s->values.data, r->states.rows, width);
    RC_TAKE(arena, s->centres, r->trials.count, width);
    RC_TAKE(arena, s->distances, r->states.rows, 1);
    RC_TAKE(arena, s->fitted, r->states.rows, 1);
    RC_TAKE(arena, s->spreads, r->states.columns, 1);
    return RC_SUCCESS;
}

void rc_sketch_clip(rc_sketch *s) {
    for (size_t i = 0; i < s->values.rows * s->values.columns; i++)
        s->values.data[i] = rc_clip(s->values.data[i]);
}
