/* The response to a step starts at the first sample that knows what is new in its symbol. Then no
 * row of the folded states has seen a later symbol, and each has seen its own. The step in which
 * that happens is found among all lags by FFT, and the sample by cutting cells finer and finer. */
#include "trace/latency.h"

#include "base/parallel.h"
#include "kernels/lagged.h"
#include "trace/probe.h"
#include "trace/signal.h"

#include <string.h>

enum {
    CELLS = 8,    /* of a step, and of a cell in the next finer search */
    WITNESSES = 8 /* channels that the finer searches look at */
};

/* A squared correlation, times the number of steps, that chance exceeds once in 10^9 tries. */
static const double significant = 37;

/* Of the strongest squared correlation: less is crosstalk, or the ringing of a filter. */
static const double least_share = 0.01;

/* Of a cell's variance: what is smaller counts as noise, even in a simulation that has none. */
static const double noise_floor = 1e-6;

typedef struct {
    rc_signal signal;
    double score;
} witness;

typedef struct {
    const rc_grid *grid;
    rc_probe probe;
    double chance; /* a significant squared correlation */
    witness witnesses[WITNESSES];
} search;

/* 0 outside the trial. */
static double cell_at(const rc_signal *signal, const rc_run *run, double time, size_t width) {
    ptrdiff_t first = rc_nearest(time);
    bool inside = rc_run_holds(run, (rc_samples){first, first + (ptrdiff_t)width});
    return inside ? rc_cell(signal, (size_t)first, width) : 0;
}

static void centre(double *column, size_t count) {
    double mean = rc_sum(column, count) / (double)count;
    for (size_t i = 0; i < count; i++)
        column[i] -= mean;
}

/* The search over lags. Its rows are the probe's steps, each trial's followed by as many more as
 * the longest lag. */
typedef struct {
    rc_rows rows;
    size_t count, cells;
    ptrdiff_t first_lag;
    size_t lags;
    double *news;     /* a column of `count` for each of the probe's */
    double *columns;  /* cells + 1 of `count` */
    double *products; /* lags x cells */
    double *workspace;
} scan;

static rc_lagged job_of(const scan *w, size_t news) {
    return (rc_lagged){{rc_column_major(w->columns + w->count, w->count, w->cells)},
                       w->rows,
                       w->news + news * w->count,
                       w->first_lag,
                       rc_row_major_buffer(w->products, w->lags, w->cells)};
}

static size_t steps_in_samples(const rc_grid *grid, const rc_run *run) {
    return (size_t)fmax(ceil(((double)run->end_sample - run->origin) / grid->hold), 0);
}

/* Lags go either way by half of the steps, and on by as much as the trace outlasts the symbols. */
static rc_status lay_out_scan(rc_arena *arena, const search *s, scan *w) {
    const rc_grid *grid = s->grid;
    size_t runs = (size_t)(rc_run_of(grid, s->probe.count - 1) - grid->runs) + 1;
    size_t longest = 0, excess = 0, kept = 0;
    for (const rc_run *run = grid->runs; run < grid->runs + runs; run++) {
        longest = rc_max(longest, rc_min(run->steps, s->probe.count));
        excess = rc_max(excess, rc_max(steps_in_samples(grid, run), run->steps) - run->steps);
    }
    size_t ahead = longest / 2 + excess + 1;
    *w = (scan){.cells = (size_t)fmin(grid->hold, CELLS), .first_lag = -(ptrdiff_t)(longest / 2)};
    w->lags = longest / 2 + ahead + 1;
    rc_span *spans;
    RC_TAKE(arena, spans, runs, 1);
    for (const rc_run *run = grid->runs; run < grid->runs + runs; run++) {
        size_t steps = rc_min(run->steps, s->probe.count - run->first_step);
        size_t rows = rc_clamp(steps_in_samples(grid, run), steps, steps + ahead);
        if (steps) {
            spans[kept++] = (rc_span){w->count, w->count + rows, w->count, w->count + steps};
            w->count += rows;
        }
    }
    w->rows = (rc_rows){spans, kept};
    RC_TAKE(arena, w->news, w->count, s->probe.news);
    RC_TAKE(arena, w->columns, w->count, w->cells + 1);
    RC_TAKE(arena, w->products, w->lags, w->cells);
    rc_lagged job = job_of(w, 0);
    RC_TAKE(arena, w->workspace, rc_lagged_workspace(&job), 1);
    const double *from = s->probe.basis + s->probe.known * s->probe.count;
    for (size_t k = 0; k < s->probe.news; k++)
        for (const rc_span *span = spans; span < spans + kept; span++) {
            size_t steps = span->trial_end - span->first;
            memcpy(w->news + k * w->count + span->first, from, steps * sizeof *from);
            from += steps;
        }
    return RC_SUCCESS;
}

/* Fills the columns with what each cell adds to the one before, which shows the start of a slow
 * response better than the cell itself. They get the variance of the probe's columns. */
static void fill_cells(const search *s, const rc_signal *signal, const scan *w) {
    const rc_run *run = s->grid->runs;
    double pitch = s->grid->hold / (double)w->cells;
    for (const rc_span *span = w->rows.spans; span < w->rows.spans + w->rows.count; span++, run++) {
        while (!run->steps)
            run++;
        for (size_t t = span->first; t < span->end; t++) {
            double start = rc_step_start(s->grid, run, (ptrdiff_t)(t - span->first));
            for (size_t j = 0; j <= w->cells; j++)
                w->columns[j * w->count + t] =
                    cell_at(signal, run, start + ((double)j - 1) * pitch, (size_t)pitch);
        }
    }
    for (size_t j = 0; j <= w->cells; j++)
        centre(w->columns + j * w->count, w->count);
    for (size_t j = w->cells; j; j--) {
        double *cell = w->columns + j * w->count;
        const double *before = cell - w->count;
        double own = rc_dot(cell, cell, w->count), other = rc_dot(before, before, w->count);
        double shared = rc_dot(cell, before, w->count), slope = other > 0 ? shared / other : 0;
        double left = fmax(own - slope * shared, 0) + noise_floor * own;
        double scale = left > 0 ? sqrt((double)w->count / (double)s->probe.count / left) : 0;
        for (size_t t = 0; t < w->count; t++)
            cell[t] = (cell[t] - slope * before[t]) * scale;
    }
}

/* Raises each lag's score to this channel's greatest squared correlation there. Returns how many
 * times larger than 1 / steps those are by chance, as when the symbols repeat. */
static double score_channel(const search *s, const rc_signal *signal, const scan *w,
                            double *scores) {
    enum {
        PLACES = 255
    };
    const double median_of_chi_squared = 0.455;
    double sample[PLACES], inflation = 1;
    fill_cells(s, signal, w);
    for (size_t k = 0; k < s->probe.news; k++) {
        rc_lagged job = job_of(w, k);
        memset(w->products, 0, w->lags * w->cells * sizeof *w->products);
        rc_lagged_products(&job, w->workspace);
        for (size_t i = 0; i < PLACES; i++)
            sample[i] = fabs(w->products[rc_scattered(i, w->lags * w->cells)]);
        double median = rc_sorted_quantile(sample, PLACES, 0.5);
        inflation =
            fmax(inflation, median * median * (double)s->probe.count / median_of_chi_squared);
        for (size_t lag = 0; lag < w->lags; lag++)
            for (size_t j = 0; j < w->cells; j++) {
                double product = w->products[lag * w->cells + j];
                scores[lag] = product * product > scores[lag] ? product * product : scores[lag];
            }
    }
    return inflation;
}

/* The first lag of the response: the earliest that is not negative, since symbols that repeat also
 * respond a period earlier; failing that, the latest; and then all that adjoin it before. Returns
 * `lags` if there is none. */
static size_t first_response(const double *scores, size_t lags, size_t zero, double least) {
    size_t lag = zero;
    while (lag < lags && scores[lag] <= least)
        lag++;
    for (size_t before = zero; lag == lags && before--;)
        if (scores[before] > least)
            lag = before;
    while (lag && lag < lags && scores[lag - 1] > least)
        lag--;
    return lag;
}

/* Keeps the channels with the highest scores. */
static void call_witness(search *s, witness candidate) {
    witness *weakest = s->witnesses;
    for (witness *w = s->witnesses; w < s->witnesses + WITNESSES; w++)
        weakest = w->score < weakest->score ? w : weakest;
    if (candidate.score > weakest->score)
        *weakest = candidate;
}

/* Sets `*step` to the lag in which the response starts, or NaN. The witnesses are the channels
 * that respond first, and of those the strongest. */
static rc_status find_step(rc_arena *arena, search *s, rc_array states, const rc_options *options,
                           double *step) {
    scan w;
    double *scores, *own, *inflations;
    RC_TRY(lay_out_scan(arena, s, &w));
    RC_TAKE(arena, scores, w.lags, 1);
    RC_TAKE(arena, own, w.lags, 1);
    RC_TAKE(arena, inflations, states.columns, 1);
    size_t zero = (size_t)-w.first_lag;
    for (size_t c = 0; c < states.columns; c++) {
        RC_TRY(rc_report(options, "finding the latency", (double)c / (double)states.columns));
        rc_signal signal = rc_signal_of(states, c);
        memset(own, 0, w.lags * sizeof *own);
        inflations[c] = signal.scale != 0 ? score_channel(s, &signal, &w, own) : 1;
        double least = fmax(significant * inflations[c] / (double)s->probe.count,
                            least_share * rc_largest(own, w.lags));
        for (size_t lag = 0; lag < w.lags; lag++)
            scores[lag] = own[lag] > least ? fmax(scores[lag], own[lag]) : scores[lag];
        size_t first = first_response(own, w.lags, zero, least);
        if (first < w.lags)
            call_witness(s, (witness){signal, (double)(w.lags - first) + fmin(own[first], 1)});
    }
    s->chance =
        significant * rc_sorted_quantile(inflations, states.columns, 0.5) / (double)s->probe.count;
    size_t first = first_response(scores, w.lags, zero, least_share * rc_largest(scores, w.lags));
    *step = first < w.lags ? (double)first - (double)zero : NAN;
    return RC_SUCCESS;
}

enum {
    MOST_TRIED = 3 * 2 * CELLS + 2, /* three steps of cells, or three cells of finer ones */
    TOGETHER = 3                    /* cells that are scored as one: level, slope and curvature */
};

/* The greatest squared correlation between the probe's news and the last of some columns together.
 * `floor` is added to the square of each. */
static double score_together(const rc_probe *p, const double *cells, double floor, double *work) {
    size_t n = p->count;
    double best = 0;
    memcpy(work, cells, TOGETHER * n * sizeof *work);
    for (size_t j = 0; j < TOGETHER; j++) {
        double *column = work + j * n;
        rc_project_out(column, work, j, n);
        double square = rc_dot(column, column, n) + floor,
               scale = square > 0 ? 1 / sqrt(square) : 0;
        for (size_t i = 0; i < n; i++)
            column[i] *= scale;
    }
    for (size_t k = p->known; k < p->known + p->news; k++) {
        double score = 0;
        for (size_t j = 0; j < TOGETHER; j++) {
            double product = rc_dot(work + j * n, p->basis + k * n, n);
            score += product * product;
        }
        best = fmax(best, score);
    }
    return best;
}

/* Scores the cells of `width` samples from `from` samples after each step's start. The earlier
 * symbols are taken out of them first, so that a weak start stands out. Adds to `slopes` the size
 * of each cell's own product with the news. `cells` has room for count + 2 TOGETHER columns. */
static void score_cells(const search *s, double from, size_t width, size_t count, double *cells,
                        double *scores, double *slopes) {
    const rc_probe *p = &s->probe;
    size_t n = p->count, columns = count + TOGETHER - 1;
    for (const witness *w = s->witnesses; w < s->witnesses + WITNESSES; w++) {
        if (w->score == 0)
            continue;
        for (size_t i = 0; i < n; i++) {
            const rc_run *run = rc_run_of(s->grid, i);
            double start = rc_step_start(s->grid, run, (ptrdiff_t)(i - run->first_step));
            start += from - (double)((TOGETHER - 1) * width);
            for (size_t j = 0; j < columns; j++)
                cells[j * n + i] = cell_at(&w->signal, run, start + (double)(j * width), width);
        }
        double variance = 0;
        for (double *cell = cells; cell < cells + columns * n; cell += n) {
            centre(cell, n);
            variance = fmax(variance, rc_dot(cell, cell, n));
            rc_project_out(cell, p->basis, p->known, n);
        }
        for (size_t j = 0; j < count; j++) {
            const double *last = cells + (j + TOGETHER - 1) * n;
            scores[j] = fmax(scores[j], score_together(p, cells + j * n, noise_floor * variance,
                                                       cells + columns * n));
            for (size_t k = p->known; k < p->known + p->news; k++)
                slopes[j] += fabs(rc_dot(last, p->basis + k * n, n));
        }
    }
}

/* Narrows the start down from a step to a sample. Between whole samples, the first one shows the
 * response in a part of the steps, which tells where it starts. */
static rc_status find_sample(rc_arena *arena, const search *s, double step, double *latency) {
    double *cells, hold = s->grid->hold, from = floor((step - 1) * hold), length = 2 * hold;
    RC_TAKE(arena, cells, s->probe.count, MOST_TRIED + 2 * TOGETHER);
    *latency = round(step * hold);
    for (size_t width = rc_max((size_t)(hold / CELLS), 1);; width = rc_pieces(width, CELLS)) {
        double scores[MOST_TRIED] = {0}, slopes[MOST_TRIED] = {0};
        size_t count = rc_min((size_t)ceil(length / (double)width) + 2, MOST_TRIED), first = 0;
        score_cells(s, from, width, count, cells, scores, slopes);
        double least = fmax(s->chance, least_share * rc_largest(scores, count));
        while (first + 1 < count && scores[first] <= least)
            first++;
        if (first + 1 == count)
            return RC_SUCCESS; /* too weak to show in cells so narrow */
        *latency = from + (double)(first * width);
        if (width == 1) {
            *latency += s->grid->whole ? 0 : 1 - fmin(slopes[first] / slopes[first + 1], 1);
            return RC_SUCCESS;
        }
        from = *latency - (double)width;
        length = 2 * (double)width;
    }
}

rc_status rc_find_latency(rc_arena *arena, rc_array symbols, const rc_grid *grid, rc_array states,
                          const rc_options *options, double *latency) {
    rc_arena mark = *arena;
    search s = {grid};
    double step = NAN;
    *latency = NAN;
    if (!grid->steps)
        return RC_SUCCESS;
    RC_TRY(rc_take_probe(arena, symbols, grid, &s.probe));
    if (s.probe.news)
        RC_TRY(find_step(arena, &s, states, options, &step));
    if (!isnan(step))
        RC_TRY(find_sample(arena, &s, step, latency));
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}
