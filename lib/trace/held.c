/* A series is held if its edges have a clock, and it stands still in the later half of each step.
 * Either alone would not do: a sine has a clock, and a random telegraph signal stands still. */
#include "trace/held.h"

#include "trace/clock.h"

enum {
    FEWEST_JUMPS = 30, /* fewer could fall on some grid by chance */
    CELLS_IN_STEP = 8,
    MOST_HARMONIC = 50, /* the shortest pulse is this part of a step */
    STEPS_JUDGED = 1024
};

/* The most that a held series moves between the last two quarters of a step, as a share of its
 * mean squared jump. No smooth series moves less than a ramp, 1/16; Brownian motion has 1/5. */
static const double most_unrest = 0.03;

/* Jumps that correlate more negatively than this are a square wave, which carries no symbols. */
static const double alternating = -0.95;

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

/* The means of the first, third and last quarter of a step. */
typedef struct {
    double early, late, last;
} quarters;

/* False unless the run has two samples for them. */
static bool read_quarters(const rc_grid *grid, const rc_run *run, ptrdiff_t step,
                          const rc_signal *s, quarters *means) {
    rc_samples own = rc_own_samples(grid, rc_step_start(grid, run, step));
    if (!rc_run_holds(run, own) || own.end - own.first < 2)
        return false;
    size_t width = rc_max((size_t)(own.end - own.first) / 4, 1);
    *means = (quarters){rc_cell(s, (size_t)own.first, width),
                        rc_cell(s, (size_t)own.end - 2 * width, width),
                        rc_cell(s, (size_t)own.end - width, width)};
    return true;
}

/* Step i of those that are judged, which come from all over the grid. */
static ptrdiff_t judged_step(const rc_grid *grid, size_t i, const rc_run **run) {
    size_t step = grid->steps > STEPS_JUDGED ? rc_scattered(i, grid->steps) : i;
    *run = rc_run_of(grid, step);
    return (ptrdiff_t)(step - (*run)->first_step);
}

/* Sums over steps. A rise leads from the later half of one step to that of the next. A move leads
 * from the third quarter of a step to the last, and a crossing from there to the next step's first.
 */
typedef struct {
    double rises, rises_squared, rise_by_next, moves_squared, move_by_rise, crossings_squared;
} motion;

static motion motion_of(const rc_grid *grid, const rc_signal *s) {
    motion m = {0};
    for (size_t i = 0; i < rc_min(grid->steps, 16 * STEPS_JUDGED); i++) {
        if (i >= STEPS_JUDGED && m.rises * m.rises > 4 * FEWEST_JUMPS * m.rises_squared)
            break; /* only rare spikes need more */
        const rc_run *run;
        ptrdiff_t step = judged_step(grid, i, &run);
        quarters before, now, after;
        if (!read_quarters(grid, run, step - 1, s, &before) ||
            !read_quarters(grid, run, step, s, &now) ||
            !read_quarters(grid, run, step + 1, s, &after))
            continue;
        double rise = (now.late + now.last - before.late - before.last) / 2;
        double next = (after.late + after.last - now.late - now.last) / 2;
        double move = now.last - now.late, crossing = after.early - now.last;
        m.rises += (fabs(rise) + fabs(next)) / 2;
        m.rises_squared += (rise * rise + next * next) / 2;
        m.rise_by_next += rise * next;
        m.moves_squared += move * move;
        m.move_by_rise += move * rise;
        m.crossings_squared += crossing * crossing;
    }
    return m;
}

/* How well a grid fits a series, from the worst. */
typedef enum {
    UNFIT,
    EDGED, /* the series changes more where steps meet than within them, as pulses also do */
    NOISY, /* it also stands still, but for noise */
    STILL
} verdict;

/* Noise moves a series too, but not along with the rises. A series without steps moves as far as it
 * crosses: the logarithms of the two differ by about 2.5 / sqrt(jumps). */
static verdict judge_motion(motion m, double jumps) {
    const double standard_errors = 6, most_noise = 0.5, most_slope = 0.08;
    bool edged = m.crossings_squared > m.moves_squared * exp(standard_errors * 2.5 / sqrt(jumps));
    if (m.rise_by_next < alternating * m.rises_squared)
        return edged ? EDGED : UNFIT;
    if (m.moves_squared <= most_unrest * m.rises_squared)
        return STILL;
    bool noisy = m.moves_squared <= most_noise * fmin(m.rises_squared, m.crossings_squared) &&
                 fabs(m.move_by_rise) <= most_slope * m.rises_squared;
    return !edged ? UNFIT : noisy ? NOISY : EDGED;
}

static verdict judge(const rc_grid *grid, const rc_signals *signals) {
    verdict worst = STILL;
    double all_jumps = 0;
    for (const rc_signal *s = signals->each; s < signals->each + signals->count; s++) {
        motion m = motion_of(grid, s);
        if (m.crossings_squared == 0)
            continue;
        double jumps = m.rises_squared > 0 ? m.rises * m.rises / m.rises_squared : 1;
        verdict own = judge_motion(m, jumps);
        worst = own < worst ? own : worst;
        all_jumps += jumps;
    }
    return all_jumps >= FEWEST_JUMPS || worst < NOISY ? worst : all_jumps > 0 ? EDGED : UNFIT;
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

typedef struct {
    rc_arena *arena;
    rc_signals signals;
    rc_rows trials;
    rc_grid *best;
    verdict merit; /* of the best grid */
} search;

/* Lays a grid near a period over some rows. For a `sketch`, the foot of an edge is only guessed. */
static rc_status fit_period(const search *s, rc_rows rows, double period, bool sketch,
                            rc_grid *grid, verdict *merit) {
    size_t width = rc_max((size_t)(period / CELLS_IN_STEP), 1);
    RC_TRY(rc_follow_line(s->arena, &s->signals, rows, width, true, period, grid));
    if (grid->count && sketch)
        rc_shift_grid(grid, -floor(grid->hold / CELLS_IN_STEP));
    else if (grid->count)
        RC_TRY(start_at_foot(s->arena, &s->signals, grid));
    *merit = grid->count ? judge(grid, &s->signals) : UNFIT;
    return RC_SUCCESS;
}

/* Tries a period on the stretch where it was found, and if it fits there, on all samples. */
static rc_status try_period(search *s, rc_rows stretch, double period, verdict *sketched) {
    rc_arena mark = *s->arena;
    rc_grid grid;
    RC_TRY(fit_period(s, stretch, period, true, &grid, sketched));
    verdict merit = *sketched;
    if (merit > s->merit)
        RC_TRY(fit_period(s, s->trials, grid.hold, false, &grid, &merit));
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
    double pulsed = 0;
    verdict sketched;
    for (size_t i = 0; i < lines->count && s->merit < STILL; i++) {
        RC_TRY(try_period(s, lines->stretch, lines->periods[i], &sketched));
        pulsed = pulsed == 0 && sketched == EDGED ? lines->periods[i] : pulsed;
    }
    for (int k = 2; k <= MOST_HARMONIC && 2 * k <= pulsed + 0.1 && s->merit < NOISY; k++)
        RC_TRY(try_period(s, lines->stretch, pulsed / k, &sketched));
    return RC_SUCCESS;
}

rc_status rc_find_steps(rc_arena *arena, rc_array series, rc_rows trials, double hold,
                        rc_grid *grid) {
    *grid = (rc_grid){0};
    size_t longest = series.rows / FEWEST_JUMPS, lag = 1;
    if (hold == 0 ? longest < 2 || !persists(series, 1) : hold < 2 || hold > (double)series.rows)
        return RC_SUCCESS;
    search s = {arena, rc_signals_of(series), trials, grid, EDGED};
    if (hold != 0) {
        RC_TRY(fit_period(&s, trials, hold, false, grid, &s.merit));
        grid->count = s.merit == UNFIT ? 0 : grid->count;
        return RC_SUCCESS;
    }
    while (4 * lag < longest && persists(series, 4 * lag))
        lag *= 4;
    /* The hold is less than 8 lags. Long holds come first, since a series that stands still for a
     * step also does for a part of one. */
    for (size_t width = rc_max(lag / 4, 1); width && s.merit < STILL; width /= 4) {
        rc_lines lines;
        RC_TRY(rc_find_lines(arena, &s.signals, trials, width, &lines));
        RC_TRY(try_lines(&s, &lines));
    }
    return RC_SUCCESS;
}
