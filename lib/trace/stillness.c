/* Three changes are compared. A rise leads from the later half of one step to that of the next. A
 * move leads from the third quarter of a step to the last, and a crossing from there to the quarter
 * that follows. A series without steps moves as far as it crosses, whatever its spectrum. */
#include "trace/stillness.h"

/* The means of the quarters of a step, and of the one after it. */
typedef struct {
    double first, second, third, last, beyond;
} quarters;

static size_t quarter_of(double hold) {
    return rc_max((size_t)(hold + 1) / 4, 1);
}

static bool read_quarters(const rc_grid *grid, const rc_run *run, ptrdiff_t step,
                          const rc_signal *s, quarters *means) {
    rc_samples own = rc_own_samples(grid, rc_step_start(grid, run, step));
    size_t width = quarter_of(grid->hold);
    size_t end = (size_t)own.end;
    if (!rc_run_holds(run, (rc_samples){own.first, own.end + (ptrdiff_t)width}) ||
        own.end - own.first < 2 * (ptrdiff_t)width)
        return false;
    *means = (quarters){
        rc_cell(s, (size_t)own.first, width), rc_cell(s, (size_t)own.first + width, width),
        rc_cell(s, end - 2 * width, width), rc_cell(s, end - width, width), rc_cell(s, end, width)};
    return true;
}

/* Sums over steps, of squares unless the name says otherwise. */
typedef struct {
    double rises, moves, crossings;
    double sizes_of_rises, rise_by_next, move_by_rise;
    double starts, start_by_rise; /* a start leads from the last step to the first quarter */
    double novelties;             /* changes of the quarters over two steps */
} motion;

/* How many rises there are, if those that are small count less. */
static double jumps_of(const motion *m) {
    return m->rises > 0 ? m->sizes_of_rises * m->sizes_of_rises / m->rises : 1;
}

static motion motion_of(const rc_grid *grid, const rc_signal *s) {
    motion m = {0};
    for (size_t i = 0; i < rc_min(grid->steps, 16 * RC_STEPS_JUDGED); i++) {
        if (i >= RC_STEPS_JUDGED && jumps_of(&m) > 4 * RC_FEWEST_JUMPS)
            break; /* only rare spikes need more */
        const rc_run *run;
        ptrdiff_t step = rc_judged_step(grid, i, &run);
        quarters before, now, after;
        if (!read_quarters(grid, run, step - 1, s, &before) ||
            !read_quarters(grid, run, step, s, &now) ||
            !read_quarters(grid, run, step + 1, s, &after))
            continue;
        double rise = (now.third + now.last - before.third - before.last) / 2;
        double next = (after.third + after.last - now.third - now.last) / 2;
        double move = now.last - now.third;
        m.rises += (rise * rise + next * next) / 2;
        m.moves += move * move;
        m.crossings += (now.beyond - now.last) * (now.beyond - now.last);
        m.sizes_of_rises += (fabs(rise) + fabs(next)) / 2;
        m.rise_by_next += rise * next;
        m.move_by_rise += move * rise;
        m.starts += (after.first - now.last) * (after.first - now.last);
        m.start_by_rise += (after.first - now.last) * next;
        m.novelties += pow(after.first - before.first, 2) + pow(after.second - before.second, 2) +
                       pow(after.third - before.third, 2) + pow(after.last - before.last, 2);
    }
    return m;
}

/* `ramp` is the move of a ramp that rises by 1. No smooth series moves less, and Brownian motion
 * moves nearly twice as far. Noise moves a series too, but not along with the rises. */
static rc_verdict judge(const motion *m, double ramp) {
    /* Without steps, the logarithms of the two sums differ by about 2.5 / sqrt(jumps). */
    const double standard_errors = 6, clear_contrast = 4;
    const double least_novelty = 1e-3, alternating = -0.95, most_noise = 0.5, most_stray = 0.15;
    double contrast = exp(standard_errors * 2.5 / sqrt(jumps_of(m)));
    if (m->crossings <= contrast * m->moves)
        return RC_UNFIT;
    if (m->novelties <= least_novelty * m->crossings)
        return RC_PERIODIC;
    if (m->rise_by_next < alternating * m->rises || m->crossings < clear_contrast * m->moves)
        return RC_EDGED;
    /* An edge, however slow, is in proportion to its rise. A symbol in between is not. */
    if (m->starts - m->start_by_rise * m->start_by_rise / m->rises >
        most_stray * m->rises + 2 * m->moves)
        return RC_EDGED;
    if (m->moves < ramp * ramp / 2 * m->rises)
        return RC_STILL;
    bool noisy = m->moves < most_noise * m->rises && fabs(m->move_by_rise) < ramp / 3 * m->rises;
    return noisy ? RC_NOISY : RC_EDGED;
}

/* A clock of 2 - e samples has the same line as one of about 2 + e. But then each step that seems
 * to have three samples has an edge among them, as large as any other. */
static bool is_alias(const rc_grid *grid, const rc_signal *s) {
    double inside = 0, across = 0;
    for (size_t i = 0; grid->hold < 3 && i < rc_min(grid->steps, 4 * RC_STEPS_JUDGED); i++) {
        const rc_run *run;
        ptrdiff_t step = rc_judged_step(grid, i, &run);
        rc_samples all = {rc_nearest(rc_step_start(grid, run, step)) - 1,
                          rc_nearest(rc_step_start(grid, run, step + 1)) + 1};
        if (all.end - all.first != 5 || !rc_run_holds(run, all))
            continue;
        for (size_t k = 0, t = (size_t)all.first; k < 4; k++, t++) {
            double square = pow(rc_sample(s, t + 1) - rc_sample(s, t), 2);
            bool border = k == 0 || k == 3;
            across += border ? square : 0;
            inside += border ? 0 : square;
        }
    }
    return 3 * inside > across;
}

rc_verdict rc_judge_grid(const rc_grid *grid, const rc_signals *signals) {
    double jumps = 0, ramp = fmin((double)quarter_of(grid->hold) / grid->hold, 0.4);
    rc_verdict worst = RC_STILL;
    for (const rc_signal *s = signals->each; s < signals->each + signals->count; s++) {
        motion m = motion_of(grid, s);
        rc_verdict own = is_alias(grid, s) ? RC_UNFIT : judge(&m, ramp);
        if (m.crossings + m.moves == 0 || (own == RC_PERIODIC && signals->count > 1))
            continue; /* a clock beside the symbols does no harm */
        worst = own < worst ? own : worst;
        jumps += jumps_of(&m);
    }
    if (jumps == 0)
        return RC_UNFIT;
    return jumps < RC_FEWEST_JUMPS && worst > RC_EDGED ? RC_EDGED : worst;
}
