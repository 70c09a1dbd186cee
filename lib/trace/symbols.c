/* A symbol is the mean of the later half of its step, with what a slow edge has yet to add. Any of
 * the last symbol that stayed in it would make independent symbols look correlated. */
#include "trace/symbols.h"

#include "base/order.h"
#include "trace/signal.h"

#include <stdlib.h>

enum {
    STEPS_STUDIED = 1024,
    MOST_LEVELS = 32
};

/* The mean of the samples that lie within the series' usual range of their median, so that a
 * glitch costs no step. Exact if they are all alike. */
static double level(const rc_signal *s, size_t first, size_t count) {
    double middle =
        rc_median_of_three(RC_AT(s->samples, first, 0), RC_AT(s->samples, first + count / 2, 0),
                           RC_AT(s->samples, first + count - 1, 0));
    double reach = 1 / s->scale, sum = 0;
    size_t kept = 0;
    for (size_t t = first; t < first + count; t++) {
        double deviation = RC_AT(s->samples, t, 0) - middle;
        sum += fabs(deviation) < reach ? deviation : 0;
        kept += fabs(deviation) < reach;
    }
    return kept ? middle + sum / (double)kept : middle;
}

/* The means of the four quarters of a step, which end where it does. */
static void quarters(const rc_signal *s, const rc_grid *grid, const rc_run *run, size_t step,
                     double means[4]) {
    rc_samples own = rc_own_samples(grid, rc_step_start(grid, run, (ptrdiff_t)step));
    ptrdiff_t width = (ptrdiff_t)rc_max((size_t)(own.end - own.first) / 4, 1);
    for (ptrdiff_t q = 0; q < 4; q++) {
        ptrdiff_t first = own.end - (4 - q) * width;
        means[q] = rc_cell(s, (size_t)(first < own.first ? own.first : first), (size_t)width);
    }
}

/* The share of a jump that is still to come in the later half of a step, if the edge dies away
 * geometrically (Aitken 1926). The changes between quarters are measured by their products with the
 * first quarter's jump, whose noise is not theirs. 0 unless a tail stands out of the noise; the
 * droop after an AC coupling, which hardly slows within a step, is no such tail. */
static double still_to_come(const rc_signal *s, const rc_grid *grid, double *unrest) {
    const double slowest = 0.75, standard_errors = 4;
    double early = 0, late = 0, late_squares = 0, jump = 0, moves = 0, count = 0;
    for (size_t i = 0; i < rc_min(grid->steps, STEPS_STUDIED); i++) {
        size_t step = grid->steps > STEPS_STUDIED ? rc_scattered(i, grid->steps) : i;
        const rc_run *run = rc_run_of(grid, step);
        if (step == run->first_step)
            continue;
        double before[4], now[4];
        quarters(s, grid, run, step - run->first_step - 1, before);
        quarters(s, grid, run, step - run->first_step, now);
        double start = now[0] - before[3];
        double move = now[3] - now[2];
        early += start * (now[2] - now[1]);
        late += start * move;
        late_squares += start * move * start * move;
        jump += start * (now[2] + now[3] - before[2] - before[3]) / 2;
        moves += move * move;
        count++;
    }
    *unrest = moves > 0 ? sqrt(moves / count) / s->scale : 0;
    if (grid->hold < 4 || late <= standard_errors * sqrt(late_squares) || late > slowest * early ||
        jump <= 0)
        return 0;
    return late / jump * (0.5 + late / (early - late));
}

typedef struct {
    double values[MOST_LEVELS];
    size_t count;
    double spread; /* of the symbols about any one */
} levels;

/* Finds the levels of a discrete series: clusters that hold nearly all symbols, each narrower than
 * any gap between them. `sorted` are some of the symbols. */
static levels levels_of(const double *sorted, size_t count, double range) {
    enum {
        FEWEST = 5 /* symbols at a level */
    };
    levels found = {0};
    double gap = INFINITY, top = -INFINITY;
    size_t covered = 0;
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && sorted[end] - sorted[end - 1] < range / (2 * MOST_LEVELS))
            end++;
        if (end - first < FEWEST)
            continue;
        if (found.count == MOST_LEVELS)
            return (levels){0};
        found.values[found.count++] = sorted[(first + end) / 2];
        found.spread = fmax(found.spread, sorted[end - 1] - sorted[first]);
        gap = fmin(gap, sorted[first] - top);
        top = sorted[end - 1];
        covered += end - first;
    }
    bool discrete = found.count > 1 && found.spread < gap && covered >= 0.97 * (double)count;
    return discrete ? found : (levels){0};
}

/* Bits that were recorded with noise become bits again. Otherwise the IPC would take the noise for
 * input. A series that is much steadier within its steps than between them has no such noise. */
static void snap_to_levels(double *symbols, size_t steps, double range, double unrest) {
    const double widest = 200; /* times the unrest: room for the wander after an AC coupling */
    double sample[STEPS_STUDIED];
    size_t count = 0;
    for (size_t i = 0; i < rc_min(steps, STEPS_STUDIED); i++) {
        sample[count] = symbols[steps > STEPS_STUDIED ? rc_scattered(i, steps) : i];
        count += isfinite(sample[count]) != 0;
    }
    if (!count)
        return;
    qsort(sample, count, sizeof *sample, rc_rising);
    levels found = levels_of(sample, count, range);
    if (!found.count || found.spread > widest * unrest)
        return;
    for (double *symbol = symbols; symbol < symbols + steps; symbol++) {
        double nearest = found.values[0];
        for (size_t k = 1; k < found.count; k++)
            if (fabs(*symbol - found.values[k]) < fabs(*symbol - nearest))
                nearest = found.values[k];
        *symbol = fabs(*symbol - nearest) <= found.spread ? nearest : *symbol;
    }
}

static void read_run(const rc_signal *s, const rc_grid *grid, const rc_run *run, double to_come,
                     double *symbols) {
    double before = NAN;
    for (size_t n = 0; n < run->steps; n++) {
        rc_samples own = rc_own_samples(grid, rc_step_start(grid, run, (ptrdiff_t)n));
        size_t count = rc_max((size_t)(own.end - own.first) / 4 * 2, 1);
        double now = level(s, (size_t)own.end - count, count);
        double jump = now - before;
        bool usual = to_come != 0 && fabs(jump) * s->scale < 3; /* neither end is a glitch */
        symbols[n] = usual ? now + to_come * jump : now;
        before = now;
    }
}

rc_status rc_read_symbols(rc_arena *arena, rc_array series, const rc_grid *grid,
                          rc_symbols *symbols) {
    double *values;
    RC_TAKE(arena, values, grid->steps, series.columns);
    RC_TAKE(arena, symbols->unrest, series.columns, 1);
    symbols->values = rc_column_major_buffer(values, grid->steps, series.columns);
    for (size_t c = 0; c < series.columns; c++, values += grid->steps) {
        rc_signal signal = rc_signal_of(series, c);
        double to_come = still_to_come(&signal, grid, &symbols->unrest[c]);
        for (const rc_run *run = grid->runs; run < grid->runs + grid->count; run++)
            read_run(&signal, grid, run, to_come, values + run->first_step);
        snap_to_levels(values, grid->steps, 1 / signal.scale, symbols->unrest[c]);
    }
    return RC_SUCCESS;
}

/* Whether a step repeats the one before, to within five times the noise. */
static bool repeats(const rc_symbols *symbols, size_t step) {
    for (size_t c = 0; c < symbols->values.columns; c++)
        if (fabs(RC_AT(symbols->values, step, c) - RC_AT(symbols->values, step - 1, c)) >
            5 * symbols->unrest[c])
            return false;
    return true;
}

/* A scope records before its trigger, and after the last symbol. A series is idle there if it rests
 * much longer than it ever does in between. */
rc_status rc_driven_steps(rc_arena *arena, const rc_symbols *symbols, const rc_grid *grid,
                          rc_steps **driven) {
    enum {
        SHORTEST_IDLE = 8
    };
    size_t longest_rest = 0;
    RC_TAKE(arena, *driven, grid->count, 1);
    for (size_t i = 0; i < grid->count; i++) {
        rc_steps *steps = &(*driven)[i]; /* at first, from the first change to the last */
        for (size_t n = 1; n < grid->runs[i].steps; n++) {
            if (repeats(symbols, grid->runs[i].first_step + n))
                continue;
            longest_rest = rc_max(longest_rest, steps->end ? n - steps->end : 0);
            *steps = (rc_steps){steps->first ? steps->first : n, n};
        }
    }
    size_t idle = 2 * longest_rest + SHORTEST_IDLE;
    for (size_t i = 0; i < grid->count; i++) {
        rc_steps *steps = &(*driven)[i];
        size_t all = grid->runs[i].steps;
        steps->first = steps->first > idle ? steps->first : 0;
        steps->end = steps->end && all - steps->end > idle ? steps->end : all;
    }
    return RC_SUCCESS;
}
