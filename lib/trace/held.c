/* A series is held if its edges have a clock, and it stands still in the later half of each step.
 * Either alone would not do: a sine has a clock, and a random telegraph signal stands still. */
#include "trace/held.h"

#include "trace/clock.h"

enum {
    FEWEST_JUMPS = 30, /* fewer could fall on some grid by chance */
    CELLS_IN_STEP = 8,
    STEPS_JUDGED = 1024
};

/* The most that a held series moves between the last two quarters of a step, as a share of its
 * mean squared jump. No smooth series moves less than a ramp, 1/16; Brownian motion has 1/5. */
static const double most_unrest = 0.03;

/* Jumps that correlate more negatively than this are a square wave, which carries no symbols. */
static const double alternating = -0.95;

/* A sign test of whether samples `lag` apart are more alike than any two. With a hold of twice the
 * lag or more, the balance of the signs is 1/2 or more; for white noise it is 0 +- 1/16. */
static bool persists(rc_array series, size_t lag) {
    enum {
        PLACES = 256
    };
    double balance = 0, votes = 0;
    for (size_t i = 0; i < PLACES; i++) {
        size_t t = rc_scattered(i, series.rows - lag);
        size_t other = rc_scattered(i * i + PLACES, series.rows), c = i % series.columns;
        double here = RC_AT(series, t, c);
        double near = fabs(RC_AT(series, t + lag, c) - here);
        double far = fabs(RC_AT(series, other, c) - here);
        balance += (near < far) - (near > far);
        votes += (near < far) + (near > far);
    }
    return balance > 0.2 * votes;
}

/* The means of a step's last two quarters. False unless the run has two samples for them. */
static bool quarters(const rc_grid *grid, const rc_run *run, ptrdiff_t step, const rc_signal *s,
                     double means[2]) {
    rc_samples own = rc_own_samples(grid, rc_step_start(grid, run, step));
    size_t width = rc_max((size_t)(own.end - own.first) / 4, 1);
    if (!rc_run_holds(run, own) || own.end - own.first < 2)
        return false;
    means[0] = rc_cell(s, (size_t)own.end - 2 * width, width);
    means[1] = rc_cell(s, (size_t)own.end - width, width);
    return true;
}

/* Step i of those that are judged, which come from all over the grid. */
static ptrdiff_t judged_step(const rc_grid *grid, size_t i, const rc_run **run) {
    size_t step = grid->steps > STEPS_JUDGED ? rc_scattered(i, grid->steps) : i;
    *run = rc_run_of(grid, step);
    return (ptrdiff_t)(step - (*run)->first_step);
}

static bool stands_still(const rc_grid *grid, const rc_signals *signals) {
    double jumps = 0;
    for (const rc_signal *s = signals->each; s < signals->each + signals->count; s++) {
        double sizes = 0, squares = 0, products = 0, unrest = 0;
        for (size_t i = 0; i < rc_min(grid->steps, STEPS_JUDGED); i++) {
            const rc_run *run;
            ptrdiff_t step = judged_step(grid, i, &run);
            double before[2], now[2], after[2];
            if (!quarters(grid, run, step - 1, s, before) || !quarters(grid, run, step, s, now) ||
                !quarters(grid, run, step + 1, s, after))
                continue;
            double rise = (now[0] + now[1] - before[0] - before[1]) / 2;
            double next = (after[0] + after[1] - now[0] - now[1]) / 2;
            sizes += (fabs(rise) + fabs(next)) / 2;
            squares += (rise * rise + next * next) / 2;
            products += rise * next;
            unrest += (now[1] - now[0]) * (now[1] - now[0]);
        }
        if (unrest > most_unrest * squares || products < alternating * squares)
            return false;
        jumps += squares > 0 ? sizes * sizes / squares : 0;
    }
    return jumps >= FEWEST_JUMPS;
}

/* Adds to `shape` the samples from `reach` before the start of a step to `reach` after it, with the
 * sign of its jump. */
static void add_edge(const rc_signal *s, size_t start, size_t reach, double *shape) {
    double jump = rc_cell(s, start, reach) - rc_cell(s, start - reach, reach);
    double sign = (jump > 0) - (jump < 0);
    for (size_t j = 0; j < 2 * reach; j++)
        shape[j] += sign * rc_sample(s, start - reach + j);
}

/* Moves the starts from the middle of the mean edge to its foot, where it has a tenth of its
 * greatest slope. An edge between samples shows at the foot in part, which tells where it is. */
static rc_status start_at_foot(rc_arena *arena, const rc_signals *signals, rc_grid *grid) {
    size_t span = rc_max((size_t)(grid->hold / 64), 1), half = (size_t)(grid->hold / 2);
    size_t reach = half + span + 1;
    double *shape;
    RC_TAKE(arena, shape, 2, reach);
    for (size_t i = 0; i < rc_min(grid->steps, STEPS_JUDGED); i++) {
        const rc_run *run;
        ptrdiff_t step = judged_step(grid, i, &run);
        ptrdiff_t start = rc_nearest(rc_step_start(grid, run, step));
        if (rc_run_holds(run, (rc_samples){start - (ptrdiff_t)reach, start + (ptrdiff_t)reach}))
            for (size_t c = 0; c < signals->count; c++)
                add_edge(&signals->each[c], (size_t)start, reach, shape);
    }
    size_t foot = reach;
    for (size_t j = reach - half / 2; j <= reach + half / 2; j++)
        if (shape[j] - shape[j - span] > shape[foot] - shape[foot - span])
            foot = j;
    double least = (shape[foot] - shape[foot - span]) / 10;
    while (foot > reach - half && shape[foot - 1] - shape[foot - 1 - span] > least)
        foot--;
    double shown = (shape[foot] - shape[foot - 1]) / (shape[foot + 1] - shape[foot - 1]);
    double hidden = grid->whole ? 0 : 1 - fmin(fmax(shown, 0), 1);
    rc_shift_grid(grid, (double)foot - (double)reach + hidden);
    return RC_SUCCESS;
}

/* Leaves the grid without runs unless the series is held with about this period. */
static rc_status try_period(rc_arena *arena, const rc_signals *signals, rc_rows trials,
                            double period, bool to_foot, rc_grid *grid) {
    rc_arena mark = *arena;
    size_t width = rc_max((size_t)(period / CELLS_IN_STEP), 1);
    RC_TRY(rc_follow_line(arena, signals, trials, width, period, grid));
    if (grid->count && to_foot)
        RC_TRY(start_at_foot(arena, signals, grid));
    else if (grid->count)
        rc_shift_grid(grid, -floor(grid->hold / CELLS_IN_STEP));
    if (!grid->count || !stands_still(grid, signals)) {
        *grid = (rc_grid){0};
        rc_arena_rewind(arena, mark);
    }
    return RC_SUCCESS;
}

rc_status rc_find_steps(rc_arena *arena, rc_array series, rc_rows trials, double hold,
                        rc_grid *grid) {
    *grid = (rc_grid){0};
    size_t longest = series.rows / FEWEST_JUMPS, lag = 1;
    if (longest < 2 || hold > (double)longest || (hold == 0 && !persists(series, 1)))
        return RC_SUCCESS;
    rc_signals signals = rc_signals_of(series);
    if (hold != 0)
        return try_period(arena, &signals, trials, hold, true, grid);
    while (4 * lag < longest && persists(series, 4 * lag))
        lag *= 4;
    /* The hold is less than 8 lags. Long holds come first, since a series that stands still for a
     * step also does for a part of one. A line is tried on its own stretch before all samples. */
    for (size_t width = rc_max(lag / 4, 1); width; width /= 4) {
        rc_lines lines;
        RC_TRY(rc_find_lines(arena, &signals, trials, width, &lines));
        for (size_t i = 0; i < lines.count; i++) {
            RC_TRY(try_period(arena, &signals, lines.stretch, lines.periods[i], false, grid));
            if (grid->count)
                RC_TRY(try_period(arena, &signals, trials, grid->hold, true, grid));
            if (grid->count)
                return RC_SUCCESS;
        }
    }
    return RC_SUCCESS;
}
