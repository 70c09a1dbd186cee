/* Each step of a channel is read as a few cells, and each cell is correlated with the news at all
 * lags, by FFT. A cell counts with what it adds to the one before, which shows the start of a slow
 * response better than its level does. */
#include "trace/onset.h"

#include "base/order.h"
#include "kernels/lagged.h"

#include <string.h>

enum {
    MOST_SPARE = 1 << 20 /* steps of latency, whose search takes about 400 MB */
};

/* Of the strongest squared correlation: less is crosstalk, or the ringing of a filter. A nonlinear
 * system forecasts a chaotic series, but less well than it repeats it. */
static const double least_share = 0.01, least_share_if_foreseeable = 0.2;

/* The rows are the probe's steps, each trial's followed by as many more as the longest lag. */
typedef struct {
    const rc_probe *probe;
    rc_rows rows;
    size_t count, cells;
    size_t zero, lags; /* lag i is i - zero steps */
    double *news;      /* a column of `count` for each of the probe's */
    double *columns;   /* cells + 1 of `count` */
    double *products;  /* lags x cells */
    double *energies;  /* lags x cells: of the rows that each lag pairs with the news */
    double *workspace;
} scan;

static rc_lagged correlation_with(const scan *w, size_t news) {
    return (rc_lagged){{rc_column_major(w->columns + w->count, w->count, w->cells)},
                       w->rows,
                       w->news + news * w->count,
                       -(ptrdiff_t)w->zero,
                       rc_row_major_buffer(w->products, w->lags, w->cells)};
}

/* Lags go either way by half of the steps, and on by as much as the trace outlasts the symbols. */
static rc_status lay_out(rc_arena *arena, const rc_probe *p, scan *w) {
    const rc_grid *grid = &p->grid;
    size_t longest = 0;
    for (size_t i = 0; i < grid->count; i++)
        longest = rc_max(longest, grid->runs[i].steps);
    size_t ahead = longest / 2 + rc_min(p->spare, MOST_SPARE) + 1;
    *w = (scan){p, .cells = (size_t)fmin(grid->hold, RC_STEP_CELLS), .zero = longest / 2};
    w->lags = w->zero + ahead + 1;
    rc_span *spans;
    RC_TAKE(arena, spans, grid->count, 1);
    for (size_t i = 0; i < grid->count; i++) {
        size_t steps = grid->runs[i].steps;
        size_t rows = rc_clamp(rc_steps_to_end(grid, &grid->runs[i]), steps, steps + ahead);
        spans[i] = (rc_span){w->count, w->count + rows, w->count, w->count + steps};
        w->count += rows;
    }
    w->rows = (rc_rows){spans, grid->count};
    RC_TAKE(arena, w->news, w->count, p->news);
    RC_TAKE(arena, w->columns, w->count, w->cells + 1);
    RC_TAKE(arena, w->products, w->lags, w->cells);
    RC_TAKE(arena, w->energies, w->lags, w->cells);
    rc_lagged correlation = correlation_with(w, 0);
    RC_TAKE(arena, w->workspace, rc_lagged_workspace(&correlation), 1);
    const double *from = p->basis + p->past * grid->steps;
    for (size_t k = 0; k < p->news; k++)
        for (size_t i = 0; i < grid->count; from += grid->runs[i++].steps)
            memcpy(w->news + k * w->count + spans[i].first, from,
                   grid->runs[i].steps * sizeof *from);
    return RC_SUCCESS;
}

static void read_cells(const scan *w, const rc_signal *signal) {
    const rc_grid *grid = &w->probe->grid;
    double pitch = grid->hold / (double)w->cells;
    for (size_t i = 0; i < grid->count; i++) {
        const rc_span *span = &w->rows.spans[i];
        for (size_t t = span->first; t < span->end; t++) {
            double start = rc_step_start(grid, &grid->runs[i], (ptrdiff_t)(t - span->first));
            for (size_t j = 0; j <= w->cells; j++)
                w->columns[j * w->count + t] = rc_cell_at(
                    signal, &grid->runs[i], start + ((double)j - 1) * pitch, (size_t)pitch);
        }
    }
    for (double *cell = w->columns; cell <= w->columns + w->cells * w->count; cell += w->count) {
        double mean = rc_sum(cell, w->count) / (double)w->count;
        for (size_t t = 0; t < w->count; t++)
            cell[t] -= mean;
    }
}

/* Takes from each cell its regression on the one before. A trace may be idle for long, so each lag
 * is measured against the energy of its own rows. That has a floor, which silences a cell that adds
 * next to nothing. */
static void find_additions(const scan *w) {
    const double floor_share = 1e-4;
    for (size_t j = w->cells; j; j--) {
        double *cell = w->columns + j * w->count;
        const double *before = cell - w->count;
        double own = rc_dot(cell, cell, w->count);
        double other = rc_dot(before, before, w->count);
        double slope = other > 0 ? rc_dot(cell, before, w->count) / other : 0;
        for (size_t t = 0; t < w->count; t++)
            cell[t] -= slope * before[t];
        double *energies = w->energies + (j - 1) * w->lags;
        for (size_t lag = 0; lag < w->lags; lag++)
            energies[lag] = floor_share * own + 1e-300;
        for (const rc_span *s = w->rows.spans; s < w->rows.spans + w->rows.count; s++) {
            size_t steps = s->trial_end - s->first;
            size_t rows = s->end - s->first;
            size_t first = 0;
            size_t end = 0;
            double energy = 0;
            for (size_t lag = w->zero - rc_min(steps, w->zero); lag < w->lags && first < rows;
                 lag++) {
                for (; end < rows && end + w->zero < lag + steps; end++)
                    energy += cell[s->first + end] * cell[s->first + end];
                for (; first + w->zero < lag; first++)
                    energy -= cell[s->first + first] * cell[s->first + first];
                energies[lag] += fmax(energy, 0);
            }
        }
    }
}

/* Sets each lag's score: the channel's greatest squared correlation there. Returns how many times
 * larger than 1 / steps those are by chance, as when the symbols repeat. */
static double score_channel(const scan *w, const rc_signal *signal, double *scores) {
    enum {
        PLACES = 255
    };
    const double median_of_chi_squared = 0.455;
    double sample[PLACES], inflation = 1;
    read_cells(w, signal);
    find_additions(w);
    for (size_t k = 0; k < w->probe->news; k++) {
        rc_lagged correlation = correlation_with(w, k);
        memset(w->products, 0, w->lags * w->cells * sizeof *w->products);
        rc_lagged_products(&correlation, w->workspace);
        for (size_t lag = 0; lag < w->lags; lag++)
            for (size_t j = 0; j < w->cells; j++) {
                double *product = &w->products[lag * w->cells + j];
                *product *= *product / w->energies[j * w->lags + lag];
                scores[lag] = *product > scores[lag] ? *product : scores[lag];
            }
        for (size_t i = 0; i < PLACES; i++)
            sample[i] = w->products[rc_scattered(i, w->lags * w->cells)];
        double median = rc_quantile(sample, PLACES, 0.5);
        inflation = fmax(inflation, median * (double)w->probe->grid.steps / median_of_chi_squared);
    }
    return inflation;
}

/* The first lag of the response: the earliest that is not negative, since symbols that repeat also
 * respond a period earlier; failing that, the latest; and then all that adjoin it before. Returns
 * the number of lags if there is none. */
static size_t first_response(const scan *w, const double *scores, double least) {
    size_t lag = w->zero;
    while (lag < w->lags && scores[lag] <= least)
        lag++;
    for (size_t before = w->zero; lag == w->lags && before--;)
        if (scores[before] > least)
            lag = before;
    while (lag && lag < w->lags && scores[lag - 1] > least)
        lag--;
    return lag;
}

static void call_witness(rc_onset *onset, rc_witness candidate) {
    rc_witness *lowest = onset->witnesses;
    for (rc_witness *w = onset->witnesses; w < onset->witnesses + RC_WITNESSES; w++)
        lowest = w->rank < lowest->rank ? w : lowest;
    if (candidate.rank > lowest->rank)
        *lowest = candidate;
}

/* However often the symbols repeat, half of a cell's variance is no accident. */
static double chance_of(double inflation, size_t steps) {
    double plain = RC_SIGNIFICANT / (double)steps;
    return fmax(plain, fmin(inflation * plain, 0.5));
}

rc_status rc_find_onset(rc_arena *arena, const rc_probe *probe, rc_array states,
                        const rc_options *options, rc_onset *onset) {
    scan w;
    double *scores, *own, *inflations;
    double share = probe->foreseeable ? least_share_if_foreseeable : least_share;
    *onset = (rc_onset){0};
    RC_TRY(lay_out(arena, probe, &w));
    RC_TAKE(arena, scores, w.lags, 1);
    RC_TAKE(arena, own, w.lags, 1);
    RC_TAKE(arena, inflations, states.columns, 1);
    for (size_t c = 0; c < states.columns; c++) {
        RC_TRY(rc_report(options, "finding the latency", (double)c / (double)states.columns));
        rc_signal signal = rc_signal_of(states, c);
        memset(own, 0, w.lags * sizeof *own);
        inflations[c] = signal.scale != 0 ? score_channel(&w, &signal, own) : 1;
        double least =
            fmax(chance_of(inflations[c], probe->grid.steps), share * rc_largest(own, w.lags));
        for (size_t lag = 0; lag < w.lags; lag++)
            scores[lag] = own[lag] > least ? fmax(scores[lag], own[lag]) : scores[lag];
        size_t first = first_response(&w, own, least);
        if (first < w.lags) /* the earliest first, and of those the strongest */
            call_witness(onset, (rc_witness){signal, (double)(w.lags - first) + own[first]});
    }
    onset->strength = rc_largest(scores, w.lags);
    onset->chance = chance_of(rc_quantile(inflations, states.columns, 0.5), probe->grid.steps);
    size_t first = first_response(&w, scores, share * onset->strength);
    onset->step = first < w.lags ? (double)first - (double)w.zero : NAN;
    return RC_SUCCESS;
}
