/* A series is held if its edges have a clock, and it stands still in the later half of each step.
 * Either alone would not do: a sine has a clock, and a random telegraph signal stands still. */
#include "trace/held.h"

#include "trace/clock.h"
#include "trace/stillness.h"

enum {
    CELLS_IN_STEP = 8,
    MOST_HARMONIC = 50 /* the shortest pulse is this part of a step */
};

/* Whether samples `lag` apart are more alike than any two. With a hold of twice the lag or more,
 * they are so three times as often as not, and their distances are half as large. The count is
 * blind to glitches, and the distances see rare spikes among noise. */
static bool persists(rc_array series, size_t lag) {
    enum {
        PLACES = 256
    };
    size_t nearer = 0, farther = 0;
    double nears = 0, fars = 0;
    for (size_t i = 0, c = 0; i < PLACES; i++, c = c + 1 < series.columns ? c + 1 : 0) {
        size_t t = rc_scattered(i, series.rows - lag);
        double here = RC_AT(series, t, c);
        double near = fabs(RC_AT(series, t + lag, c) - here);
        double far = fabs(RC_AT(series, rc_scattered(i * i + PLACES, series.rows), c) - here);
        nearer += near < far;
        farther += near > far;
        nears += isnan(near + far) ? 0 : near;
        fars += isnan(near + far) ? 0 : far;
    }
    return 2 * nearer > 3 * farther || 3 * nears < 2 * fars;
}

/* Whether the changes from cell to cell are mostly small and sometimes large. For a Gaussian series
 * the square of their mean size is 0.64 +- 0.01 of their mean square, and a glitch only lowers
 * that. This spares most smooth or correlated series the search for a clock. */
static bool changes_suddenly(rc_array series, size_t width) {
    enum {
        PLACES = 1024,
        SAMPLES = 4 /* of a cell */
    };
    double sizes = 0, squares = 0;
    size_t stride = rc_divide_up(width, SAMPLES);
    for (size_t i = 0; i < PLACES; i++) {
        size_t first = rc_scattered(i, series.rows - 2 * width);
        double change = 0;
        for (size_t t = first; t < first + width; t += stride)
            change += RC_AT(series, t + width, 0) - RC_AT(series, t, 0);
        sizes += fabs(change);
        squares += change * change;
    }
    return !(sizes * sizes > 0.61 * PLACES * squares);
}

/* The longest power of 4 over which the series persists, or 0 if it cannot be held. This reads a
 * few thousand samples, and is all that most recordings cost. */
static size_t held_lag(rc_array series) {
    size_t longest = series.rows / RC_FEWEST_JUMPS, lag = 1;
    if (longest < 2 || !persists(series, 1))
        return 0;
    while (4 * lag < longest && persists(series, 4 * lag))
        lag *= 4;
    for (size_t width = 1; width <= lag; width *= 4)
        if (changes_suddenly(series, width))
            return lag;
    return 0;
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
    size_t span = rc_max((size_t)(grid->hold / 64), 1);
    size_t half = (size_t)(grid->hold / 2);
    size_t reach = half + span + 1;
    double *shape;
    RC_TAKE(arena, shape, 2, reach);
    for (size_t i = 0; i < rc_min(grid->steps, RC_STEPS_JUDGED); i++) {
        const rc_run *run;
        ptrdiff_t step = rc_judged_step(grid, i, &run);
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

typedef struct {
    rc_arena *arena;
    rc_signals signals;
    rc_rows trials;
    rc_grid *best;
    rc_verdict merit; /* of the best grid */
    double edged;     /* the first period that has edges but does not stand still, or 0 */
    bool periodic;
} search;

/* Lays a grid near a period over some rows. */
static rc_status fit_period(const search *s, rc_rows rows, double period, rc_grid *grid,
                            rc_verdict *merit) {
    size_t width = rc_max((size_t)(period / CELLS_IN_STEP), 1);
    RC_TRY(rc_follow_line(s->arena, &s->signals, rows, width, true, period, grid));
    if (grid->count)
        RC_TRY(start_at_foot(s->arena, &s->signals, grid));
    *merit = grid->count ? rc_judge_grid(grid, &s->signals) : RC_UNFIT;
    return RC_SUCCESS;
}

/* Tries a period on the stretch where it was found, and if it fits there, on all samples. */
static rc_status try_period(search *s, rc_rows stretch, double period, rc_verdict *on_stretch) {
    rc_arena mark = *s->arena;
    rc_grid grid;
    RC_TRY(fit_period(s, stretch, period, &grid, on_stretch));
    rc_verdict merit = *on_stretch;
    if (merit > s->merit)
        RC_TRY(fit_period(s, s->trials, grid.hold, &grid, &merit));
    if (merit > s->merit) {
        *s->best = grid;
        s->merit = merit;
    } else {
        rc_arena_rewind(s->arena, mark);
    }
    return RC_SUCCESS;
}

/* Pulses stand still in steps that are as short as they are, which is a harmonic of their line. */
static rc_status try_lines(search *s, const rc_lines *lines) {
    double pulse_period = 0;
    rc_verdict on_stretch;
    for (size_t i = 0; i < lines->count && s->merit < RC_STILL && !s->periodic; i++) {
        RC_TRY(try_period(s, lines->stretch, lines->periods[i], &on_stretch));
        s->periodic = on_stretch == RC_PERIODIC;
        if (on_stretch == RC_EDGED && s->merit < RC_NOISY && s->edged == 0) {
            s->edged = lines->periods[i];
            pulse_period = s->edged;
        }
    }
    int most = s->periodic ? 0 : (int)fmin(pulse_period / 2 + 0.05, MOST_HARMONIC);
    for (int k = 2; k <= most && s->merit < RC_NOISY; k++)
        RC_TRY(try_period(s, lines->stretch, pulse_period / k, &on_stretch));
    return RC_SUCCESS;
}

/* Takes the given hold if the edges allow it, turning each run about its middle. */
static void prefer_hold(rc_grid *grid, double hold) {
    if (grid->wanders || grid->hold == hold || fabs(grid->hold - hold) > grid->slack)
        return;
    for (size_t i = 0; i < grid->count; i++)
        grid->runs[i].origin += (grid->hold - hold) * (double)grid->runs[i].steps / 2;
    grid->hold = hold;
    grid->whole = false;
}

rc_status rc_find_steps(rc_arena *arena, rc_array series, rc_rows trials, double hold,
                        rc_grid *grid, bool *pulsed) {
    *grid = (rc_grid){0};
    *pulsed = false;
    size_t lag = hold == 0 ? held_lag(series) : 1;
    if (!lag || (hold != 0 && (hold < 2 || hold > (double)series.rows)))
        return RC_SUCCESS;
    search s = {arena, rc_signals_of(series), trials, grid, RC_EDGED};
    if (hold != 0) {
        RC_TRY(fit_period(&s, trials, hold, grid, &s.merit));
        grid->count = s.merit == RC_UNFIT ? 0 : grid->count;
        prefer_hold(grid, hold);
        return RC_SUCCESS;
    }
    /* The hold is less than 8 lags. Long holds come first, since a series that stands still for a
     * step also does for a part of one. */
    for (size_t width = rc_max(lag / 4, 1); width && s.merit < RC_STILL && !s.periodic;
         width /= 4) {
        rc_lines lines;
        RC_TRY(rc_find_lines(arena, &s.signals, trials, width, &lines));
        RC_TRY(try_lines(&s, &lines));
    }
    double parts = grid->count ? s.edged / grid->hold : 0;
    *pulsed = parts > 1.5 && fabs(parts - round(parts)) < 0.01 * parts;
    return RC_SUCCESS;
}
