/* The lines in the periodogram of a trace's edges. */
#include "kernels/multiply.h"
#include "regress/selection.h"
#include "trace/clock.h"
#include "trace/edges.h"
#include "trace/periodogram.h"

enum {
    CELLS = 4096,
    FEWEST_CYCLES = 8,
    NEIGHBOURS = 64 /* bins on either side, whose mean is the background of a line */
};

/* Noise exceeds its background by this factor in one bin of 20,000. */
static const double stands_out = 10;

/* A line with less than this share of the strongest one's power is an alias or a harmonic. */
static const double weakest_share = 0.25;

/* The one of a few stretches of `length` samples in which the signals change most. A recording may
 * be idle before its trigger and after its last step. */
static rc_status busiest_stretch(rc_arena *arena, const rc_signals *signals, rc_rows trials,
                                 size_t length, rc_rows *stretch) {
    enum {
        STRETCHES = 8,
        PLACES = 32
    };
    size_t total = rc_rows_total(trials), best = 0;
    double most = 0;
    length = rc_min(length, total);
    size_t apart = length / 64; /* a few steps */
    for (size_t i = 0; i < STRETCHES; i++) {
        size_t first = (total - length) * i / (STRETCHES - 1);
        double change = 0;
        for (const rc_signal *s = signals->each; s < signals->each + signals->count; s++)
            for (size_t k = 0; k < PLACES; k++) {
                size_t t = first + rc_scattered(k, length - apart);
                change += fabs(rc_sample(s, t + apart) - rc_sample(s, t));
            }
        if (change > most) {
            most = change;
            best = first;
        }
    }
    return rc_slice_rows(arena, trials, best, best + length, stretch);
}

static bool is_line(const double *power, size_t bins, size_t j) {
    if (power[j] <= power[j - 1] || (j + 1 < bins && power[j] < power[j + 1]))
        return false;
    size_t first = j > NEIGHBOURS ? j - NEIGHBOURS : 0;
    size_t end = rc_min(j + NEIGHBOURS, bins);
    return power[j] * (double)(end - first) > stands_out * rc_sum(power + first, end - first);
}

/* The top of the parabola through a peak's amplitudes, in bins. The spectrum mirrors at its end. */
static double summit(const double *power, size_t bins, size_t j) {
    double left = sqrt(power[j - 1]);
    double middle = sqrt(power[j]);
    double right = sqrt(power[rc_min(j + 1, bins - 1)]);
    return (double)j + 0.5 + (right - left) / (2 * (2 * middle - left - right));
}

/* Whether a few edges make up most of the stretch, as with rare spikes. A line then needs more. */
static bool has_few_edges(const rc_signals *signals, rc_rows stretch, size_t width) {
    enum {
        FEW = 100,
        TILE = 512
    };
    double edges[TILE], squares = 0, fourths = 0;
    for (rc_tile tile = {0}; rc_next_tile(stretch, TILE * width, &tile);) {
        size_t count = rc_max(tile.count / width, 1) - 1;
        if (count)
            rc_edges(signals, tile.first, width, count, edges);
        for (size_t k = 0; k < count; k++) {
            squares += edges[k] * edges[k];
            fourths += edges[k] * edges[k] * edges[k] * edges[k];
        }
    }
    return squares * squares <= FEW * fourths;
}

rc_status rc_find_lines(rc_arena *arena, const rc_signals *signals, rc_rows trials, size_t width,
                        rc_lines *lines) {
    *lines = (rc_lines){0};
    RC_TRY(busiest_stretch(arena, signals, trials, CELLS * width, &lines->stretch));
    if (has_few_edges(signals, lines->stretch, width))
        RC_TRY(busiest_stretch(arena, signals, trials, 8 * CELLS * width, &lines->stretch));
    size_t cells = rc_most_cells(lines->stretch, width);
    if (cells < 2 * FEWEST_CYCLES)
        return RC_SUCCESS;
    size_t n = rc_power_of_two(2 * cells);
    size_t bins = n / 2;
    size_t lowest = FEWEST_CYCLES * n / cells;
    size_t end = width == 1 ? bins : bins / 2 + 2;
    rc_arena mark = *arena;
    double *power, strongest = 0;
    RC_TAKE(arena, power, bins, 1);
    RC_TRY(rc_periodogram(arena, signals, rc_edges, lines->stretch, width, n, power));
    for (size_t j = lowest; j < end; j++)
        if (power[j] > strongest && is_line(power, bins, j))
            strongest = power[j];
    for (size_t j = lowest; j < end && lines->count < RC_MOST_LINES && strongest > 0; j++)
        if (power[j] >= weakest_share * strongest && is_line(power, bins, j))
            lines->periods[lines->count++] = (double)(width * n) / summit(power, bins, j);
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}
